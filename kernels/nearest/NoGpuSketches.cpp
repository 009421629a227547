#include "kernels/nearest/GpuSketches.h"

namespace refrain::kernels::nearest {

std::unique_ptr<GpuSketches> openGpuSketches(const Sketcher& /*sketcher*/, std::span<const double> /*sums*/,
                                             const Device& /*device*/) {
    throw DeviceError(availableDevices().whyNoGpu);
}

} // namespace refrain::kernels::nearest
