// The matches of a pattern that may run faster or slower.
// The band is that of Sakoe and Chiba, "Dynamic programming algorithm optimization for spoken word recognition" (1978).
#pragma once

#include "engine/profile/search/Matches.h"

namespace refrain {

/// Dynamic time warping between windows of one length, in which no row moves by more than `band`.
double warpedDistance(std::span<const double> a, std::span<const double> b, std::int64_t band,
                      const std::stop_token& stop = {});

/// Finds the candidates with the pattern stretched evenly, and then measures each with a warp.
Matches findWarpedMatches(std::span<const double> series, std::span<const double> pattern, const MatchOptions& options,
                          const Task& task);

} // namespace refrain
