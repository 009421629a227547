// The matches of a pattern that may run faster or slower.
// The band is that of Sakoe and Chiba, "Dynamic programming algorithm optimization for spoken word recognition" (1978).
#pragma once

#include "engine/profile/search/Matches.h"

#include <cmath>

namespace refrain {

/// Stretched evenly, by straight lines between the values.
std::vector<double> resampled(std::span<const double> values, std::int64_t length);

/// Of `count` distances, from that of all but the last.
inline double rootMeanSquare(double earlier, double last, double count) {
    return std::hypot(earlier * std::sqrt(1 - 1 / count), last / std::sqrt(count));
}

/// Dynamic time warping between windows of one length, in which no row moves by more than `band`.
double warpedDistance(std::span<const double> a, std::span<const double> b, std::int64_t band,
                      const std::stop_token& stop = {});

/// Finds the candidates with the pattern stretched evenly, and then measures each with a warp.
Matches findWarpedMatches(const ColumnValues& series, const ColumnValues& pattern, const MatchOptions& options,
                          const Task& task);

} // namespace refrain
