// What the scan's kernels share. docs/developing/scan.md has the method.
//
// An accumulator holds a pair's covariance, plus its error bound, less its threshold, so a hit is a clear sign bit. One
// product of depth 16 moves it to the next pair of its diagonal:
//
//     depth   0, 1          2, 3          4, 5          6, 7            8 + 2k, 9 + 2k
//     row     df, dg high   df, dg high   df, dg low    bound, last     least(k), last
//     column  dg, df high   dg, df low    dg, df high   bound, -last    -share(k), last
//
// "Last" is the same value of the window before. With a window's bar being the correlation that it asks for, least(k)
// is its norm times the lesser of its bar and knot k, and share(k) its norm times the weight of knot k in its bar.
#pragma once

#include "kernels/common/Diagonal.h"
#include "kernels/common/Screen.h"
#include "kernels/cuda/SieveLayout.cuh"
#include "kernels/cuda/SplitHalves.cuh"
#include "kernels/cuda/Warp.cuh"
#include "kernels/index/ScanPlan.h"

namespace refrain::kernels::cuda {

inline constexpr int scanThreads = mma::groupWarps * warpLanes;
inline constexpr int scanDepth = 16;
inline constexpr int scanKnots = 4;

/// A hit has this much of its diagonal followed. A run is a whole number of such segments.
inline constexpr int scanSegmentRows = 32;

/// The bar of a window that asks for nothing: out of reach of the rounding.
inline constexpr float highestBar = 1.02F;

/// A window that is not Ordinary is given a norm of so many bounds, which keeps it from hitting.
inline constexpr float boundsInMask = 8;

/// The least bound, in the unit of the operands. It covers FP16 underflow.
inline constexpr float leastBound = 0x1p-7F;

/// A window in the unit of the operands. The error at a pair is at most the product of its two bounds.
struct alignas(8) ScaledWindow {
    float size; ///< Its norm, or its mask.
    float bound;
};

__device__ __forceinline__ bool isOrdinary(const WindowView& side, Position p) {
    return side.kinds[p] == WindowKind::Ordinary;
}

/// At least the norm of a window's samples, of which the missing ones have been filled in.
__device__ __forceinline__ double extentOf(const WindowView& side, Position p) {
    return side.kinds[p] == WindowKind::Missing ? 2 * side.magnitude[p] : side.norm[p];
}

__device__ __forceinline__ float barOf(const JoinView& join, const WindowView& side, Position p) {
    const auto gap = static_cast<float>(isOrdinary(side, p) ? askingGap(join, side, p) : notAsking);
    return fminf(fmaxf(1 - gap - screenSlack, -highestBar), highestBar);
}

/// The power of two that brings `peak` under 2^14. Step terms are then under 2^15, and fit FP16.
__device__ __forceinline__ double gainFor(double peak) {
    return std::ldexp(1.0, 13 - std::ilogb(peak + 0x1p-500));
}

/// A bar that stays a lower bound when what it is multiplied with is rounded down.
__device__ __forceinline__ float guarded(float bar) {
    return bar < 0 ? bar * (1 + 0x1p-8F) : bar;
}

__device__ __forceinline__ unsigned wordOf(__half low, __half high) {
    return sameBits<unsigned>(__halves2half2(low, high));
}

/// In each turn a block meets another sheaf. Its sheaves of consecutive turns are scattered over the series.
struct ScanTurns {
    int sheaves = 1;
    int step = 1; ///< Has no factor in common with `sheaves`.

    [[nodiscard]] __device__ int sheafOf(int block, int turn) const {
        constexpr int blocksTogether = 8; // They find one another's operands in the cache.
        return static_cast<int>((std::int64_t{turn} * step + block / blocksTogether) % sheaves);
    }
};

struct ScanJob {
    JoinView join;
    double* columnSizes = nullptr;  ///< As in ScaledWindow, but in the series' unit.
    double* columnErrors = nullptr; ///< The squared bounds, likewise.
    int runLength = 0;
    int startSteps = 0;   ///< The direct product that starts a run takes `scanDepth` samples in each.
    float startError = 0; ///< Of that product, beside the norms of its operands.
    float stepError = 0;  ///< Of a step, beside the norms of its pair and of its terms.
    ScanTurns turns;
    int blockCount = 0;
    const index::ScanRun* runs = nullptr; ///< Whole sheaves.
    const Position* blocks = nullptr;
    const Range* skipped = nullptr;
    double* runGains = nullptr;
    ScaledWindow* runRows = nullptr; ///< `runLength` for each run.
    /// For each sheaf: the high and low halves of each step of the start, then each row. Each has a word for a thread.
    uint4* rowOperands = nullptr;
    Segment* segments = nullptr;
    unsigned capacity = 0;
    SieveTally* tally = nullptr;

    [[nodiscard]] REFRAIN_SHARED int operandsInSheaf() const { return 2 * startSteps + runLength; }

    /// A thread has this run of its sheaf, and the eighth after it.
    static __device__ __forceinline__ int upperRunOf(int thread) {
        return thread / warpLanes * 16 + thread % warpLanes / 4;
    }
};

} // namespace refrain::kernels::cuda
