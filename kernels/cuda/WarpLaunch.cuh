// Launches kernels in which each warp takes a tile of its own.
//
// Such a kernel declares the warps that should fit a multiprocessor as its largest block, so its register budget is
// the same at every block size. In it threadIdx.x is the lane.
#pragma once

#include "kernels/cuda/Check.cuh"
#include "kernels/cuda/GpuVariant.h"
#include "kernels/cuda/Warp.cuh"

namespace refrain::kernels::cuda {

__device__ __forceinline__ int tileOfWarp() {
    return blockIdx.x * blockDim.y + threadIdx.y;
}

template <typename Shared>
__device__ __forceinline__ Shared& sharedOfWarp() {
    extern __shared__ uint4 sharedMemory[];
    return reinterpret_cast<Shared*>(sharedMemory)[threadIdx.y];
}

template <typename Kernel>
void allowSharedMemory(Kernel* kernel, std::size_t sharedBytes, const Launch& launch, const char* doing) {
    constexpr std::size_t sharedWithoutOptIn = 48 * 1024;
    if (sharedBytes > sharedWithoutOptIn) {
        // Always the device's whole allowance, so that jobs with different block sizes do not undo each other's.
        int device = 0;
        int allowed = 0;
        check(cudaGetDevice(&device), doing);
        check(cudaDeviceGetAttribute(&allowed, cudaDevAttrMaxSharedMemoryPerBlockOptin, device), doing);
        if (sharedBytes > static_cast<std::size_t>(allowed)) {
            throw DeviceError("A block of " + std::to_string(launch.threadsPerBlock) +
                              " threads needs more shared memory than this GPU has. Choose a smaller block size.");
        }
        check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, allowed), doing);
    }
}

template <typename Shared, typename... Parameters, typename... Arguments>
void launchByWarp(void (*kernel)(Parameters...), int tiles, const Launch& launch, const char* doing,
                  const Arguments&... arguments) {
    const int warps = launch.threadsPerBlock / warpLanes;
    const std::size_t sharedBytes = warps * sizeof(Shared);
    allowSharedMemory(kernel, sharedBytes, launch, doing);
    kernel<<<(tiles + warps - 1) / warps, dim3(warpLanes, warps), sharedBytes, launch.stream>>>(arguments...);
    checkLaunch(doing);
}

} // namespace refrain::kernels::cuda
