// What the screening kernel does with its hits: record each, or mark their diagonals to be followed.
//
// Both classes take each step's tests, and are told when a lap ends. Once either call returns false the tile gives up,
// at the row that settledUpTo names.
#pragma once

#include "kernels/cuda/SieveLayout.cuh"
#include "kernels/cuda/Warp.cuh"

namespace refrain::kernels::cuda {

// A lane's place in a tensor-core fragment.
__device__ __forceinline__ int quad() {
    return threadIdx.x / 4;
}
__device__ __forceinline__ int pairInQuad() {
    return 2 * (threadIdx.x % 4);
}

template <int Stride, int rowSlots>
struct LanePlace {
    static constexpr int streamsApart = 16 * rowSlots * Stride;

    static __device__ __forceinline__ int columnTileOffset(int v) {
        return v / (Stride / 8) * streamsApart + v % (Stride / 8) * 8;
    }

    /// The cores of a lane's first accumulator in column tile v, when the warp is at `row`.
    static __device__ __forceinline__ int2 cores(Position row, Position columnOffset, int v) {
        return {row + quad() * rowSlots * Stride, row + columnOffset + columnTileOffset(v) + pairInQuad()};
    }
};

/// Negative for each accumulator that is no hit.
template <int rowSlots>
struct StepTests {
    int4 signs[columnTiles][rowSlots];
};

/// Takes `count` places in the queue for the whole warp, and returns the first.
__device__ __forceinline__ unsigned claimInQueue(const SieveJob& job, unsigned count) {
    // In PTX, because the compiler wraps an atomicAdd in code that would crowd the instruction cache.
    unsigned first = 0;
    if (threadIdx.x == 0) {
        asm volatile("atom.global.add.u32 %0, [%1], %2;" : "=r"(first) : "l"(&job.tally->claimed), "r"(count));
    }
    return __shfl_sync(wholeWarp, first, 0);
}

template <int Stride, int rowSlots>
class HitRecorder {
public:
    // A burst of hits around one good match is normal, so there is some credit to start with.
    __device__ HitRecorder(const SieveJob& job, Position /*firstRow*/, Position columnOffset)
        : m_job(job), m_columnOffset(columnOffset), m_credit(64 * job.recordsPerStep) {}

    __device__ __forceinline__ bool take(Position row, const StepTests<rowSlots>& tests,
                                         const float4 (&sums)[rowSlots][columnTiles]) {
        int misses[columnTiles];
        int allMisses = -1;
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
            misses[v] = -1;
#pragma unroll
            for (const int4& signs : tests.signs[v]) {
                misses[v] &= signs.x & signs.y & signs.z & signs.w;
            }
            allMisses &= misses[v];
        }
        return __all_sync(wholeWarp, allMisses < 0) || record(row, misses, sums);
    }

    __device__ __forceinline__ bool endLap(Position /*row*/, Position /*rowEnd*/) {
        m_credit += rowSlots * m_job.recordsPerStep;
        return m_credit >= 0;
    }

    [[nodiscard]] __device__ Position settledUpTo(Position row) const { return row; }

private:
    /// Kept short, since it is compiled once for each step of a lap and the loop must fit the instruction cache.
    __device__ __forceinline__ bool record(Position row, const int (&misses)[columnTiles],
                                           const float4 (&sums)[rowSlots][columnTiles]) {
        unsigned lanes[columnTiles];
        int total = 0;
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
            lanes[v] = __ballot_sync(wholeWarp, misses[v] >= 0);
            total += __popc(lanes[v]);
        }
        if (m_next + total > m_end) {
            const unsigned size = (total + warpLanes - 1) / warpLanes * warpLanes;
            m_next = claimInQueue(m_job, size);
            m_end = m_next + size;
        }
        if (m_end > m_job.queue.capacity) {
            return false;
        }
        m_credit -= total;
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
            auto* slot = &m_job.queue.record<rowSlots>(m_next + __popc(lanes[v] & lanesBelow()));
            if (misses[v] >= 0) {
                slot->cores = LanePlace<Stride, rowSlots>::cores(row, m_columnOffset, v);
#pragma unroll
                for (int u = 0; u < rowSlots; ++u) {
                    slot->covariances[u] = sums[u][v];
                }
            }
            m_next += __popc(lanes[v]);
        }
        return true;
    }

    const SieveJob& m_job;
    Position m_columnOffset;
    int m_credit;        ///< Records that the tile may still write.
    unsigned m_next = 0; ///< The stretch of the queue that the warp has claimed.
    unsigned m_end = 0;
};

