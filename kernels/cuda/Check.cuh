#pragma once

#include "kernels/api/Device.h"

#include <cuda_runtime.h>

#include <string>

namespace refrain::kernels::cuda {

/// `doing` completes "The GPU failed while ...".
inline void check(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) {
        return;
    }
    cudaGetLastError(); // Otherwise the next job on this thread would be blamed for it.
    if (status == cudaErrorMemoryAllocation) {
        throw DeviceOutOfMemory(
            "The GPU has too little free memory for this series.",
            "Close other programs that use it, choose a range of rows, or choose the CPU as the device.");
    }
    throw DeviceError(std::string("The GPU failed while ") + doing + ": " + cudaGetErrorString(status) + " (" +
                          cudaGetErrorName(status) + ").",
                      "Choose the CPU as the device, or start Refrain again.");
}

inline void checkLaunch(const char* doing) {
    check(cudaGetLastError(), doing);
}

} // namespace refrain::kernels::cuda
