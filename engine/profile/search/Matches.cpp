#include "engine/profile/search/Matches.h"

#include "engine/core/Errors.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/Warp.h"
#include "engine/stats/Runs.h"

#include <algorithm>
#include <queue>

namespace refrain {

Matches findMatches(const ColumnValues& series, const ColumnValues& pattern, const MatchOptions& options,
                    const Task& task) {
    const std::int64_t window = std::ssize(pattern.front());
    checkWindow(window, std::ssize(series.front()));
    if (std::ranges::any_of(pattern, [](std::span<const double> each) { return !missingRanges(each).empty(); })) {
        throw InputError("The pattern holds a missing value, so nothing can match it. Choose a stretch without one.");
    }
    if (options.warp > 0) {
        return findWarpedMatches(series, pattern, options, task);
    }
    Matches matches;
    std::vector<double> more;
    for (std::size_t column = 0; column < series.size(); ++column) {
        DistanceProfile(series[column], window, options.metric, task)
            .scan(pattern[column], column == 0 ? matches.distances : more);
        const auto count = static_cast<double>(column + 1);
        for (std::size_t at = 0; at < more.size(); ++at) {
            matches.distances[at] = rootMeanSquare(matches.distances[at], more[at], count);
        }
        task.advance(0.7 * count / static_cast<double>(series.size()));
    }

    const bool takesConstant = series.size() > 1 || isConstant(pattern.front()) || options.metric == Metric::Plain;
    std::vector<bool> allowed = allowedWindows(series.front(), window, options.mask, takesConstant, task.stop);
    // The heap holds the nearest window of each part, since a match rules out most of those around it.
    std::priority_queue<Neighbour, std::vector<Neighbour>, std::greater<>> heap;
    const auto offerPart = [&](std::int64_t first) {
        Neighbour nearest;
        for (std::int64_t i = first; i < std::min(first + window, std::ssize(allowed)); ++i) {
            if (allowed[i] && matches.distances[i] < nearest.distance) {
                nearest = {matches.distances[i], i};
            }
        }
        if (nearest.position != noNeighbour && nearest.distance <= options.radius) {
            heap.push(nearest);
        }
    };
    for (std::int64_t first = 0; first < std::ssize(allowed); first += window) {
        offerPart(first);
    }
    // Cycles vary in length, so a window of one cycle would otherwise lose every shorter one.
    const std::int64_t overlap = window / 4;
    while (!heap.empty() && std::ssize(matches.found) < options.maxCount) {
        throwIfStopped(task.stop);
        const auto [distance, position] = heap.top();
        heap.pop();
        if (allowed[position]) {
            matches.found.push_back({position, distance, window});
            ruleOutRows(allowed, window, {position + overlap, position + window - overlap});
        }
        offerPart(position - position % window);
    }
    return matches;
}

} // namespace refrain
