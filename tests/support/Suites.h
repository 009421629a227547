// For a test program of several suites, each in a file of its own: SuitesMain.cpp runs all that were added.
#pragma once

#include "engine/analyses/Analyses.h"

#include <QObject>

#include <functional>
#include <memory>
#include <vector>

namespace refrain::test {

using SuiteMaker = std::function<std::unique_ptr<QObject>()>;

inline std::vector<SuiteMaker>& suites() {
    static std::vector<SuiteMaker> all;
    return all;
}

template <typename Suite>
bool addSuite() {
    suites().emplace_back([] { return std::make_unique<Suite>(); });
    return true;
}

inline const Task onCpu{.device = DeviceChoice::Cpu};

/// With a `stepSeconds` above 0, the rows have timestamps.
inline Series seriesOf(std::vector<double> values, double stepSeconds = 0, const std::string& name = "value") {
    auto table = std::make_shared<Table>();
    table->sourceName = "test.csv";
    table->rows = std::ssize(values);
    for (std::int64_t row = 0; stepSeconds > 0 && row < table->rows; ++row) {
        table->time.kind = TimeKind::Local;
        table->time.nanoseconds.push_back(static_cast<std::int64_t>(static_cast<double>(row) * stepSeconds * 1e9));
    }
    table->columns.push_back({name, ColumnRole::Numeric, std::move(values)});
    return {table, 0};
}

/// Runs an analysis as a front end would.
inline Result analyse(std::string_view id, Inputs inputs) {
    const Recipe recipe{std::string(id), {}, completeSettings(analysisNamed(id).parameters, inputs.settings)};
    inputs.settings = recipe.settings;
    return runAnalysis(recipe, std::move(inputs), onCpu);
}

/// As in `with({{"window", 40}})`.
inline Settings with(std::initializer_list<std::pair<const std::string, SettingValue>> values) {
    return {values};
}

} // namespace refrain::test
