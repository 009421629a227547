// The features that need no match. Each takes time in proportion to the length.
#include "engine/analyses/anomalies/Features.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

namespace refrain::anomalies {
namespace {

std::vector<float> negated(std::vector<float> values) {
    std::ranges::transform(values, values.begin(), std::negate());
    return values;
}

/// How many times smaller than usual each value is.
std::vector<float> inverted(std::vector<float> values, double negligible) {
    const double usual = usualOf(values);
    const auto least = static_cast<float>(usual / 50 + negligible);
    std::ranges::transform(values, values.begin(),
                           [&](float value) { return (static_cast<float>(usual) + least) / (value + least); });
    return values;
}

/// Each value less the median of those around it, on its own side of any gap.
std::vector<float> lessTheSurroundings(const Windows& windows, std::vector<float> means) {
    constexpr std::int64_t reach = 8;
    const std::int64_t skip = windows.length > 1 ? 2 : 1;
    const std::int64_t spacing = reach * skip / 2;
    const std::vector<float> given = means;
    const auto medianAt = [&](std::int64_t middle, RowRange side) {
        std::array<float, 2 * reach + 1> near{};
        std::size_t count = 0;
        for (std::int64_t at = middle - reach * skip; at <= middle + reach * skip; at += skip) {
            if (at >= side.begin && at < side.end && !std::isnan(given[at])) {
                near[count++] = given[at];
            }
        }
        std::nth_element(near.begin(), near.begin() + count / 2, near.begin() + count);
        return count > 0 ? near[count / 2] : std::nanf("");
    };
    std::vector<RowRange> gaps = windows.signal.brokenStarts(std::max<std::int64_t>(windows.length, 2 * windowsPerGap));
    gaps.push_back({windows.rows, windows.rows});
    std::int64_t first = 0;
    for (const RowRange gap : gaps) {
        const std::int64_t edge =
            std::min(gap.end, gap.begin + std::max<std::int64_t>(windows.length, 2 * windowsPerGap) - 1);
        const RowRange side = windows.startingIn({first, edge});
        float before = medianAt(side.begin, side);
        for (std::int64_t from = side.begin; from < side.end; from += spacing) {
            const float after = medianAt(std::min(from + spacing, side.end - 1), side);
            for (std::int64_t at = from; at < std::min(from + spacing, side.end); ++at) {
                // Beside a step, each side is its own surroundings.
                means[at] -= std::min(std::max(means[at], std::min(before, after)), std::max(before, after));
            }
            before = after;
        }
        first = edge;
    }
    return means;
}

} // namespace

double negligibleOver(const Signal& signal, std::int64_t rows) {
    return negligibleValue + signal.habits.resolution / std::sqrt(static_cast<double>(rows + 3));
}

std::vector<double> sampleOf(std::span<const float> values, std::size_t most) {
    const std::size_t count = std::min(values.size(), most);
    const double width = static_cast<double>(values.size()) / static_cast<double>(std::max<std::size_t>(count, 1));
    std::vector<double> sample;
    sample.reserve(count);
    double offset = 0; // Uneven steps cannot fall in with a cycle.
    for (std::size_t taken = 0; taken < count; ++taken) {
        const float value = values[std::min(static_cast<std::size_t>((static_cast<double>(taken) + offset) * width),
                                            values.size() - 1)];
        offset += std::numbers::phi - (offset < 2 - std::numbers::phi ? 1 : 2);
        if (!std::isnan(value)) {
            sample.push_back(value);
        }
    }
    return sample;
}

double usualOf(std::span<const float> values) {
    return medianOf(sampleOf(values, 501));
}

void localFeatures(const Windows& windows, const CurveSink& take) {
    using enum Feature;
    const Signal& signal = windows.signal;
    const double ofOne = negligibleOver(signal, 1);
    const double ofAll = negligibleOver(signal, windows.length);
    const auto over = [&](double (Signal::*measure)(RowRange) const) {
        return windows.each([&](std::int64_t at) { return (signal.*measure)(windows.rowsOf(at)); });
    };
    const auto usable = [&](const std::vector<float>& values) {
        return windows.each([&](std::int64_t at) { return values[at]; });
    };
    const auto bothWays = [&](Feature up, Feature down, std::vector<float> values, double negligible) {
        take({down, negated(values), negligible});
        take({up, std::move(values), negligible});
    };
    const std::vector<float> means = windows.length > 1 ? over(&Signal::meanOver) : usable(signal.values);
    bothWays(Level, Level, means, ofAll);
    bothWays(Rise, Rise, lessTheSurroundings(windows, means), ofAll);
    if (windows.length == 1) {
        take({Jump, usable(signal.steps), ofOne});
        take({Rough, usable(signal.bends), ofOne});
        return;
    }
    const std::vector<float> spreads = over(&Signal::spreadOver);
    const std::vector<float> bends = over(&Signal::bendOver);
    take({Wide, spreads, ofAll});
    take({Rough, bends, ofAll});
    take({Busy, over(&Signal::stepOver), ofAll});
    take({Jump, usable(windows.highest(signal.steps, 1)), ofOne});
    bothWays(Extreme, Shortfall, usable(windows.tops), ofOne);
    bothWays(Extreme, Shortfall, usable(windows.depths), ofOne);
    // A few rows are often calm by chance.
    if (windows.length >= 16) {
        take({Narrow, inverted(spreads, ofAll), negligibleRatio});
        take({Smooth, inverted(bends, ofAll - 0.9 * negligibleValue), negligibleRatio});
    }
}

} // namespace refrain::anomalies
