// Every place where a pattern occurs.
#pragma once

#include "engine/profile/search/Mask.h"

#include <limits>

namespace refrain {

struct Match {
    std::int64_t position = 0;
    double distance = 0;
    std::int64_t length = 0; ///< The pattern's, unless it was warped.
};

struct MatchOptions {
    double radius = std::numeric_limits<double>::infinity();
    std::int64_t maxCount = std::numeric_limits<std::int64_t>::max();
    Mask mask = {};
    Metric metric = Metric::Normalised;
    double warp = 0; ///< 0.2 lets the pattern run up to 1.2 times as fast or as slowly, and unevenly.
};

struct Matches {
    std::vector<Match> found;      ///< Nearest first. Each rules out the windows that overlap it by over a quarter.
    std::vector<double> distances; ///< From the pattern to every window.
};

/// Equally long columns.
using ColumnValues = std::vector<std::span<const double>>;

/// The pattern has a column for each of the series'. A distance is the root mean square of theirs, and the mask reads
/// the first. Throws InputError for a pattern that holds a missing value.
Matches findMatches(const ColumnValues& series, const ColumnValues& pattern, const MatchOptions& options = {},
                    const Task& task = {});

} // namespace refrain
