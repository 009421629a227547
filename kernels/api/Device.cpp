#include "kernels/api/Device.h"

#include "kernels/cpu/CpuBackend.h"
#include "kernels/cuda/CudaBackend.h"

#include <algorithm>

namespace refrain::kernels {

namespace {

/// Beyond this the FP32 screen rules out more.
constexpr float widestUsefulEpsilon = 0x1p-15F;

LoadedCode codeOn(const Device& device) {
    return device.loadCode != nullptr ? device.loadCode(device.ordinal) : LoadedCode{device.computeCapability};
}

bool fits(const Device& device, const Variant& variant, int blockSize) {
    return device.sharedBytesPerBlock == 0 ||
           variant.sharedBytesPerBlock + blockSize / 32 * variant.sharedBytesPerWarp <= device.sharedBytesPerBlock;
}

} // namespace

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
    if (device.kind != variant.device ||
        (!variant.blockSizes.empty() && !fits(device, variant, variant.blockSizes.front()))) {
        return false;
    }
    if (variant.groupWarps > 1) {
        return device.computeCapability == 90 && codeOn(device).architecture == 90;
    }
    // Half operands need mma.m16n8k16 and cp.async.
    return variant.operands == OperandFormat::Float ||
           (codeOn(device).architecture >= 80 && tensorEpsilonOf(device) <= widestUsefulEpsilon);
}

std::vector<int> blockSizesOn(const Device& device, const Variant& variant) {
    std::vector<int> sizes = canRun(device, variant) ? variant.blockSizes : std::vector<int>();
    std::erase_if(sizes, [&](int size) { return !fits(device, variant, size); });
    return sizes;
}

float tensorEpsilonOf(const Device& device) {
    // Hopper keeps two bits below FP32 while it adds the terms of a product. Others are allowed for keeping one, and
    // for adding in two halves.
    if (device.computeCapability == 90) {
        return 0x1p-19F;
    }
    constexpr double productsWithMargin = 3 * 1.25;
    return std::max(0x1p-18F, static_cast<float>(productsWithMargin * codeOn(device).productError));
}

} // namespace refrain::kernels
