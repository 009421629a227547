// The index's points as a GPU keeps them: in FP16, laid out as the operands of tensor-core products.
#pragma once

#include "kernels/cuda/Warp.cuh"
#include "kernels/index/IndexView.h"
#include "kernels/mma/Group.cuh"
#include "kernels/mma/Instructions.cuh"

#include <cuda_fp16.h>

namespace refrain::kernels::cuda {

/// A point's coordinates are divided by this, which brings it inside the unit sphere.
inline constexpr float halfUnit = 1 << 14;

/// A point's score for a query q is 1/2 + q.c - c.c / 2. The half keeps the scores that matter positive, and so in
/// the order of their bits.
inline constexpr float scoreOffset = 0.5F;

inline constexpr int tileQueries = 8;
inline constexpr int tilesInBlock = index::blockPoints / 16;

/// Two axes to a word.
struct alignas(16) HalfBox {
    __half2 centre[index::boxAxes / 2];
    __half2 halfWidth[index::boxAxes / 2];
};

struct IndexJob {
    index::IndexView index;
    uint4* operands = nullptr;   ///< For each block, tile of 16 points, step of 16 axes, and lane.
    float* starts = nullptr;     ///< Each point's score before the product. A lane's eight points are together.
    Position* columns = nullptr; ///< Each point's window, in the same order.
    HalfBox* boxes = nullptr;
    float stepError = 0; ///< The most that a step's rounding changes a score.
    index::SearchTally* tally = nullptr;
};

/// Of a word that holds two coordinates.
__device__ __forceinline__ __half2 halvesOf(unsigned word) {
    return __floats2half2_rn(static_cast<short>(word) / halfUnit, static_cast<short>(word >> 16U) / halfUnit);
}

__device__ __forceinline__ uint2 halvesOf(const index::Coordinate* four) {
    const uint2 words = *reinterpret_cast<const uint2*>(four);
    return {sameBits<unsigned>(halvesOf(words.x)), sameBits<unsigned>(halvesOf(words.y))};
}

/// Exact, in the coordinates' own unit.
__device__ __forceinline__ int squaresOf(uint2 halves) {
    int sum = 0;
    for (const unsigned word : {halves.x, halves.y}) {
        const float2 pair = __half22float2(reinterpret_cast<const __half2&>(word));
        sum += squared(static_cast<int>(pair.x * halfUnit)) + squared(static_cast<int>(pair.y * halfUnit));
    }
    return sum;
}

/// The product's operands as in mma.m16n8k16, by FP32 multiply-adds, for a GPU without that instruction.
struct FloatProduct {
    using Mma = mma::F16M16N8K16F32;

    static __device__ __forceinline__ void multiplyAdd(Mma::Sum& sum, const Mma::A& a, const Mma::B& b) {
        const int lane = threadIdx.x % warpLanes;
        const auto pairFrom = [](unsigned word, int owner) {
            const unsigned theirs = __shfl_sync(wholeWarp, word, owner);
            return __half22float2(reinterpret_cast<const __half2&>(theirs));
        };
#pragma unroll
        for (int part = 0; part < 8; ++part) {
#pragma unroll
            for (int at = 0; at < 4; ++at) {
                const float2 row = pairFrom(a.registers[part / 4 * 2 + at / 2], lane / 4 * 4 + part % 4);
                const float2 column = pairFrom(b.registers[part / 4], (lane % 4 * 2 + at % 2) * 4 + part % 4);
                sum.registers[at] = fmaf(row.x, column.x, fmaf(row.y, column.y, sum.registers[at]));
            }
        }
    }
};

/// A block in a warp's registers, or half of one with many axes. Lane l gets the scores of points l / 4 + 8r for
/// queries l % 4 * 2 and the next.
template <typename Product, int Steps>
class WarpBlock {
public:
    using Mma = mma::F16M16N8K16F32;

    static constexpr int tiles = Steps > 4 ? tilesInBlock / 2 : tilesInBlock;
    static constexpr int slicesInBlock = tilesInBlock / tiles;

    struct Scores {
        int bits[2 * tiles][2]; ///< For each r, and each of the two queries.
    };

    /// Where this lane's points of a slice begin, in the job's `starts` and `columns`.
    static __device__ __forceinline__ std::int64_t ownPointsOf(std::int64_t slice) {
        return slice / slicesInBlock * index::blockPoints + threadIdx.x % warpLanes / 4 * 8 +
               slice % slicesInBlock * 2 * tiles;
    }

    __device__ __forceinline__ WarpBlock(const IndexJob& job, std::int64_t slice) {
        const int lane = threadIdx.x % warpLanes;
#pragma unroll
        for (int at = 0; at < tiles * Steps; ++at) {
            const uint4 words = __ldg(job.operands + (slice * tiles * Steps + at) * warpLanes + lane);
            m_points[at / Steps][at % Steps] = {{words.x, words.y, words.z, words.w}};
        }
#pragma unroll
        for (int pair = 0; pair < tiles / 2; ++pair) {
            const float4 starts = __ldg(reinterpret_cast<const float4*>(job.starts + ownPointsOf(slice)) + pair);
            m_starts[2 * pair] = {{starts.x, starts.x, starts.y, starts.y}};
            m_starts[2 * pair + 1] = {{starts.z, starts.z, starts.w, starts.w}};
        }
        mma::pin(m_starts); // Otherwise the compiler makes the copies anew for each product.
    }

    /// Lane l brings axes l % 4 * 4 and the next three of each step, of query l / 4.
    __device__ __forceinline__ Scores scoresOf(const uint2 (&query)[Steps]) const {
        Scores scores;
#pragma unroll
        for (int tile = 0; tile < tiles; ++tile) {
            Mma::Sum sum = m_starts[tile];
#pragma unroll
            for (int step = 0; step < Steps; ++step) {
                Product::multiplyAdd(sum, m_points[tile][step], {{query[step].x, query[step].y}});
            }
#pragma unroll
            for (int at = 0; at < 4; ++at) {
                scores.bits[2 * tile + at / 2][at % 2] = __float_as_int(sum.registers[at]);
            }
        }
        return scores;
    }

private:
    Mma::A m_points[tiles][Steps];
    Mma::Sum m_starts[tiles];
};

} // namespace refrain::kernels::cuda
