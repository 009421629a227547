// Detail: the closest pairs of a profile, as a list for the analyst.
#pragma once

#include "engine/algorithms/Findings.h"

namespace refrain::motifs {

/// No pair lists more occurrences than this.
inline constexpr std::size_t mostListedOccurrences = 10'000;

/// As pickFindings(), but dull windows are passed over, each motif has all of its occurrences, and after the third a
/// new shape takes the place of one that is listed already.
Findings pickVariedFindings(std::span<const double> series, const ProfileResult& profile, FindingOptions picking,
                            const std::stop_token& stop);

} // namespace refrain::motifs
