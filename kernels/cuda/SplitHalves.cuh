// Products of FP32 values on FP16 tensor cores: each operand is a high and a low half, and three products are summed.
#pragma once

#include "kernels/common/Portable.h"
#include "kernels/mma/Instructions.cuh"

#include <cuda_fp16.h>

namespace refrain::kernels::cuda {

/// Two values, as a fragment register of their high halves and one of their low halves.
struct SplitPair {
    unsigned high;
    unsigned low;

    __device__ __forceinline__ SplitPair(float first, float second) {
        const __half2 rounded = __floats2half2_rn(first, second);
        const __half2 rest = __floats2half2_rn(first - __low2float(rounded), second - __high2float(rounded));
        high = reinterpret_cast<const unsigned&>(rounded);
        low = reinterpret_cast<const unsigned&>(rest);
    }
};

/// sum += a * b, for a 16 x 16 and a 16 x 8 matrix of FP16.
__device__ __forceinline__ void multiplyAdd(float4& sum, const uint4& a, unsigned b0, unsigned b1) {
    mma::F16M16N8K16F32::Sum fragment{sum.x, sum.y, sum.z, sum.w};
    mma::F16M16N8K16F32::multiplyAdd(fragment, {a.x, a.y, a.z, a.w}, {b0, b1});
    sum = {fragment.registers[0], fragment.registers[1], fragment.registers[2], fragment.registers[3]};
}

} // namespace refrain::kernels::cuda
