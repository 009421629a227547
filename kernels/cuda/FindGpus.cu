#include "kernels/cuda/CudaBackend.h"

#include <cuda_runtime.h>

#include <algorithm>
#include <string>

namespace refrain::kernels::cuda {
namespace {

__global__ void probeKernel() {}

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

/// Fails when this build has no code for the GPU, or the GPU cannot be opened.
cudaError_t probe(int ordinal) {
    cudaFuncAttributes attributes{};
    const cudaError_t status = cudaSetDevice(ordinal);
    return status != cudaSuccess ? status : cudaFuncGetAttributes(&attributes, probeKernel);
}

} // namespace

DeviceList findGpus() {
    int count = 0;
    const cudaError_t counted = cudaGetDeviceCount(&count);
    DeviceList list{{}, explain(counted)};
    for (int ordinal = 0; counted == cudaSuccess && ordinal < count; ++ordinal) {
        cudaDeviceProp properties{};
        cudaError_t status = cudaGetDeviceProperties(&properties, ordinal);
        status = status != cudaSuccess ? status : probe(ordinal);
        const int capability = 10 * properties.major + properties.minor;
        if (status == cudaSuccess) {
            list.devices.push_back({"gpu" + std::to_string(ordinal), DeviceKind::Gpu, properties.name, ordinal,
                                    properties.multiProcessorCount, capability,
                                    static_cast<std::int64_t>(properties.totalGlobalMem)});
        } else {
            list.whyNoGpu = std::string("The ") + properties.name + " (sm_" + std::to_string(capability) +
                            ") cannot run this build: " + cudaGetErrorString(status) + ".";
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
