// Compares windows of one length with others, on the CPU or a GPU, and keeps the nearest that each has met.
#pragma once

#include "engine/analyses/anomalies/Windows.h"
#include "engine/profile/Task.h"
#include "kernels/nearest/GpuSketches.h"

#include <array>

namespace refrain::anomalies {

/// For each window. A distance is the root mean square over its sketch, and NaN where there is none.
struct Matched {
    std::vector<float> nearest;
    std::vector<std::int32_t> match; ///< Where that one starts, or -1.
    std::vector<float> farther;      ///< The distance to the nearest of a small sample, on average.
};

class Comparer {
public:
    /// Borrows `windows` and `task`. `quiet` is that of a Sketcher.
    Comparer(const Windows& windows, double quiet, DeviceChoice device, const Task& task);

    /// `some` are numbers of windows, and `others` are starts. The first of those form `groups` small samples, which
    /// give `farther`.
    void compare(std::span<const std::int32_t> some, std::span<const std::int32_t> others, int groups);

    std::array<Matched, 2> found; ///< By shape, and by plain distance.

private:
    void compareOnCpu(const kernels::nearest::Comparison& comparison, std::span<kernels::nearest::Meetings> met) const;

    const Windows& m_windows;
    const Task& m_task;
    kernels::nearest::Sketcher m_sketcher;
    std::unique_ptr<kernels::nearest::GpuSketches> m_gpu;
};

} // namespace refrain::anomalies
