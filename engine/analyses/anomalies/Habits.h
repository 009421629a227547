// What a column does again and again, and so is no fault.
#pragma once

#include "engine/analyses/anomalies/Constants.h"

#include <span>

namespace refrain::anomalies {

struct Habits {
    /// The ordinary change of a column that mostly holds its value or is coarse, such as a count of 1. Otherwise 0.
    double resolution = 0;
    /// What nearly every block of rows reaches is ordinary. A block holds a regular pulse, and seldom a stray spike.
    std::int64_t shortestBlock = 1;
    std::int64_t longestBlock = usualBlock;
};

/// `values` are centred, and in a unit of which `one` is a 1 of the file's.
Habits habitsOf(std::span<const float> values, double one);

} // namespace refrain::anomalies
