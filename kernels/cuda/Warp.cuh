#pragma once

#include "kernels/common/Diagonal.h"

namespace refrain::kernels::cuda {

inline constexpr int warpLanes = 32;
inline constexpr unsigned wholeWarp = 0xFFFFFFFFU;

/// A mask of the lanes below this one.
__device__ __forceinline__ unsigned lanesBelow() {
    unsigned mask;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
    return mask;
}

__device__ __forceinline__ unsigned unionOverWarp(unsigned bits) {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(wholeWarp, bits);
#else
    for (int distance = 1; distance < warpLanes; distance *= 2) {
        bits |= __shfl_xor_sync(wholeWarp, bits, distance);
    }
    return bits;
#endif
}

/// The sum over an aligned team of `Lanes` lanes, in each of them. `mask` names the lanes that take part.
template <int Lanes, typename Real>
__device__ __forceinline__ Real teamSum(Real value, unsigned mask = wholeWarp) {
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2) {
        value += __shfl_xor_sync(mask, value, distance);
    }
    return value;
}

/// A bound on a positive double in half the space: its high word, rounded up. Such words order as the doubles do.
struct Ceiling {
    int word;

    static __device__ __forceinline__ Ceiling of(double value) { return {__double2hiint(value) + 1}; }
    __device__ __forceinline__ double value() const { return __hiloint2double(word, 0); }

    /// The largest in each aligned team of `Lanes`.
    template <int Lanes>
    __device__ __forceinline__ Ceiling peak() const {
        int largest = word;
#pragma unroll
        for (int distance = 1; distance < Lanes; distance *= 2) {
            largest = max(largest, __shfl_xor_sync(wholeWarp, largest, distance));
        }
        return {largest};
    }
};

/// The whole warp computes the directGap of each lane that `wants` one, and each such lane gets its own.
__device__ __forceinline__ double directGapsByWarp(const WindowView& rows, const WindowView& columns, int window,
                                                   bool wants, Position i, Position j) {
    const int lane = threadIdx.x % warpLanes;
    double own = 0;
    for (unsigned waiting = __ballot_sync(wholeWarp, wants); waiting != 0; waiting &= waiting - 1) {
        const int owner = __ffs(waiting) - 1;
        const NormalisedWindow row(rows, __shfl_sync(wholeWarp, i, owner));
        const NormalisedWindow column(columns, __shfl_sync(wholeWarp, j, owner));
        const double gap = teamSum<warpLanes>(directGap(row, column, window, lane, warpLanes));
        own = lane == owner ? gap : own;
    }
    return own;
}

/// Visits the pair of each lane for which it `matters`, and confirms those that need it. For the whole warp to call.
__device__ __forceinline__ void settleByWarp(const JoinView& join, bool matters, Position i, Position j,
                                             Diagonal& diagonal) {
    const bool unproven = matters && diagonal.visit(join, i, j) == Verdict::Unproven;
    const double gap = directGapsByWarp(join.rows, join.columns, join.window, unproven, i, j);
    if (unproven) {
        diagonal.confirm(join, i, j, gap);
    }
}

} // namespace refrain::kernels::cuda
