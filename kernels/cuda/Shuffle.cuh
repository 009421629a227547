// The covariance-shuffle family. A block takes a tile, and no column passes through shared memory.
//
// The block's threads form a ring, and each holds `PerLane` adjacent columns in registers. A diagonal moves one column
// a row: within a thread by renaming registers, to the next lane by a shuffle, and to the next warp through a small
// double buffer. Once the tile's first diagonal has passed a thread, that thread takes the columns a whole ring on.
#pragma once

#include "kernels/cuda/Check.cuh"
#include "kernels/cuda/FirstRow.cuh"
#include "kernels/cuda/GpuVariant.h"
#include "kernels/cuda/Warp.cuh"

#include <cuda/barrier>

namespace refrain::kernels::cuda {

inline constexpr int mostShuffleWarps = 8;

/// Declared as the largest block, which fixes the register budget for every block size.
inline constexpr int residentShuffleWarps = 12;

/// Out of line, since every unrolled pair would otherwise carry a copy. Returns the lane's new upper bound.
static __device__ __noinline__ double settlePair(const JoinView& join, bool matters, Position i, Position j,
                                                 Diagonal diagonal) {
    settleByWarp(join, matters, i, j, diagonal);
    return diagonal.upper;
}

template <typename Real, int PerLane, Metric metric>
class ShuffleWalk {
public:
    using Barrier = ::cuda::barrier<::cuda::thread_scope_block>;

    static constexpr bool checked = std::is_same_v<Real, double>;
    /// Only the bound travels with a diagonal, so every pair that might matter is measured directly.
    static constexpr bool addsError = checked && metric == Metric::Normalised;

    struct Window {
        Terms<Real> terms;
        Real magnitude;
    };

    struct Shared {
        Window rows[mostShuffleWarps][warpLanes];
        Real handOff[2][mostShuffleWarps];
    };

    __device__ ShuffleWalk(const JoinView& join, const Tile& tile, Shared& shared, Barrier& barrier)
        : m_join(join), m_tile(tile), m_shared(shared), m_barrier(barrier), m_ring(blockDim.y * warpLanes * PerLane),
          m_column(tile.rowBegin + tile.diagonalBegin + (threadIdx.y * warpLanes + threadIdx.x) * PerLane) {}

    __device__ __forceinline__ void run() {
        start();
        for (Position top = m_tile.rowBegin; top < m_tile.rowEnd; top += warpLanes) {
            const Position i = top + threadIdx.x;
            __syncwarp();
            m_shared.rows[threadIdx.y][threadIdx.x] = windowAt(m_join.rows, i, i + m_tile.diagonalBegin);
            __syncwarp();
#pragma unroll 1
            for (int at = 0; at < warpLanes && top + at < m_tile.rowEnd; at += PerLane) {
                turnOver(top + at + m_tile.diagonalBegin);
#pragma unroll
                for (int k = 0; k < PerLane; ++k) {
                    step(k, top + at + k, m_shared.rows[threadIdx.y][at + k]);
                }
            }
        }
    }

private:
    /// The window at p, which meets the other side's windows from `firstOther`.
    __device__ __forceinline__ Window windowAt(const WindowView& view, Position p, Position firstOther) const {
        // A ring ahead may lie beyond the padding, and every window out there is masked alike.
        p = min(p, view.count + warpLanes);
        return {termsOf<Real>(m_join, view, p, firstOther, firstOther + m_ring),
                static_cast<Real>(addsError ? view.magnitude[p] : 0)};
    }

    __device__ __forceinline__ void load(Window (&columns)[PerLane], Position first) const {
#pragma unroll
        for (int slot = 0; slot < PerLane; ++slot) {
            columns[slot] = windowAt(m_join.columns, first + slot, first + slot - m_tile.diagonalBegin - m_ring);
        }
    }

    __device__ __forceinline__ void start() {
        const auto sums = sumFirstRow<metric, PerLane>(m_join, m_tile.rowBegin, m_column);
#pragma unroll
        for (int d = 0; d < PerLane; ++d) {
            // The diagonals outside the tile, such as those that cross the seam of the ring, stay far below any bar.
            const bool inTile = m_column + d - m_tile.rowBegin < m_tile.diagonalEnd;
            const double upper = Diagonal::startingAt(m_join, m_tile.rowBegin, m_column + d, sums[d]).upper;
            m_upper[d] = static_cast<Real>(inTile ? upper : (checked ? -0x1p920 : -0x1p120));
        }
        load(m_columns, m_column);
    }

