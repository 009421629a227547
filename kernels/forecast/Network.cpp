#include "kernels/forecast/Network.h"

#include "kernels/forecast/Backends.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace refrain::kernels::forecast {

void groupByTau(Wiring& wiring, std::span<const float> tau, std::array<int, branches> sizes) {
    if (tau.size() != channels || std::reduce(sizes.begin(), sizes.end()) != channels || std::ranges::min(sizes) < 1 ||
        std::ranges::max(sizes) > branchSlots) {
        throw std::invalid_argument("The branches must share 128 channels, with 1 to 96 in each.");
    }
    std::array<std::uint8_t, channels> order{};
    std::iota(order.begin(), order.end(), std::uint8_t{0});
    std::ranges::stable_sort(order, {}, [&](std::uint8_t channel) { return tau[channel]; });
    const std::uint8_t* next = order.data();
    for (int branch = 0; branch < branches; ++branch) {
        std::ranges::fill(wiring.branchTable[branch], noChannel);
        std::copy_n(next, sizes[branch], wiring.branchTable[branch]);
        next += sizes[branch];
    }
}

bool isValid(const Wiring& wiring) {
    std::array<int, channels> uses{};
    for (const auto& branch : wiring.branchTable) {
        for (const std::uint8_t channel : branch) {
            if (channel < channels) {
                ++uses[channel];
            } else if (channel != noChannel) {
                return false;
            }
        }
    }
    return std::ranges::count(uses, 1) == channels && std::ranges::min(wiring.lags) >= 0;
}

void requireTargets(const SignalView& signal) {
    if (signal.targets == nullptr) {
        throw std::invalid_argument("A network cannot be trained on a signal without targets.");
    }
}

std::unique_ptr<Network> openNetwork(const Wiring& wiring, std::span<const float> parameters, const Signal& signal,
                                     const Device& device, const NetworkOptions& options) {
    if (!isValid(wiring) || parameters.size() != parameterCount) {
        throw std::invalid_argument("The network's wiring or its number of parameters is wrong.");
    }
    if (signal.values.empty() || signal.elapsed.size() != signal.values.size() ||
        (!signal.targets.empty() && signal.targets.size() != signal.values.size() * branches)) {
        throw std::invalid_argument("The signal's values, times and targets must cover the same rows.");
    }
    return device.kind == DeviceKind::Gpu ? openGpuNetwork(wiring, parameters, signal, device)
                                          : openCpuNetwork(wiring, parameters, signal, options);
}

} // namespace refrain::kernels::forecast
