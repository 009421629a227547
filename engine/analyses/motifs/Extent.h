// Where a motif starts and ends.
#pragma once

#include "engine/analyses/motifs/Recording.h"

namespace refrain::motifs {

/// So many occurrences, at an even pace, are cycles.
inline constexpr std::size_t minCycles = 8;

/// Trims or widens the set to the rows in which its occurrences agree far better than windows usually do, and to no
/// more than lie between them.
void fitExtent(const Recording& recording, Candidate& set);

/// Trims the set to the rows in which its occurrences move. Cycles become one whole cycle long instead.
void trimIdleEnds(const Recording& recording, Candidate& set);

/// Puts first the occurrence that is most like the others.
void centreOnTheMostTypical(const Recording& recording, Candidate& set);

} // namespace refrain::motifs
