// The further places where a motif occurs.
#pragma once

#include "engine/algorithms/Findings.h"

#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

namespace refrain {

/// The closest pair included.
inline constexpr std::size_t mostOccurrences = 10;

/// Twice the pair's own distance, but never so far that the correlation with the motif drops below 0.75.
double occurrenceRadius(double pairDistance, std::int64_t window);

/// The windows within occurrenceRadius() of the motif's first position that overlap neither its pair nor each other,
/// nearest first, and only those `allowed` unless that is empty. Throws Stopped when asked to stop.
std::vector<std::int64_t> findOccurrences(std::span<const double> series, std::int64_t window,
                                          const kernels::Profile& profile, const Motif& motif,
                                          const std::stop_token& stop = {}, const std::vector<bool>& allowed = {});

struct OccurrenceLimits {
    double radius = 0;
    std::size_t most = mostOccurrences; ///< The pair included.
};

/// The same, within other limits.
std::vector<std::int64_t> findOccurrencesWithin(std::span<const double> series, std::int64_t window,
                                                const kernels::Profile& profile, const Motif& motif,
                                                OccurrenceLimits limits, const std::stop_token& stop = {},
                                                const std::vector<bool>& allowed = {});

} // namespace refrain
