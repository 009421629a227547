// What the screening kernel does with its hits: record each, or mark their diagonals to be followed.
//
// Both classes take each step's tests, and are told when a lap ends. Once either call returns false the tile gives up,
// at the row that settledUpTo names.
#pragma once

#include "kernels/cuda/SieveTile.cuh"

namespace refrain::kernels::cuda {

/// Takes `count` places in the queue for the whole warp, and returns the first.
__device__ __forceinline__ unsigned claimInQueue(const SieveJob& job, unsigned count) {
    // In PTX, because the compiler wraps an atomicAdd in code that would crowd the instruction cache.
    unsigned first = 0;
    if (threadIdx.x == 0) {
        asm volatile("atom.global.add.u32 %0, [%1], %2;" : "=r"(first) : "l"(&job.tally->claimed), "r"(count));
    }
    return __shfl_sync(wholeWarp, first, 0);
}

template <typename Geometry>
class HitRecorder {
    static constexpr int rowSlots = Geometry::rowSlots;
    static constexpr int columnTiles = Geometry::columnTiles;

public:
    // A burst of hits around one good match is normal, so there is some credit to start with.
    __device__ HitRecorder(const SieveJob& job, const TilePlace& tile)
        : m_job(job), m_tile(tile), m_credit(64 * job.recordsPerStep) {}

    __device__ __forceinline__ bool take(Position row, const StepTests<rowSlots, columnTiles>& tests,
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

    __device__ __forceinline__ bool endLap(Position /*row*/, int steps) {
        m_credit += steps * m_job.recordsPerStep;
        return m_credit >= 0;
    }

    [[nodiscard]] __device__ Position settledUpTo(Position row) const { return row; }

private:
    /// Kept short, since it is compiled once for each step of a lap and the loop must fit the instruction cache.
    __device__ __forceinline__ bool record(Position row, const int (&misses)[columnTiles],
                                           const float4 (&sums)[rowSlots][columnTiles]) {
        unsigned own = 0;
#pragma unroll
        for (int v = columnTiles - 1; v >= 0; --v) {
            own = __funnelshift_l(misses[v], own, 1);
        }
        own ^= (1U << columnTiles) - 1;
#pragma unroll 1
        for (unsigned tiles = unionOverWarp(own); tiles != 0; tiles &= tiles - 1) {
            const int tile = __ffs(tiles) - 1;
            const bool has = (own >> tile & 1U) != 0;
            const unsigned lanes = __ballot_sync(wholeWarp, has);
            if (m_next + __popc(lanes) > m_end) {
                m_next = claimInQueue(m_job, warpLanes);
                m_end = m_next + warpLanes;
            }
            if (m_end > m_job.queue.capacity) {
                return false;
            }
            if (has) {
                store(m_job.queue.record<rowSlots>(m_next + __popc(lanes & lanesBelow())), row, tile, sums);
            }
            m_next += __popc(lanes);
            m_credit -= __popc(lanes);
        }
        return true;
    }

    /// Past the cache, which the refining kernel needs for the series.
    __device__ __forceinline__ void store(HitRecord<rowSlots>& record, Position row, int tile,
                                          const float4 (&sums)[rowSlots][columnTiles]) const {
        const int2 cores = Geometry::cores(row, m_tile.toColumn, tile);
        __stcs(&record.place, {cores.x, cores.y, __float_as_int(m_tile.cellGap), 0});
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
#pragma unroll
            for (int u = 0; u < rowSlots && v == tile; ++u) {
                __stcs(&record.covariances[u], sums[u][v]);
            }
        }
    }

    const SieveJob& m_job;
    const TilePlace& m_tile;
    int m_credit;        ///< Records that the tile may still write.
    unsigned m_next = 0; ///< The stretch of the queue that the warp has claimed.
    unsigned m_end = 0;
};

/// Keeps a bit for each of a lane's diagonals, and lists those with a hit once in every stretch of rows.
template <typename Geometry>
class DiagonalMarker {
    static constexpr int rowSlots = Geometry::rowSlots;
    static constexpr int columnTiles = Geometry::columnTiles;

public:
    __device__ DiagonalMarker(const SieveJob& job, const TilePlace& tile)
        : m_job(job), m_tile(tile), m_stretchBegin(tile.rowBegin) {}

    __device__ __forceinline__ bool take(Position /*row*/, const StepTests<rowSlots, columnTiles>& tests,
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
            m_marks[v * bitsPerTile / 32] |= (misses ^ ((1U << bitsPerTile) - 1)) << (v * bitsPerTile % 32);
        }
        return true;
    }

    __device__ __forceinline__ bool endLap(Position row, int /*steps*/) {
        return (row < m_tile.rowEnd && row - m_stretchBegin < m_job.segmentRows) || list(row);
    }

    [[nodiscard]] __device__ Position settledUpTo(Position /*row*/) const { return m_stretchBegin; }

private:
    static constexpr int bitsPerTile = 4 * rowSlots;

    __device__ __forceinline__ bool list(Position row) {
        int own = 0;
#pragma unroll
        for (const unsigned marks : m_marks) {
            own += __popc(marks);
        }
        const int total = teamSum<warpLanes>(own);
        if (total > m_job.mostSegments) {
            return false;
        }
        if (total > 0) {
            // Every claimed place within the capacity is filled, even by a tile that then gives up.
            unsigned next = claimInQueue(m_job, total);
#pragma unroll
            for (int word = 0; word < columnTiles * bitsPerTile / 32; ++word) {
                unsigned& marks = m_marks[word];
                for (unsigned lanes; (lanes = __ballot_sync(wholeWarp, marks != 0)) != 0; next += __popc(lanes)) {
                    const unsigned at = next + __popc(lanes & lanesBelow());
                    if (marks != 0 && at < m_job.queue.capacity) {
                        m_job.segments[at] = segmentOf(32 * word + __ffs(marks) - 1, row - m_stretchBegin);
                    }
                    marks &= marks - 1;
                }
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
        const int2 cores = Geometry::cores(m_stretchBegin, m_tile.toColumn, bit / bitsPerTile);
        return {cores.x + Geometry::shape().rowOfCell(cell) - Geometry::stride + 1,
                cores.y + cell % 2 - Geometry::stride + 1, length};
    }

    const SieveJob& m_job;
    const TilePlace& m_tile;
    Position m_stretchBegin;
    unsigned m_marks[columnTiles * bitsPerTile / 32] = {};
};

template <typename Geometry, HitHandling Handling>
using HitsOf = std::conditional_t<Handling == HitHandling::Refine, HitRecorder<Geometry>, DiagonalMarker<Geometry>>;

} // namespace refrain::kernels::cuda
