// In a series of cycles, the cycle explains most of any longer set.
#pragma once

#include "engine/analyses/motifs/Recording.h"

namespace refrain::motifs {

/// Where one of the sets is a cycle that fills the series, those that are several cycles long keep only their part that
/// is no such cycle. A mere run of cycles is left out.
std::vector<Candidate> besideTheCycle(const Recording& recording, std::vector<Candidate> sets);

} // namespace refrain::motifs
