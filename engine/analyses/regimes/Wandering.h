// How much the values on either side of a cut wander, which is what a shift must be told from. The model is a straight
// line plus a share of the value before, and so it holds white noise and a random walk alike.
#pragma once

#include "engine/series/Rows.h"
#include "engine/stats/Moving.h"

namespace refrain::regimes {

struct Wandering {
    /// Twice the logarithm of the likelihood ratio of a model for each side to one for both.
    double statistic = 0;
    /// The squares that a cut explains by chance, on the side that wanders more. Infinite with too few values to tell.
    double ofSpread = 0;
    double ofLevel = 0;
};

/// `cycle` is the period, or 0.
Wandering wanderingAround(const RunningMean& means, RowRange before, RowRange after, std::int64_t cycle);

} // namespace refrain::regimes
