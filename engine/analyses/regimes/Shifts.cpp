#include "engine/analyses/regimes/Shifts.h"

#include "engine/analyses/regimes/Constants.h"
#include "engine/analyses/regimes/StraightPieces.h"
#include "engine/core/Errors.h"
#include "engine/series/SuggestWindow.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>

namespace refrain::regimes {
namespace {

/// Switching on and off in less than this is a shape.
constexpr std::int64_t shortestSwitching = 40;

/// Standardised, and within the range that lasts for three rows, so that a spike is no stretch.
std::vector<double> levelsOf(std::span<const double> column) {
    std::vector<double> values = standardise(column);
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t row = 2; row < values.size(); ++row) {
        if (!std::isnan(values[row - 2] + values[row - 1] + values[row])) {
            const auto [least, most] = std::minmax({values[row - 2], values[row - 1], values[row]});
            low = std::min(low, most);
            high = std::max(high, least);
        }
    }
    const double margin = std::abs(high - low) / 2;
    for (double& value : values) {
        value = std::isfinite(margin) ? std::clamp(value, std::min(low, high) - margin, std::max(low, high) + margin)
                                      : value;
    }
    return values;
}

/// A value that is far to one side of most of those around it becomes their median. So a spike that stays within the
/// series' range is no stretch either. Where there is no noise, such values are rare counts, and stay.
std::vector<double> withoutSpikes(std::span<const double> values) {
    constexpr std::int64_t reach = 3;
    constexpr double farDeviations = 5;
    const double far = farDeviations * std::sqrt(noiseOf(values));
    std::vector<double> calm(values.begin(), values.end());
    for (std::int64_t row = reach; far > 0 && row + reach < std::ssize(values); ++row) {
        const std::span<const double> near = values.subspan(row - reach, 2 * reach + 1);
        const auto countBeyond = [&, own = values[row]](double sign) {
            return std::ranges::count_if(near, [&](double other) { return sign * (other - own) > far; });
        };
        if (std::max(countBeyond(1), countBeyond(-1)) > reach) {
            calm[row] = medianOf({near.begin(), near.end()});
        }
    }
    return calm;
}

/// The logarithm of each step, of which those far below the mean count alike.
std::vector<double> spreadsOf(std::span<const double> values) {
    std::vector<double> steps(values.size(), absent);
    for (std::size_t row = 1; row < values.size(); ++row) {
        steps[row] = std::abs(values[row] - values[row - 1]);
    }
    const double least = LineFit(steps, {0, std::ssize(steps)}, std::ssize(steps) / 8191 + 1).mean() / 10 + 1e-9;
    std::ranges::transform(steps, steps.begin(), [least](double step) { return std::log(step + least); });
    return steps;
}

/// Whether what seemed a cycle is these boundaries. They come at no even pace and explain most of the series, or they
/// are steps from one level to another with nothing but noise between.
bool explainTheCycle(std::span<const RegimeBoundary> boundaries, std::span<const double> values, double noise,
                     WindowSuggestion cycle) {
    LineFit whole;
    double aboutLines = 0;
    double aboutMeans = 0;
    for (std::size_t at = 0; at <= boundaries.size(); ++at) {
        const LineFit line(values, {at == 0 ? 0 : boundaries[at - 1].row,
                                    at == boundaries.size() ? std::ssize(values) : boundaries[at].row});
        aboutLines += line.residualSquares();
        aboutMeans += line.squares();
        whole.add(line);
    }
    const double left = aboutLines / whole.residualSquares();
    if (cycle.strength <= evenCycleStrength * (1 - left)) {
        return left < 0.5;
    }
    return aboutMeans <= 1.3 * noise * whole.count() + 1e-6 * whole.squares() &&
           20 * (aboutMeans - aboutLines) < whole.squares() - aboutLines;
}

} // namespace

Shifts clearShifts(std::span<const double> column, const std::stop_token& stop) {
    const std::vector<double> values = levelsOf(column);
    std::vector<RegimeBoundary> shifts;
    WindowSuggestion cycle = suggestWindow(values);
    cycle.isPeriod = cycle.isPeriod && cycle.strength >= minCycleStrength;
    if (!cycle.isPeriod || cycle.window >= shortestSwitching) {
        const StraightPieces pieces(withoutSpikes(values), 0, false);
        shifts = pieces.clearBoundaries();
        if (!cycle.isPeriod && !shifts.empty()) { // Large steps hide a small cycle.
            cycle = suggestWindow(pieces.withoutOutline());
            cycle.isPeriod = cycle.isPeriod && cycle.strength >= evenCycleStrength;
        }
        cycle.isPeriod = cycle.isPeriod && !explainTheCycle(shifts, values, pieces.noise(), cycle);
    }
    const std::int64_t period = cycle.isPeriod ? cycle.window : 0;
    if (period > 0) {
        throwIfStopped(stop);
        shifts = StraightPieces(values, period, false).clearBoundaries();
    }
    throwIfStopped(stop);
    return {std::move(shifts), StraightPieces(spreadsOf(values), period, true).clearBoundaries()};
}

std::vector<RegimeBoundary> bestShifts(std::span<const double> column, std::int64_t count) {
    return StraightPieces(levelsOf(column), 0, false).bestBoundaries(count);
}

bool arePlainlyAlike(const LineFit& first, const LineFit& second, double negligible) {
    const double length = std::min(first.count(), second.count());
    const auto [calm, rough] =
        std::minmax({std::max(first.deviation(), negligible), std::max(second.deviation(), negligible)});
    const double steepest = std::max(std::abs(first.slope()), std::abs(second.slope())) * length;
    const bool climbs = steepest > 3 * rough;
    return rough <= std::exp(minSpreadChange) * calm &&
           (climbs ? std::abs(first.slope() - second.slope()) * length <= steepest / 2
                   : std::abs(first.mean() - second.mean()) <= minLevelChange * rough);
}

} // namespace refrain::regimes
