// Each window's nearest match, in time that grows no faster than the length: a long series is searched in blocks.
#pragma once

#include "engine/profile/Task.h"

namespace refrain {

/// Equal parts of `count` values, whose self-joins together have about `maxPairs`.
std::vector<RowRange> blocksOf(std::int64_t count, double maxPairs);

/// Within the series. Missing, or with no neighbour, where the profile has none.
Profile nearestWithin(std::span<const double> values, std::int64_t window, Metric metric, double maxPairs,
                      const Task& task);

} // namespace refrain
