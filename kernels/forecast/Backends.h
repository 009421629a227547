// What openNetwork() chooses between. It has checked the arguments.
#pragma once

#include "kernels/forecast/Network.h"

namespace refrain::kernels::forecast {

std::unique_ptr<Network> openCpuNetwork(const Wiring& wiring, std::span<const float> parameters, const Signal& signal,
                                        const NetworkOptions& options);

std::unique_ptr<Network> openGpuNetwork(const Wiring& wiring, std::span<const float> parameters, const Signal& signal,
                                        const Device& device);

/// Throws std::invalid_argument when there are none.
void requireTargets(const SignalView& signal);

} // namespace refrain::kernels::forecast
