// The pairs and the discords of a profile that is at hand, as results.
#pragma once

#include "engine/study/Result.h"

#include <stop_token>

namespace refrain {

/// The first look at a longer series has a profile only if one is asked for, since its time grows with the square.
inline constexpr std::int64_t maxRowsWithProfile = 100'000;

struct PickedLists {
    Result motifs;
    Result discords; ///< Each with its nearest neighbour as its match.
};

PickedLists listsOf(const MotifsAndDiscords& findings);

/// Of any kind of profile, even a partial one. A list that the kind does not have is empty.
PickedLists pickLists(const Series& series, const ProfileResult& profile, const FindingOptions& picking,
                      const std::stop_token& stop = {});

} // namespace refrain
