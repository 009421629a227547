#include "kernels/forecast/Backends.h"

namespace refrain::kernels::forecast {

std::unique_ptr<Network> openGpuNetwork(const Wiring& /*wiring*/, std::span<const float> /*parameters*/,
                                        const Signal& /*signal*/, const Device& /*device*/) {
    throw DeviceError(availableDevices().whyNoGpu);
}

} // namespace refrain::kernels::forecast
