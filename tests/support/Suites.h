// The suites of tst_workbench, and what they share.
#pragma once

#include "engine/algorithms/Task.h"
#include "engine/series/Series.h"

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

} // namespace refrain::test
