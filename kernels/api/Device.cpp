#include "kernels/api/Device.h"

#include "kernels/cpu/CpuBackend.h"
#include "kernels/cuda/CudaBackend.h"

namespace refrain::kernels {

const Device& cpuDevice() {
    static const Device device = cpu::describeProcessor();
    return device;
}

const DeviceList& availableDevices() {
    static const DeviceList list = [] {
        DeviceList found = cuda::findGpus();
        found.devices.push_back(cpuDevice());
        return found;
    }();
    return list;
}

bool canRun(const Device& device, const Variant& variant) {
    if (device.kind != variant.device) {
        return false;
    }
    if (variant.groupWarps > 1) {
        return device.computeCapability == 90;
    }
    // Half operands need mma.m16n8k16 and cp.async.
    return variant.operands == OperandFormat::Float || device.computeCapability >= 80;
}

} // namespace refrain::kernels
