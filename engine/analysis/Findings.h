// The top motifs and discords of a matrix profile. docs/results.md gives the picking rules.
#pragma once

#include "kernels/api/Profile.h"

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

namespace refrain {

struct Motif {
    /// The closest pair first, lower position first; then any further occurrences, nearest first.
    std::vector<std::int64_t> positions;
    double distance = 0; ///< Between the closest pair.
};

struct Discord {
    std::int64_t position = 0;
    std::int64_t neighbour = kernels::noNeighbour;
    double distance = 0;
};

struct FindingOptions {
    int top = 3;
    bool includeConstantWindows = false;
};

/// Both lists are best first.
struct Findings {
    std::int64_t window = 0;
    std::vector<Motif> motifs;
    std::vector<Discord> discords;
    bool approximate = false; ///< Picked from a single-precision profile.
};

/// `profile` is the self-join of `series`. Throws Stopped when asked to stop.
Findings pickFindings(std::span<const double> series, std::int64_t window, const kernels::Profile& profile,
                      const FindingOptions& options = {}, const std::stop_token& stop = {});

} // namespace refrain
