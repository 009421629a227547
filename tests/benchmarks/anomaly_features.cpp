// Prints what the anomaly search weighs at each of its candidates, for fit_anomalies.py: a line of first row, end and
// features.
//
//     anomaly_features FILE NORMAL_ROWS
#include "engine/analyses/anomalies/Readings.h"
#include "engine/analyses/anomalies/SearchInput.h"
#include "engine/analyses/anomalies/Signs.h"
#include "engine/io/ReadTable.h"
#include "engine/series/SuggestWindow.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <exception>

int main(int argc, char** argv) try {
    using namespace refrain;
    using namespace refrain::anomalies;
    if (argc != 3) {
        std::fputs("Usage: anomaly_features FILE NORMAL_ROWS\n", stderr);
        return 2;
    }
    const auto table = std::make_shared<const Table>(readTable(argv[1]));
    const Series series(table, table->findColumn());
    AnomalyOptions options;
    if (const std::int64_t normal = std::stoll(argv[2]); normal > 0) {
        options.normal = {{0, normal}};
    }
    const SearchInput input(series, options);
    const Signal signal(input.values.front(), input.rows);
    const ReadingPlan plan(series.size(), suggestWindow(series.values()).window, {});
    const Signs signs = signsOf(signal, readingsOf(signal, plan, {}, {}, {}));
    for (const Sign& sign : signs.all) {
        fmt::print("{} {} {:.4g}\n", sign.rows.begin, sign.rows.end, fmt::join(signs.featuresAt(sign), " "));
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
