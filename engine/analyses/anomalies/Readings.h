// Reads every wanted feature off one column, at every window length, on all threads.
#pragma once

#include "engine/analyses/anomalies/Features.h"

namespace refrain::anomalies {

struct ReadingPlan {
    /// `mainWindow` takes the place of the nearest length on a fixed ladder. `columns` share the time for matching,
    /// and many of them use fewer of its rungs.
    ReadingPlan(std::int64_t rows, std::int64_t mainWindow, std::vector<Detector> wanted, std::size_t columns = 1);

    [[nodiscard]] bool uses(Detector detector) const;

    std::int64_t window;
    std::vector<std::int64_t> windows;
    std::vector<Detector> detectors; ///< Empty for the usual ones.
    double maxPairs;                 ///< For each profile.
};

/// `surprise` is the forecaster's, or empty. `memo` is that of this signal.
std::vector<Reading> readingsOf(const Signal& signal, const ReadingPlan& plan, std::span<const double> surprise,
                                const Memo& memo, const Task& task);

} // namespace refrain::anomalies
