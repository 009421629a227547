// A parallel loop on a GPU, in one launch.
#pragma once

#include "kernels/api/Range.h"
#include "kernels/cuda/Check.cuh"

namespace refrain::kernels::cuda {

template <typename Function>
__global__ void forEachKernel(Range range, const __grid_constant__ Function function) {
    const std::int64_t item = range.begin + std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (item < range.end) {
        function(item);
    }
}

template <typename Function>
void launchForEach(cudaStream_t stream, Range range, const Function& function) {
    constexpr int threadsPerBlock = 128;
    if (!range.empty()) {
        const auto blocks = static_cast<unsigned>((range.size() + threadsPerBlock - 1) / threadsPerBlock);
        forEachKernel<<<blocks, threadsPerBlock, 0, stream>>>(range, function);
        checkLaunch("preparing the series");
    }
}

} // namespace refrain::kernels::cuda
