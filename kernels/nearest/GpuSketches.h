// The matching of sketches on a GPU. It rounds as the CPU does, so both find the same matches.
#pragma once

#include "kernels/api/Device.h"
#include "kernels/nearest/Sketch.h"

#include <memory>
#include <span>

namespace refrain::kernels::nearest {

/// Each of the windows meets each of the others that it does not overlap. Both are given by their starts.
struct Comparison {
    std::span<const std::int32_t> windows;
    std::span<const std::int32_t> others;
    int groupSize = largestGroup; ///< The others are met so many at a time.
    int countedGroups = 0;        ///< The first ones.
};

class GpuSketches {
public:
    virtual ~GpuSketches() = default;

    /// `found` has an element for each window.
    virtual void compare(const Comparison& comparison, std::span<Meetings> found) = 0;
};

/// `sums` are those that the sketcher reads. This and compare() throw DeviceError.
std::unique_ptr<GpuSketches> openGpuSketches(const Sketcher& sketcher, std::span<const double> sums,
                                             const Device& device);

} // namespace refrain::kernels::nearest