    /// `firstColumn` is where the tile's first diagonal is now.
    __device__ __forceinline__ void turnOver(Position firstColumn) {
        const bool passed = m_column + PerLane == firstColumn;
        if (__any_sync(wholeWarp, passed && threadIdx.x == 0)) {
            // The whole warp loads at once, and its lanes then turn over one after another.
            load(m_nextColumns, m_column + m_ring);
        }
        if (passed) {
            m_column += m_ring;
#pragma unroll
            for (int slot = 0; slot < PerLane; ++slot) {
                m_columns[slot] = m_nextColumns[slot];
            }
        }
    }

    /// In row k of a turn, the diagonal on column `slot` is in register slot - k, modulo their number.
    __device__ __forceinline__ void step(int k, Position i, const Window& row) {
        const auto upperAt = [&](int slot) -> Real& { return m_upper[(slot + PerLane - k) % PerLane]; };
        int misses = -1;
#pragma unroll
        for (int slot = 0; slot < PerLane; ++slot) {
            misses &= missOf(upperAt(slot), row.terms, m_columns[slot].terms);
        }
        if (__any_sync(wholeWarp, misses >= 0)) {
#pragma unroll
            for (int slot = 0; slot < PerLane; ++slot) {
                const Position j = m_column + slot;
                const bool matters = missOf(upperAt(slot), row.terms, m_columns[slot].terms) >= 0 &&
                                     j - i >= m_tile.diagonalBegin && j - i < m_tile.diagonalEnd;
                if (__any_sync(wholeWarp, matters)) {
                    upperAt(slot) = static_cast<Real>(
                        settlePair(m_join, matters, i, j, {upperAt(slot), checked ? unknownError : 0}));
                }
            }
        }
        const Real rowError = static_cast<Real>(stepError) * row.magnitude;
        const auto advance = [&](int slot) {
            upperAt(slot) = stepped<metric>(upperAt(slot), row.terms, m_columns[slot].terms);
            if constexpr (addsError) {
                upperAt(slot) += rowError * m_columns[slot].magnitude;
            }
        };
        // The diagonal that leaves goes first, and the others are walked while it crosses to the next warp.
        advance(PerLane - 1);
        Real& moving = upperAt(PerLane - 1);
        if (threadIdx.x == warpLanes - 1) {
            m_shared.handOff[k % 2][threadIdx.y + 1 == blockDim.y ? 0 : threadIdx.y + 1] = moving;
        }
        Barrier::arrival_token arrival = m_barrier.arrive();
#pragma unroll
        for (int slot = 0; slot < PerLane - 1; ++slot) {
            advance(slot);
        }
        moving = __shfl_up_sync(wholeWarp, moving, 1);
        m_barrier.wait(std::move(arrival));
        if (threadIdx.x == 0) {
            moving = m_shared.handOff[k % 2][threadIdx.y];
        }
    }

    const JoinView& m_join;
    Tile m_tile;
    Shared& m_shared;
    Barrier& m_barrier;
    int m_ring; ///< Columns that the block holds.
    Position m_column;
    Real m_upper[PerLane];
    Window m_columns[PerLane];
    Window m_nextColumns[PerLane] = {};
};

template <typename Walk>
__global__ __launch_bounds__(residentShuffleWarps* warpLanes,
                             1) void shuffleKernel(const __grid_constant__ JoinView join, const Tile* tiles) {
    __shared__ typename Walk::Shared shared;
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ typename Walk::Barrier barrier;
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        init(&barrier, blockDim.x * blockDim.y);
    }
    __syncthreads();
    Walk(join, tiles[blockIdx.x], shared, barrier).run();
}

template <typename Real, int PerLane>
class Shuffle {
    static_assert(PerLane % 2 == 0 && warpLanes % PerLane == 0, "A turn must use both hand-off buffers equally.");
    static_assert(mostShuffleWarps * warpLanes * PerLane <= 2048, "The ring must fit the padding of the series.");

public:
    static GpuVariant describe(const char* id) {
        return {.variant = {.id = id,
                            .family = Family::Shuffle,
                            .device = DeviceKind::Gpu,
                            .exact = std::is_same_v<Real, double>,
                            .perLane = PerLane,
                            .blockSizes = {64, 32, 128, 256}},
                .tilesPerMultiprocessor = residentShuffleWarps / 2,
                .walkWidth = [](int threadsPerBlock) { return (threadsPerBlock - 1) * PerLane; },
                .walk = &walk};
    }

private:
    static void walk(const JoinView& join, const Tile* tiles, int count, const Launch& launch) {
        const auto kernel = join.isPlain() ? shuffleKernel<ShuffleWalk<Real, PerLane, Metric::Plain>>
                                           : shuffleKernel<ShuffleWalk<Real, PerLane, Metric::Normalised>>;
        kernel<<<count, dim3(warpLanes, launch.threadsPerBlock / warpLanes), 0, launch.stream>>>(join, tiles);
        checkLaunch("starting the shuffle kernel");
    }
};

} // namespace refrain::kernels::cuda
