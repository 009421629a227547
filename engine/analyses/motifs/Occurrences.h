// A set's occurrences as they really ran: each faster or slower, with a length of its own.
#pragma once

#include "engine/analyses/motifs/Recording.h"

#include <stop_token>

namespace refrain::motifs {

/// The set's own, in its order, and then those that only a stretched pattern finds. The first keeps the set's length.
std::vector<RowRange> occurrencesOf(const Recording& recording, const Candidate& set, const std::stop_token& stop);

} // namespace refrain::motifs