/// Keeps a bit for each of a lane's diagonals, and lists those with a hit once in every stretch of rows.
template <int Stride, int rowSlots>
class DiagonalMarker {
public:
    __device__ DiagonalMarker(const SieveJob& job, Position firstRow, Position columnOffset)
        : m_job(job), m_columnOffset(columnOffset), m_stretchBegin(firstRow) {}

    __device__ __forceinline__ bool take(Position /*row*/, const StepTests<rowSlots>& tests,
                                         const float4 (& /*sums*/)[rowSlots][columnTiles]) {
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
            unsigned misses = 0;
#pragma unroll
            for (int u = rowSlots - 1; u >= 0; --u) {
                const int4& signs = tests.signs[v][u];
                for (const int sign : {signs.w, signs.z, signs.y, signs.x}) {
                    misses = __funnelshift_l(sign, misses, 1);
                }
            }
            m_marks[v / 2] |= (misses ^ ((1U << bitsPerTile) - 1)) << (v % 2 * bitsPerTile);
        }
        return true;
    }

    __device__ __forceinline__ bool endLap(Position row, Position rowEnd) {
        return (row < rowEnd && row - m_stretchBegin < m_job.segmentRows) || list(row);
    }

    [[nodiscard]] __device__ Position settledUpTo(Position /*row*/) const { return m_stretchBegin; }

private:
    static constexpr int bitsPerTile = 4 * rowSlots;

    __device__ __forceinline__ bool list(Position row) {
        std::uint64_t marks = m_marks[0] | std::uint64_t{m_marks[1]} << 2 * bitsPerTile;
        m_marks[0] = m_marks[1] = 0;
        const int total = teamSum<warpLanes>(__popcll(marks));
        if (total > m_job.mostSegments) {
            return false;
        }
        if (total > 0) {
            // Every claimed place within the capacity is filled, even by a tile that then gives up.
            unsigned next = claimInQueue(m_job, total);
            for (unsigned lanes; (lanes = __ballot_sync(wholeWarp, marks != 0)) != 0; next += __popc(lanes)) {
                const unsigned at = next + __popc(lanes & lanesBelow());
                if (marks != 0 && at < m_job.queue.capacity) {
                    m_job.segments[at] = segmentOf(__ffsll(static_cast<long long>(marks)) - 1, row - m_stretchBegin);
                }
                marks &= marks - 1;
            }
            if (next > m_job.queue.capacity) {
                return false;
            }
            if (threadIdx.x == 0) {
                atomicAdd(&m_job.tally->followedPairs, static_cast<unsigned long long>(total) * (row - m_stretchBegin));
            }
        }
        m_stretchBegin = row;
        return true;
    }

    [[nodiscard]] __device__ Segment segmentOf(int bit, int length) const {
        const int cell = bit % bitsPerTile;
        const int2 cores = LanePlace<Stride, rowSlots>::cores(m_stretchBegin, m_columnOffset, bit / bitsPerTile);
        return {cores.x + SieveShape{Stride, rowSlots}.rowOfCell(cell) - Stride + 1, cores.y + cell % 2 - Stride + 1,
                length};
    }

    const SieveJob& m_job;
    Position m_columnOffset;
    Position m_stretchBegin;
    unsigned m_marks[columnTiles / 2] = {};
};

} // namespace refrain::kernels::cuda
