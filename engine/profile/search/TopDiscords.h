// The top discords of a join, by a search or from the profile, whichever is cheaper.
#pragma once

#include "engine/profile/Task.h"
#include "engine/profile/search/MotifsAndDiscords.h"

namespace refrain {

struct DiscordJoin {
    std::span<const double> series;
    std::optional<std::span<const double>> against;
    std::int64_t window = 0;
    ProfileSpec spec = {}; ///< Its kind is Nearest, Left or Right.
};

/// Those of pickDiscords(), without the profile. Gives nothing, after a fraction of the time that the profile would
/// take on the task's device, when the search would not be much faster.
std::optional<std::vector<Discord>> searchTopDiscords(const DiscordJoin& join, const FindingOptions& picking,
                                                      const Task& task);

/// From the cached profile, or else by the search, or else from a new profile.
std::vector<Discord> topDiscords(const DiscordJoin& join, const FindingOptions& picking, const Task& task);

/// The same in time that grows as n log n. Where neither way is that quick they come from a draft, and are marked as
/// approximate.
MotifsAndDiscords quickDiscords(const DiscordJoin& join, const FindingOptions& picking, const Task& task);

} // namespace refrain
