// Writes what the anomaly search weighs, for fit_anomalies.py.
//
//     anomaly_features FILE NORMAL_ROWS [forecast]
//
// The output is binary. Each curve of each numeric column has a Header, and then that many OddWindows.
#include "engine/analyses/anomalies/Readings.h"
#include "engine/analyses/anomalies/SearchInput.h"
#include "engine/analyses/forecast/Training.h"
#include "engine/io/ReadTable.h"
#include "engine/series/SuggestWindow.h"

#include <cstdio>
#include <exception>

namespace {

using namespace refrain;
using namespace refrain::anomalies;

struct Header {
    std::int32_t column = 0;
    std::int32_t hasTwoValues = 0;
    std::int32_t feature = 0;
    std::int32_t length = 0;
    std::int32_t stride = 0;
    std::int32_t windows = 0;
    float disorder = 0;
    std::int32_t odd = 0;
};

void writeColumn(const Signal& signal, const ReadingPlan& plan, std::span<const double> surprise, std::size_t column) {
    const auto whole = [](auto number) { return static_cast<std::int32_t>(number); };
    const Reader reader(signal, plan, surprise);
    for (const std::int64_t length : plan.lengths) {
        const LengthReadings found = reader.at(length, {.threads = 1});
        for (const Reading& reading : found.readings) {
            const Header header{whole(column),
                                whole(signal.hasTwoValues),
                                whole(reading.feature),
                                whole(length),
                                whole(found.lattice.stride),
                                whole(found.lattice.count),
                                static_cast<float>(found.disorder),
                                whole(reading.odd.size())};
            std::fwrite(&header, sizeof header, 1, stdout);
            std::fwrite(reading.odd.data(), sizeof(OddWindow), reading.odd.size(), stdout);
        }
    }
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 3 && argc != 4) {
        std::fputs("Usage: anomaly_features FILE NORMAL_ROWS [forecast]\n", stderr);
        return 2;
    }
    const auto table = std::make_shared<const Table>(readTable(argv[1]));
    const Series series(table, table->findColumn());
    AnomalyOptions options{.columns = table->numericColumns()};
    if (const std::int64_t normal = std::stoll(argv[2]); normal > 0) {
        options.normal = {{0, normal}};
    }
    std::vector<double> surprise;
    if (argc == 4) {
        options.detectors.assign(allDetectors.begin(), allDetectors.end());
        if (const TrainingResult trained = trainForecaster(series, {.threads = 1}); trained.learned) {
            surprise = computeForecast(series, trained.model, {.threads = 1}).surprise;
        }
    }
    const SearchInput input(series, options);
    const ReadingPlan plan(input.rows.count, suggestWindow(series.values()).window, options.detectors,
                           input.columns.size());
    for (std::size_t column = 0; column < input.columns.size(); ++column) {
        if (const Signal signal(input.values[column], input.rows); !signal.isConstant) {
            writeColumn(signal, plan, column == 0 ? surprise : std::vector<double>(), column);
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
