#include "engine/analyses/anomalies/Readings.h"

#include "engine/profile/InParallel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace refrain::anomalies {
namespace {

struct Reader {
    std::string step; ///< Its name in the memo. Empty for one that is not remembered.
    double cost = 0;  ///< Roughly, where matching every row is 1.
    std::function<std::vector<Reading>(const Task&)> read;
};

constexpr std::array<std::int64_t, 16> ladder{8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1536, 3072};

/// With fewer windows than this in the series, there are too few peaks to judge one by.
constexpr std::int64_t minWindows = 10;

/// All of a series of 100,000 rows. A longer one is matched in blocks, of at least the second.
constexpr double pairsInProfile = 5e9;
constexpr double minRowsToMatch = 16384;

/// Of reading every row, with no matches.
constexpr double localCost = 0.02;

/// The slowest first.
std::vector<Reader> readersOf(const Signal& signal, const ReadingPlan& plan, std::span<const double> surprise) {
    std::vector<Reader> readers;
    const auto match = [&](std::string_view name, auto features, std::int64_t window) {
        readers.push_back({fmt::format("{} {} {}", name, window, plan.maxPairs),
                           localCost + static_cast<double>(pointsIn(window)) / static_cast<double>(window),
                           std::bind_front(features, MatchScale{signal, window, plan.maxPairs})});
    };
    const auto local = [&](std::string step, auto read) {
        readers.push_back({std::move(step), localCost, [read](const Task&) { return read(); }});
    };
    if (plan.uses(Detector::KthNeighbour) && plan.window >= shortestWindow && 5 * plan.window <= signal.rows.count) {
        match("rare", rareFeatures, plan.window);
    }
    for (const std::int64_t window : plan.windows) {
        if (plan.uses(Detector::Shape)) {
            match("shape", shapeFeatures, window);
        }
        if (plan.uses(Detector::Plain)) {
            match("plain", plainFeatures, window);
        }
        if (!plan.detectors.empty() && plan.uses(Detector::Steps)) {
            match("steps", stepFeatures, window);
        }
    }
    for (const std::int64_t window : plan.windows) {
        local(fmt::format("window {}", window), [&signal, window] { return windowFeatures(signal, window); });
        if (!surprise.empty()) {
            local({}, [&signal, surprise, window] { return std::vector{surpriseFeature(signal, surprise, window)}; });
        }
    }
    local("rows", [&signal] { return rowFeatures(signal); });
    local("season", [&signal] { return seasonFeatures(signal); });
    local("shifts", [&signal] { return shiftFeatures(signal); });
    return readers;
}

} // namespace

ReadingPlan::ReadingPlan(std::int64_t rows, std::int64_t mainWindow, std::vector<Detector> wanted, std::size_t columns)
    : window(mainWindow), detectors(std::move(wanted)),
      maxPairs(std::max(pairsInProfile, static_cast<double>(rows) * minRowsToMatch / 2) /
               static_cast<double>(columns)) {
    const std::size_t stride = columns > 48 ? 4 : (columns > 16 ? 2 : 1);
    for (std::size_t rung = stride / 2; rung < ladder.size(); rung += stride) {
        const double ratio = static_cast<double>(ladder[rung]) / static_cast<double>(mainWindow);
        if (ladder[rung] <= rows / minWindows && std::abs(std::log(ratio)) > 0.18) {
            windows.push_back(ladder[rung]);
        }
    }
    windows.insert(std::ranges::lower_bound(windows, mainWindow), mainWindow);
}

bool ReadingPlan::uses(Detector detector) const {
    return detectors.empty() ? detector != Detector::Forecast : std::ranges::count(detectors, detector) > 0;
}

std::vector<Reading> readingsOf(const Signal& signal, const ReadingPlan& plan, std::span<const double> surprise,
                                const Memo& memo, const Task& task) {
    const std::vector<Reader> readers = readersOf(signal, plan, surprise);
    std::vector<std::vector<Reading>> found(readers.size());
    std::vector<double> costs(readers.size());
    std::ranges::transform(readers, costs.begin(), &Reader::cost);
    const auto read = [&](std::int64_t item, const Task& each) {
        const Reader& reader = readers[item];
        found[item] =
            (reader.step.empty() ? Memo() : memo).once(reader.step, each.stop, [&] { return reader.read(each); });
    };
    inParallel(task, std::ssize(readers), signal.rows.count, read, costs);
    std::vector<Reading> readings;
    for (const std::vector<Reading>& some : found) {
        std::ranges::copy_if(some, std::back_inserter(readings),
                             [&](const Reading& reading) { return plan.uses(detectorOf(reading.feature)); });
    }
    return readings;
}

} // namespace refrain::anomalies
