// The sliding-window kernel for nearest pairs. It walks `Unrolled` rows with bounds alone, and replays them a pair at
// a time along the diagonals that had a hit.
#pragma once

#include "kernels/common/Tiling.h"
#include "kernels/cuda/SlidingWindowStaging.cuh"

namespace refrain::kernels::cuda {

template <typename Real, int PerLane, int Unrolled, int Height, Metric metric>
class SlidingNearest {
public:
    static constexpr int width = PerLane * warpLanes;
    static constexpr bool checked = std::is_same_v<Real, double>;
    /// A plain score carries its allowance for rounding, but not the size of it.
    static constexpr bool tracksError = checked && metric == Metric::Normalised;

    template <int Positions>
    struct Side {
        StagedTerms<Real, PerLane, Positions> terms;
        StagedPeaks<PerLane, Positions, tracksError> peaks;
        Ceiling magnitudes[tracksError ? Positions : 1];
    };

    struct Shared {
        Side<Height> rows;
        Side<Height + width> columns;
        Real upper[PerLane][warpLanes];                      ///< Passes the diagonals to and from a replay.
        Ceiling error[tracksError ? PerLane : 1][warpLanes]; ///< Less the growth since the last replay.
    };

    __device__ SlidingNearest(const JoinView& join, const Tile& tile, Shared& shared)
        : m_join(join), m_tile(tile), m_shared(shared) {}

    __device__ __forceinline__ void run() {
        const Position firstDiagonal = m_tile.diagonalBegin + threadIdx.x * PerLane;
        const unsigned inTile = (1U << min(max(m_tile.diagonalEnd - firstDiagonal, 0), PerLane)) - 1;
        PerDiagonal upper = start(m_tile.rowBegin + firstDiagonal);
        double grown = 0;
        for (Position top = m_tile.rowBegin; top < m_tile.rowEnd; top += Height) {
            const int rows = min(m_tile.rowEnd - top, Height);
            __syncwarp();
            stage(m_shared.rows, m_join.rows, top, rows, m_tile.diagonalBegin);
            stage(m_shared.columns, m_join.columns, top + m_tile.diagonalBegin, rows + width,
                  1 - m_tile.diagonalBegin - width);
            __syncwarp();
            ColumnWindow<Real, PerLane> columns;
            columns.fill(m_shared.columns.terms, threadIdx.x);
#pragma unroll 1
            for (int block = 0; block * PerLane < rows; block += blocksPerCheck) {
                const PerDiagonal before = upper;
                double growth = 0;
                if constexpr (tracksError) {
                    growth = Unrolled * stepError * m_shared.rows.peaks.template over<blocksPerCheck>(block) *
                             m_shared.columns.peaks.template over<blocksPerCheck + 1>(block + threadIdx.x);
                    upper += growth;
                }
                const unsigned hits = walk(block, columns, upper) & inTile;
                if (!__any_sync(wholeWarp, hits != 0)) {
                    grown += growth;
                    continue;
                }
#pragma unroll
                for (int d = 0; d < PerLane; ++d) {
                    const bool replayed = (hits >> d & 1U) != 0;
                    const Real kept = replayed ? before[d] : upper[d];
                    keep(d, {kept, errorOf(d) + (replayed ? grown : grown + growth)});
                }
                replay(top, block * PerLane, hits);
                // Reloading all of this frees its registers for the replay.
#pragma unroll
                for (int d = 0; d < PerLane; ++d) {
                    upper[d] = m_shared.upper[d][threadIdx.x];
                }
                columns.fill(m_shared.columns.terms, block + blocksPerCheck + threadIdx.x);
                grown = 0;
            }
        }
    }

private:
    using PerDiagonal = Eigen::Array<Real, PerLane, 1>;

    static constexpr int blocksPerCheck = Unrolled / PerLane;

    __device__ __forceinline__ double errorOf(int d) const {
        return tracksError ? m_shared.error[d][threadIdx.x].value() : (checked ? unknownError : 0);
    }

