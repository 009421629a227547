// What several series have in common, and what one group of them has that another lacks.
// The first is the consensus motif of Kamgar et al., "Matrix Profile XV" (2019), found here by a search of our own.
#pragma once

#include "engine/profile/Task.h"

namespace refrain {

struct SharedMotif {
    std::int64_t length = 0;
    std::vector<std::int64_t> positions; ///< One in each series of the group.
    std::vector<double> correlations;    ///< Of each with the first.
    bool clear = false;                  ///< Chance is unlikely to give it.
    std::vector<bool> isThere = {};      ///< For each series, whether its best match is more than chance.
};

struct SharedMotifOptions {
    int top = 3;
    std::optional<std::int64_t> length = std::nullopt; ///< Absent to search them all.
    std::vector<std::span<const double>> against = {}; ///< None of these may have it.
};

/// Best first. Throws Stopped, and InputError for a length that cannot be used or when there is only one series in all.
std::vector<SharedMotif> findSharedMotifs(const std::vector<std::span<const double>>& group,
                                          const SharedMotifOptions& options = {}, const Task& task = {});

} // namespace refrain
