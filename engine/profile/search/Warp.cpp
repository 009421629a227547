#include "engine/profile/search/Warp.h"

#include "engine/core/Errors.h"
#include "engine/profile/InParallel.h"
#include "engine/stats/Shape.h"

#include <algorithm>
#include <cmath>

namespace refrain {
namespace {

constexpr double stretchStep = 0.04;
constexpr std::int64_t minWarpedCandidates = 2000; ///< Warping changes their order.

std::vector<double> asCompared(std::vector<double> values, Metric metric) {
    std::vector<double> shape;
    return metric == Metric::Normalised && normaliseWindow(values, shape) ? shape : std::move(values);
}

/// Nearest first, each sharing at most a quarter of its rows with those before.
void keepApart(std::vector<Match>& matches, std::int64_t rows, std::int64_t most) {
    std::ranges::stable_sort(matches, {}, &Match::distance);
    std::vector<bool> taken(rows);
    std::vector<Match> kept;
    for (const Match& match : matches) {
        const auto first = taken.begin() + match.position;
        if (std::ssize(kept) < most && 4 * std::count(first, first + match.length, true) <= match.length) {
            std::fill_n(first, match.length, true);
            kept.push_back(match);
        }
    }
    matches = std::move(kept);
}

} // namespace

std::vector<double> resampled(std::span<const double> values, std::int64_t length) {
    if (length == std::ssize(values)) {
        return {values.begin(), values.end()};
    }
    std::vector<double> points(length);
    for (std::int64_t point = 0; point < length; ++point) {
        const double at = static_cast<double>(point * (std::ssize(values) - 1)) / static_cast<double>(length - 1);
        const std::size_t before = std::min(static_cast<std::size_t>(at), values.size() - 2);
        points[point] = std::lerp(values[before], values[before + 1], at - static_cast<double>(before));
    }
    return points;
}

double warpedDistance(std::span<const double> a, std::span<const double> b, std::int64_t band,
                      const std::stop_token& stop) {
    const std::int64_t length = std::ssize(a);
    const std::vector<double> reversed(b.rbegin(), b.rend());
    // The cells (i, j) of one sum i + j do not wait for each other, so their loop vectorises. Each array is by i.
    std::vector<double> costs(length + 2, HUGE_VAL);
    std::vector<double> before = costs;
    std::vector<double> earlier = costs;
    earlier[0] = 0;
    for (std::int64_t sum = 2; sum <= 2 * length; ++sum) {
        throwIfStopped(stop);
        const std::int64_t first = std::max({std::int64_t{1}, sum - length, (sum - band + 1) / 2});
        const std::int64_t last = std::min({length, sum - 1, (sum + band) / 2});
        costs[first - 1] = costs[last + 1] = HUGE_VAL;
        for (std::int64_t i = first; i <= last; ++i) {
            const double gap = a[i - 1] - reversed[length - sum + i];
            costs[i] = gap * gap + std::min(earlier[i - 1], std::min(before[i - 1], before[i]));
        }
        std::swap(earlier, before);
        std::swap(before, costs);
    }
    return std::sqrt(before[length]);
}

Matches findWarpedMatches(const ColumnValues& series, const ColumnValues& pattern, const MatchOptions& options,
                          const Task& task) {
    const std::int64_t rows = std::ssize(series.front());
    const std::int64_t window = std::ssize(pattern.front());
    const int steps = static_cast<int>(std::ceil(std::log1p(options.warp) / stretchStep));
    const std::int64_t candidates = std::max(options.maxCount, minWarpedCandidates);
    const MatchOptions rigid{.maxCount = candidates, .mask = options.mask, .metric = options.metric};
    Matches matches{{}, std::vector(rows - window + 1, HUGE_VAL)};
    for (int step = -steps; step <= steps; ++step) {
        const double stretch = std::pow(1 + options.warp, static_cast<double>(step) / steps);
        const std::int64_t length =
            std::clamp<std::int64_t>(std::llround(static_cast<double>(window) * stretch), shortestWindow, rows);
        const double share = 0.8 / (2 * steps + 1);
        std::vector<std::vector<double>> stretched(pattern.size());
        std::ranges::transform(pattern, stretched.begin(), [length](auto each) { return resampled(each, length); });
        const Matches even = findMatches(series, {stretched.begin(), stretched.end()}, rigid,
                                         task.part(share * (step + steps), share * (step + steps + 1)));
        const double scale = std::sqrt(static_cast<double>(window) / static_cast<double>(length));
        for (const Match& match : even.found) {
            matches.found.push_back({match.position, match.distance * scale, length});
        }
        for (std::size_t at = 0; at < std::min(even.distances.size(), matches.distances.size()); ++at) {
            matches.distances[at] = std::min(matches.distances[at], even.distances[at] * scale);
        }
    }
    keepApart(matches.found, rows, candidates);
    std::vector<std::vector<double>> wanted(pattern.size());
    std::ranges::transform(pattern, wanted.begin(),
                           [&](auto each) { return asCompared({each.begin(), each.end()}, options.metric); });
    const auto band = static_cast<std::int64_t>(std::ceil(options.warp * static_cast<double>(window) / 2));
    inParallel(task.part(0.8, 1), std::ssize(matches.found), window, [&](std::int64_t at, const Task& each) {
        Match& match = matches.found[at];
        for (std::size_t column = 0; column < series.size(); ++column) {
            const std::vector<double> own =
                asCompared(resampled(series[column].subspan(match.position, match.length), window), options.metric);
            match.distance = rootMeanSquare(match.distance, warpedDistance(wanted[column], own, band, each.stop),
                                            static_cast<double>(column + 1));
        }
    });
    std::erase_if(matches.found, [&](const Match& match) { return match.distance > options.radius; });
    std::ranges::stable_sort(matches.found, {}, &Match::distance);
    matches.found.resize(std::min(std::ssize(matches.found), options.maxCount));
    return matches;
}

} // namespace refrain
