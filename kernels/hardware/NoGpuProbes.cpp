#include "kernels/hardware/Probe.h"

namespace refrain::kernels::hardware {

std::vector<Probe> gpuProbes(const Device& /*device*/) {
    throw DeviceError(availableDevices().whyNoGpu);
}

std::vector<Probe> gpuCeilingProbes(const Device& device) {
    return gpuProbes(device);
}

} // namespace refrain::kernels::hardware
