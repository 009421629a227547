#include "engine/analyses/anomalies/Habits.h"

#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace refrain::anomalies {
namespace {

/// The usual size of a change after a value was held, if such changes are many. One that undoes the last is not
/// counted.
double resolutionOf(std::span<const float> values, double one) {
    std::vector<double> changes;
    float left = std::nanf("");
    for (std::size_t row = 3; row < values.size(); ++row) {
        const float held = values[row - 1];
        if (values[row] != held && values[row - 2] == held && values[row - 3] == held && values[row] != left) {
            // A coarse reading that was interpolated onto the clock begins its change with a tiny one.
            const double first = std::abs(values[row] - held);
            const double next = std::abs(values[std::min(row + 1, values.size() - 1)] - held);
            changes.push_back(first < jitterShare * next ? next : first);
            left = held;
        }
    }
    const double usual = changes.empty() ? 0 : quantileOf(changes, 0.25);
    const bool areCounts = std::abs(usual / one - 1) < 1e-4;
    const auto many = std::min(manyChanges, fewChanges + (areCounts ? 0 : std::ssize(values) / rowsPerRareChange));
    return std::ssize(changes) > many ? usual : 0;
}

/// The step of a coarse column that changes in most rows, such as counts of a few. Otherwise 0.
double graininessOf(std::span<const float> values) {
    std::vector<double> changes;
    for (std::size_t row = 1; row < values.size(); ++row) {
        changes.insert(changes.end(), values[row] != values[row - 1] ? 1 : 0, std::abs(values[row] - values[row - 1]));
    }
    if (2 * changes.size() <= values.size()) {
        return 0;
    }
    const auto [least, most] = std::ranges::minmax(changes);
    return most > 1.5 * least && quantileOf(std::move(changes), 0.25) < 1.001 * least ? least : 0;
}

struct Pulses {
    double height = 0;
    std::vector<double> gaps; ///< From the start of each to that of the next.
    std::int64_t rows = 0;    ///< In all of them.
};

/// The peaks of `sign` times the values, if most parts of the column have one.
Pulses pulsesOf(std::span<const float> values, float sign) {
    const auto width = static_cast<std::size_t>(std::min(std::ssize(values) / minWindows, ladder.back()));
    std::vector<double> peaks;
    for (std::size_t first = 0; width > 0 && first + width <= values.size(); first += width) {
        const auto [low, high] = std::ranges::minmax(values.subspan(first, width));
        peaks.push_back(sign > 0 ? high : -low);
    }
    Pulses found{.height = quantileOf(std::move(peaks), 0.25), .gaps = {}};
    bool isHigh = false;
    for (std::int64_t row = 0, last = -1; found.height >= lowestPulse && row < std::ssize(values); ++row) {
        const bool wasHigh = std::exchange(isHigh, sign * values[row] > (isHigh ? 0.3 : 0.6) * found.height);
        found.rows += isHigh ? 1 : 0;
        if (isHigh && !wasHigh) {
            found.gaps.insert(found.gaps.end(), last < 0 ? 0 : 1, static_cast<double>(row - last));
            last = row;
        }
    }
    return found;
}

} // namespace

Habits habitsOf(std::span<const float> values, double one) {
    Habits habits{resolutionOf(values, one)};
    for (const float sign : {1.0F, -1.0F}) {
        const Pulses pulses = pulsesOf(values, sign);
        const std::int64_t count = std::ssize(pulses.gaps) + 1;
        if (count < minWindows) {
            continue;
        }
        const double longGap = quantileOf(pulses.gaps, 0.85);
        const bool areRegular = longGap <= regularGaps * quantileOf(pulses.gaps, 0.15);
        const bool areSpikes = 4 * pulses.rows < 5 * count;
        if (areRegular && !areSpikes) {
            habits.shortestBlock = std::max<std::int64_t>(habits.shortestBlock, std::llround(1.2 * longGap));
        } else if (areSpikes && !areRegular && pulses.height >= lowestStraySpike && habits.resolution == 0) {
            habits.longestBlock = std::min<std::int64_t>(habits.longestBlock, std::llround(longGap / 4));
        }
    }
    habits.longestBlock = std::max(habits.longestBlock, habits.shortestBlock);
    habits.resolution = std::max(habits.resolution, graininessOf(values) / 2);
    return habits;
}

} // namespace refrain::anomalies
