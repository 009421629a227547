// The sliding-window kernel for sums of correlations, which meets each pair of its tile exactly once.
// The sums gather in the `bar` of each staged window.
#pragma once

#include "kernels/common/Tiling.h"
#include "kernels/cuda/SlidingWindowStaging.cuh"

namespace refrain::kernels::cuda {

template <typename Real, int PerLane, int Height>
class SlidingSum {
public:
    static constexpr int width = PerLane * warpLanes;
    static constexpr bool checked = std::is_same_v<Real, double>;

    template <int Positions>
    struct Side {
        StagedTerms<Real, PerLane, Positions> terms;
        StagedPeaks<PerLane, Positions, checked> magnitudes;
        StagedPeaks<PerLane, Positions, checked> weights;
    };

    struct Shared {
        Side<Height> rows;
        Side<Height + width> columns;
        Real covariance[checked ? PerLane : 1][warpLanes]; ///< Passes the diagonals to and from sumWithCare.
        Ceiling error[checked ? PerLane : 1][warpLanes];   ///< Less `m_grown`.
    };

    __device__ SlidingSum(const JoinView& join, const Tile& tile, Shared& shared)
        : m_join(join), m_tile(tile), m_shared(shared),
          m_diagonals(tile.diagonalEnd - tile.diagonalBegin - static_cast<int>(threadIdx.x) * PerLane) {}

    __device__ __forceinline__ void run() {
        PerDiagonal covariance = start();
        for (Position top = m_tile.rowBegin; top < m_tile.rowEnd; top += Height) {
            const int rows = min(m_tile.rowEnd - top, Height);
            stage(m_shared.rows, m_join.rows, top, rows, m_tile.rowEnd);
            stage(m_shared.columns, m_join.columns, top + m_tile.diagonalBegin, rows + width, m_join.columns.count);
            __syncwarp();
#pragma unroll 1
            for (int block = 0; block * PerLane < rows; ++block) {
                if (admit(block)) {
                    sum(block, covariance);
                } else if constexpr (checked) {
                    sumWithCare(top, block * PerLane, covariance);
                }
            }
            __syncwarp();
            flush(m_shared.rows, m_join.rows, top, rows);
            flush(m_shared.columns, m_join.columns, top + m_tile.diagonalBegin, rows + width);
        }
    }

private:
    using PerDiagonal = Eigen::Array<Real, PerLane, 1>;

    __device__ __forceinline__ PerDiagonal start() {
        const Position firstColumn = m_tile.rowBegin + m_tile.diagonalBegin + threadIdx.x * PerLane;
        const auto sums = sumFirstRow<Metric::Normalised, PerLane>(m_join, m_tile.rowBegin, firstColumn);
        PerDiagonal covariance;
#pragma unroll
        for (int d = 0; d < PerLane; ++d) {
            covariance[d] = keep(d, Diagonal::startingAt(m_join, m_tile.rowBegin, firstColumn + d, sums[d]));
        }
        return covariance;
    }

    /// Returns the covariance. Outside the tile it is NaN, which exceeds no threshold.
    __device__ __forceinline__ Real keep(int d, const Diagonal& diagonal) {
        if constexpr (checked) {
            m_shared.error[d][threadIdx.x] = Ceiling::of(diagonal.error);
            m_worstError = d < m_diagonals ? larger(m_worstError, diagonal.error) : m_worstError;
        }
        return d < m_diagonals ? static_cast<Real>(diagonal.upper - diagonal.error)
                               : std::numeric_limits<Real>::quiet_NaN();
    }

    template <int Positions>
    __device__ __forceinline__ void stage(Side<Positions>& side, const WindowView& view, Position first, int count,
                                          Position end) {
        const int rounds = (count + warpLanes - 1) / warpLanes;
#pragma unroll 2
        for (int at = threadIdx.x; at < rounds * warpLanes; at += warpLanes) {
            Terms<Real> terms = sumTermsOf<Real>(view, first + at);
            terms.weight = first + at < end ? terms.weight : 0;
            side.terms.set(at, terms);
            if constexpr (checked) {
                side.magnitudes.set(at, Ceiling::of(view.magnitude[first + at]));
                side.weights.set(at, Ceiling::of(terms.weight));
            }
        }
    }

    template <int Positions>
    __device__ __forceinline__ void flush(Side<Positions>& side, const WindowView& view, Position first, int count) {
        for (int at = threadIdx.x; at < count && view.ledger.sums != nullptr; at += warpLanes) {
            const Real gathered = side.terms.bar(at % PerLane, at / PerLane);
            if (gathered != 0) {
                addShared(view.ledger.sums[first + at], gathered);
            }
        }
    }

