#include "kernels/cuda/CudaBackend.h"

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdlib>
#include <string>

namespace refrain::kernels::cuda {
namespace {

constexpr int oldestArchitecture = std::min({__CUDA_ARCH_LIST__, 9990}) / 10;

std::string explain(cudaError_t status) {
    int driverVersion = 0;
    cudaDriverGetVersion(&driverVersion);
    if (driverVersion == 0 || status == cudaErrorStubLibrary) {
        return "No NVIDIA driver is installed.";
    }
    if (status == cudaErrorInsufficientDriver) {
        return "The NVIDIA driver is too old for this build, which needs one for CUDA " +
               std::to_string(CUDART_VERSION / 1000) + ".";
    }
    if (status == cudaErrorNoDevice || status == cudaSuccess) {
        return "No NVIDIA GPU was found.";
    }
    return std::string("The NVIDIA driver reports: ") + cudaGetErrorString(status) + ".";
}

int attributeOf(int ordinal, cudaDeviceAttr attribute) {
    int value = 0;
    return cudaDeviceGetAttribute(&value, attribute, ordinal) == cudaSuccess ? value : 0;
}

/// Not every display sets a watchdog, and the cards that can drive one are those with little FP64.
bool needsShortLaunches(int ordinal) {
    if (const char* choice = std::getenv("REFRAIN_SHORT_LAUNCHES"); choice != nullptr && *choice != '\0') {
        return *choice != '0';
    }
    return attributeOf(ordinal, cudaDevAttrKernelExecTimeout) != 0 ||
           attributeOf(ordinal, cudaDevAttrSingleToDoublePrecisionPerfRatio) > 4;
}

/// Empty when nothing speaks against it. A context would tell more, but takes time and memory on every GPU.
std::string whyUnusable(int ordinal, int capability) {
    if (capability < oldestArchitecture) {
        return "it needs sm_" + std::to_string(oldestArchitecture) + " or later";
    }
    return attributeOf(ordinal, cudaDevAttrComputeMode) == cudaComputeModeProhibited ? "computing on it is prohibited"
                                                                                     : "";
}

} // namespace

DeviceList findGpus() {
    int count = 0;
    const cudaError_t counted = cudaGetDeviceCount(&count);
    DeviceList list{{}, explain(counted)};
    for (int ordinal = 0; counted == cudaSuccess && ordinal < count; ++ordinal) {
        cudaDeviceProp properties{};
        const cudaError_t status = cudaGetDeviceProperties(&properties, ordinal);
        const int capability = 10 * properties.major + properties.minor;
        const std::string fault = status != cudaSuccess ? cudaGetErrorString(status) : whyUnusable(ordinal, capability);
        if (fault.empty()) {
            list.devices.push_back(
                {"gpu" + std::to_string(ordinal), DeviceKind::Gpu, properties.name, ordinal,
                 properties.multiProcessorCount, capability, static_cast<std::int64_t>(properties.totalGlobalMem),
                 static_cast<int>(properties.sharedMemPerBlockOptin), needsShortLaunches(ordinal), &loadCode});
        } else {
            list.whyNoGpu = std::string("The ") + properties.name + " (sm_" + std::to_string(capability) +
                            ") cannot run this build: " + fault + ".";
        }
    }
    cudaGetLastError();
    std::ranges::stable_sort(list.devices, std::greater{}, &Device::cores);
    if (!list.devices.empty()) {
        list.whyNoGpu.clear();
    }
    return list;
}

} // namespace refrain::kernels::cuda