    /// Rounding the error up is safe, and moves the estimate by a millionth of it.
    __device__ __forceinline__ void keep(int d, const Diagonal& diagonal) {
        m_shared.upper[d][threadIdx.x] = static_cast<Real>(diagonal.upper);
        if constexpr (tracksError) {
            m_shared.error[d][threadIdx.x] = Ceiling::of(diagonal.error);
        }
    }

    __device__ __forceinline__ PerDiagonal start(Position firstColumn) {
        const auto sums = sumFirstRow<metric, PerLane>(m_join, m_tile.rowBegin, firstColumn);
        PerDiagonal upper;
#pragma unroll
        for (int d = 0; d < PerLane; ++d) {
            const Diagonal diagonal = Diagonal::startingAt(m_join, m_tile.rowBegin, firstColumn + d, sums[d]);
            keep(d, diagonal);
            upper[d] = static_cast<Real>(diagonal.upper);
        }
        return upper;
    }

    /// A window at p meets the other side's `width` windows from p + `toOther`.
    template <int Positions>
    __device__ __forceinline__ void stage(Side<Positions>& side, const WindowView& view, Position first, int count,
                                          Position toOther) {
        const int rounds = (count + warpLanes - 1) / warpLanes;
#pragma unroll 2
        for (int at = threadIdx.x; at < rounds * warpLanes; at += warpLanes) {
            const Position p = first + at;
            if constexpr (tracksError) {
                const Ceiling magnitude = Ceiling::of(view.magnitude[p]);
                side.terms.set(at, termsOf<Real>(m_join, view, p, p + toOther, p + toOther + width - 1));
                side.magnitudes[at] = magnitude;
                side.peaks.set(at, magnitude);
            } else {
                side.terms.set(at, termsOf<Real>(m_join, view, p, p + toOther, p + toOther + width - 1));
            }
        }
    }

    /// Returns a bit for each diagonal with a pair that might matter.
    __device__ __forceinline__ unsigned walk(int block, ColumnWindow<Real, PerLane>& columns,
                                             PerDiagonal& upper) const {
        Eigen::Array<int, PerLane, 1> misses = Eigen::Array<int, PerLane, 1>::Constant(-1);
#pragma unroll
        for (int k = 0; k < Unrolled; ++k) {
            const Terms<Real> row = m_shared.rows.terms.get(k % PerLane, block + k / PerLane);
#pragma unroll
            for (int d = 0; d < PerLane; ++d) {
                const Terms<Real> column = columns[(k + d) % PerLane];
                misses[d] &= missOf(upper[d], row, column);
                upper[d] = stepped<metric>(upper[d], row, column);
            }
            columns.set(k % PerLane, m_shared.columns.terms.get(k % PerLane, block + k / PerLane + threadIdx.x + 1));
        }
        unsigned missed = 0;
#pragma unroll
        for (int d = PerLane - 1; d >= 0; --d) {
            missed = __funnelshift_l(misses[d], missed, 1);
        }
        return ~missed;
    }

    __device__ __forceinline__ void replay(Position top, int firstRow, unsigned hits) {
        for (; __any_sync(wholeWarp, hits != 0); hits &= hits - 1) {
            const bool active = hits != 0;
            const int d = active ? __ffs(hits) - 1 : 0;
            const int toColumn = threadIdx.x * PerLane + d;
            Diagonal diagonal{m_shared.upper[d][threadIdx.x], errorOf(d)};
#pragma unroll 1
            for (int at = firstRow; at < firstRow + Unrolled; ++at) {
                const Terms<Real> row = m_shared.rows.terms[at];
                const Terms<Real> column = m_shared.columns.terms[at + toColumn];
                const bool matters = active && mightMatter(diagonal.upper, row, column);
                if (__any_sync(wholeWarp, matters)) {
                    settleByWarp(m_join, matters, top + at, top + at + m_tile.diagonalBegin + toColumn, diagonal);
                }
                diagonal.advance<metric>(row, column,
                                         tracksError ? m_shared.rows.magnitudes[at].value() *
                                                           m_shared.columns.magnitudes[at + toColumn].value()
                                                     : 0);
            }
            if (active) {
                keep(d, diagonal);
            }
        }
    }

    const JoinView& m_join;
    Tile m_tile;
    Shared& m_shared;
};

} // namespace refrain::kernels::cuda
