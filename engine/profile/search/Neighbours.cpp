#include "engine/profile/search/Neighbours.h"

#include "engine/stats/Moving.h"

#include <algorithm>
#include <cmath>

namespace refrain {
namespace {

/// With fewer rows to match, ordinary windows start to look unusual.
constexpr double minRowsInBlock = 4096;

} // namespace

std::vector<RowRange> blocksOf(std::int64_t count, double maxPairs) {
    const auto rows = static_cast<double>(count);
    const std::int64_t parts = std::max(std::llround(rows / std::max(2 * maxPairs / rows, minRowsInBlock)), 1LL);
    std::vector<RowRange> blocks(parts);
    for (std::int64_t part = 0; part < parts; ++part) {
        blocks[part] = {count * part / parts, count * (part + 1) / parts};
    }
    return blocks;
}

Profile nearestWithin(std::span<const double> values, std::int64_t window, Metric metric, double maxPairs,
                      const Task& task) {
    Profile nearest;
    const std::int64_t windows = std::ssize(values) - window + 1;
    for (const RowRange block : blocksOf(windows, maxPairs)) {
        const auto found = profileOf(values.subspan(block.begin, block.size() + window - 1), std::nullopt, window,
                                     {.metric = metric}, task);
        for (std::int64_t i = 0; i < block.size(); ++i) {
            const std::int64_t index = found->profile.index[i];
            nearest.distance.push_back(index == noNeighbour ? absent : found->profile.distance[i]);
            nearest.index.push_back(index == noNeighbour ? index : index + block.begin);
        }
    }
    return nearest;
}

} // namespace refrain
