#include "engine/profile/FastestDevice.h"

#include "engine/profile/DefaultVariant.h"

#include <algorithm>

namespace refrain {

const kernels::Device& fastestDevice(std::span<const kernels::Device> devices, const ProfileRequest& job,
                                     const RateSource& ratesOf) {
    const auto speedOf = [&](const kernels::Device& device) {
        const std::span<const kernels::HardwareRate> rates = ratesOf(device);
        const bool isLimited = device.kind == kernels::DeviceKind::Cpu && job.threads > 0;
        const double share = isLimited ? std::min(1.0, 1.0 * job.threads / device.cores) : 1;
        const Precision precision = job.precision.value_or(Precision::Double);
        return share * expectedSpeedOf(defaultVariant(device, job.spec, precision, job.window, rates), rates);
    };
    const kernels::Device* fastest = &devices.front();
    for (const kernels::Device& device : devices.subspan(1)) {
        if (device.kind == kernels::DeviceKind::Gpu && device.name == fastest->name && device.cores == fastest->cores &&
            device.loadCode != nullptr) {
            continue; // Its twin has been measured, and it need not be opened.
        }
        // A device that could not be measured keeps the job, and so says what is wrong with it.
        const double toBeat = speedOf(*fastest);
        // A CPU is a GPU's host too, and is more often shared.
        const double beyondNoise = device.kind == kernels::DeviceKind::Cpu ? 2 : 1.25;
        fastest = toBeat > 0 && speedOf(device) > beyondNoise * toBeat ? &device : fastest;
    }
    return *fastest;
}

} // namespace refrain
