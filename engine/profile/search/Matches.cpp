#include "engine/profile/search/Matches.h"

#include "engine/core/Errors.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/Warp.h"
#include "engine/stats/Runs.h"

#include <algorithm>
#include <queue>

namespace refrain {

Matches findMatches(std::span<const double> series, std::span<const double> pattern, const MatchOptions& options,
                    const Task& task) {
    const std::int64_t window = std::ssize(pattern);
    checkWindow(window, std::ssize(series));
    if (!missingRanges(pattern).empty()) {
        throw InputError("The pattern holds a missing value, so nothing can match it. Choose a stretch without one.");
    }
    if (options.warp > 0) {
        return findWarpedMatches(series, pattern, options, task);
    }
    Matches matches;
    DistanceProfile(series, window, options.metric, task).scan(pattern, matches.distances);
    task.advance(0.7);

    std::vector<bool> allowed =
        allowedWindows(series, window, options.mask, isConstant(pattern) || options.metric == Metric::Plain, task.stop);
    // The heap holds the nearest window of each part, since a match rules out most of those around it.
    std::priority_queue<Neighbour, std::vector<Neighbour>, std::greater<>> heap;
    const auto offerPart = [&](std::int64_t first) {
        Neighbour nearest;
        for (std::int64_t i = first; i < std::min(first + window, std::ssize(allowed)); ++i) {
            if (allowed[i] && (matches.distances[i] < nearest.distance || nearest.position == noNeighbour)) {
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
