// Products of FP32 values on FP16 tensor cores: each operand is a high and a low half, and three products are summed.
#pragma once

#include "kernels/common/Portable.h"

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
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
#else
    __trap(); // canRun keeps the sieve off these GPUs.
#endif
}

} // namespace refrain::kernels::cuda
