// Detail: the cues that compare each window with its nearest matches. Long windows are compared on a decimated series.
#pragma once

#include "engine/anomalies/Signal.h"

namespace refrain::anomalies {

/// What is left of a window after decimation.
std::int64_t pointsIn(std::int64_t window);

/// `mostPairs` is for each profile behind them.
struct MatchScale {
    const Signal& signal;
    std::int64_t window = 0;
    double mostPairs = 0;
};

std::vector<Reading> shapeCues(const MatchScale& scale, const Task& task);
std::vector<Reading> plainCues(const MatchScale& scale, const Task& task);
std::vector<Reading> rareCues(const MatchScale& scale, const Task& task);
std::vector<Reading> stepCues(const MatchScale& scale, const Task& task);

} // namespace refrain::anomalies
