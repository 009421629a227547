// The direct sums that start a lane's diagonals.
#pragma once

#include "kernels/common/Diagonal.h"

#include <Eigen/Core>

namespace refrain::kernels::cuda {

/// The covariances, or plain scores, of row i with `Count` columns from `firstColumn`.
template <Metric metric, int Count>
__device__ __forceinline__ Eigen::Array<double, Count, 1> sumFirstRow(const JoinView& join, Position i,
                                                                      Position firstColumn) {
    using Sums = Eigen::Array<double, Count, 1>;
    constexpr bool plain = metric == Metric::Plain;
    const double* row = (plain ? join.rows.dg : join.rows.values) + i;
    const double* column = (plain ? join.columns.dg : join.columns.values) + firstColumn;
    const double columnUnit = plain ? 1 : join.columns.unit;
    const double rowOrigin = row[0] * join.rows.unit;
    const double rowMean = plain ? 0 : join.rows.mean[i];
    Sums sums = Sums::Zero();
    Sums samples;
#pragma unroll
    for (int d = 0; d < Count; ++d) {
        samples[d] = column[d] * columnUnit;
    }
    const Sums origin = samples;
#pragma unroll 1
    for (int t = 0; t < join.window; t += Count) {
#pragma unroll
        for (int k = 0; k < Count; ++k) {
            // A row's centred samples sum to 0, so the columns need no centring.
            const double sample =
                plain ? __ldg(row + t + k) : (__ldg(row + t + k) * join.rows.unit - rowOrigin) - rowMean;
#pragma unroll
            for (int d = 0; d < Count; ++d) {
                const double other = samples[(k + d) % Count];
                if (t + k < join.window) {
                    sums[d] += plain ? squared(sample - other) : sample * (other - origin[d]);
                }
            }
            samples[k] = __ldg(column + t + k + Count) * columnUnit;
        }
    }
    return sums;
}

/// Negative when the pair cannot matter: the sign bits of both of mightMatter's tests.
template <typename Real>
__device__ __forceinline__ int missOf(Real upper, const Terms<Real>& row, const Terms<Real>& column) {
    const Real forRow = fma(upper, column.weight, -row.bar);
    const Real forColumn = fma(upper, row.weight, -column.bar);
    if constexpr (std::is_same_v<Real, double>) {
        return __double2hiint(forRow) & __double2hiint(forColumn);
    } else {
        return __float_as_int(forRow) & __float_as_int(forColumn);
    }
}

} // namespace refrain::kernels::cuda
