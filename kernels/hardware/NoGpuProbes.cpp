#include "kernels/hardware/Probe.h"

namespace refrain::kernels::hardware {

std::vector<Probe> gpuProbes(const Device& /*device*/) {
    throw DeviceError(availableDevices().whyNoGpu);
}

} // namespace refrain::kernels::hardware