    /// Whether every correlation of the warp's next block will be accurate enough. If so, its errors are counted.
    __device__ __forceinline__ bool admit(int block) {
        if constexpr (checked) {
            const int column = block + threadIdx.x;
            const double grown = m_grown + PerLane * stepError * m_shared.rows.magnitudes.template over<1>(block) *
                                               m_shared.columns.magnitudes.template over<2>(column);
            const double weights =
                m_shared.rows.weights.template over<1>(block) * m_shared.columns.weights.template over<2>(column);
            if (!__all_sync(wholeWarp,
                            m_diagonals <= 0 || (m_worstError + grown) * weights <= summedCorrelationError)) {
                return false;
            }
            m_grown = grown;
        }
        return true;
    }

    __device__ __forceinline__ void sum(int block, PerDiagonal& covariance) {
        const auto threshold = static_cast<Real>(m_join.threshold);
        const int own = block + threadIdx.x;
        ColumnWindow<Real, PerLane> columns;
        columns.fill(m_shared.columns.terms, own);
        PerDiagonal rowSums;
        Eigen::Array<Real, 2 * PerLane, 1> columnSums = Eigen::Array<Real, 2 * PerLane, 1>::Zero();
#pragma unroll
        for (int k = 0; k < PerLane; ++k) {
            const Terms<Real> row = m_shared.rows.terms.get(k, block);
            rowSums[k] = 0;
#pragma unroll
            for (int d = 0; d < PerLane; ++d) {
                const Terms<Real> column = columns[(k + d) % PerLane];
                const Real correlation = covariance[d] * (row.weight * column.weight);
                if (correlation > threshold) {
                    rowSums[k] += correlation;
                    columnSums[k + d] += correlation;
                }
                covariance[d] = stepped<Metric::Normalised>(covariance[d], row, column);
            }
            columns.set(k, m_shared.columns.terms.get(k, own + 1));
        }
        __syncwarp();
#pragma unroll
        for (int half = 0; half < 2; ++half) {
#pragma unroll
            for (int slot = 0; slot < PerLane; ++slot) {
                m_shared.columns.terms.bar(slot, own + half) += columnSums[half * PerLane + slot];
            }
            __syncwarp();
        }
        const Real rowSum = sumAcrossLanes(rowSums);
        if (threadIdx.x < PerLane) {
            m_shared.rows.terms.bar(threadIdx.x, block) = rowSum;
        }
    }

    /// Lane k gets the warp's total of sums[k % PerLane]. Each exchange halves the sums that a lane carries.
    static __device__ __forceinline__ Real sumAcrossLanes(PerDiagonal sums) {
#pragma unroll
        for (int half = PerLane / 2; half > 0; half /= 2) {
            const bool keepsUpper = (threadIdx.x & half) != 0;
#pragma unroll
            for (int k = 0; k < half; ++k) {
                const Real low = sums[k];
                const Real high = sums[k + half];
                sums[k] = (keepsUpper ? high : low) + __shfl_xor_sync(wholeWarp, keepsUpper ? low : high, half);
            }
        }
#pragma unroll
        for (int distance = PerLane; distance < warpLanes; distance *= 2) {
            sums[0] += __shfl_xor_sync(wholeWarp, sums[0], distance);
        }
        return sums[0];
    }

    __device__ __forceinline__ void sumWithCare(Position top, int firstRow, PerDiagonal& covariance) {
#pragma unroll
        for (int d = 0; d < PerLane; ++d) {
            m_shared.covariance[d][threadIdx.x] = covariance[d];
        }
        m_worstError = 0;
#pragma unroll 1
        for (int d = 0; d < PerLane; ++d) {
            const int toColumn = threadIdx.x * PerLane + d;
            const double error = m_shared.error[d][threadIdx.x].value() + m_grown;
            Diagonal diagonal{m_shared.covariance[d][threadIdx.x] + error, error};
#pragma unroll 1
            for (int at = firstRow; at < firstRow + PerLane; ++at) {
                const Position i = top + at;
                const Position j = i + m_tile.diagonalBegin + toColumn;
                const bool counts = d < m_diagonals && i < m_tile.rowEnd && m_join.isComparable(i, j);
                const double estimate = counts ? diagonal.correlation(m_join, i, j) : 0;
                const double gap = directGapsByWarp(m_join.rows, m_join.columns, m_join.window, isnan(estimate), i, j);
                if (isnan(estimate)) {
                    diagonal = Diagonal::measuredAt(m_join, i, j, gap);
                }
                if (counts) {
                    addToSums(m_join, i, j, isnan(estimate) ? 1 - gap : estimate);
                }
                diagonal.advance<Metric::Normalised>(m_shared.rows.terms[at], m_shared.columns.terms[at + toColumn],
                                                     m_join.rows.magnitude[i] * m_join.columns.magnitude[j]);
            }
            m_shared.covariance[d][threadIdx.x] = keep(d, diagonal);
        }
        m_grown = 0;
#pragma unroll
        for (int d = 0; d < PerLane; ++d) {
            covariance[d] = m_shared.covariance[d][threadIdx.x];
        }
    }

    const JoinView& m_join;
    Tile m_tile;
    Shared& m_shared;
    int m_diagonals; ///< This lane's diagonals that are in the tile, if fewer than all.
    double m_worstError = 0;
    double m_grown = 0;
};

} // namespace refrain::kernels::cuda
