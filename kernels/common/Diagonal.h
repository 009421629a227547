// The FP64 covariance along one diagonal, with a running bound on its error.
//
// The diagonal kernels walk chunks of rows with an upper bound on the covariance alone, and replay a chunk through
// these functions when one of its pairs might matter. A large error therefore shows up as a hit, and the diagonal
// restarts from a direct sum only when a decision depends on it.
#pragma once

#include "kernels/common/Neighbours.h"

namespace refrain::kernels {

/// One step adds at most stepError * magnitude[i] * magnitude[j] to the error.
inline constexpr double stepError = 16 * unitRoundoff;

inline constexpr int chunkRows = 8;

struct Diagonal {
    double covariance = 0;
    double error = squared(extremeMagnitude);

    /// For a covariance summed directly at (i, j), which may have overflowed if a window is extreme.
    static REFRAIN_SHARED Diagonal startingAt(const JoinView& join, Position i, Position j, double sum) {
        const bool extreme = join.rows.isExtreme(i) || join.columns.isExtreme(j);
        return {extreme ? 0 : sum, join.sumError() * join.rows.magnitude[i] * join.columns.magnitude[j]};
    }

    [[nodiscard]] REFRAIN_SHARED Verdict visit(const JoinView& join, Position i, Position j) const {
        if (!isComparable(join, i, j)) {
            return Verdict::Beaten;
        }
        if (join.rows.isExtreme(i) || join.columns.isExtreme(j)) {
            return consider(join, i, j, 0, 2);
        }
        const double inverse = join.rows.inverseNorm[i] * join.columns.inverseNorm[j];
        return consider(join, i, j, 1 - covariance * inverse, error * inverse);
    }

    /// Answers an Unproven verdict.
    REFRAIN_SHARED void confirm(const JoinView& join, Position i, Position j, double gap) {
        offer(join, i, j, gap);
        *this = startingAt(join, i, j, (1 - gap) / (join.rows.inverseNorm[i] * join.columns.inverseNorm[j]));
    }

    REFRAIN_SHARED void advance(const JoinView& join, Position i, Position j) {
        covariance += join.rows.df[i] * join.columns.dg[j];
        covariance += join.rows.dg[i] * join.columns.df[j];
        error += stepError * join.rows.magnitude[i] * join.columns.magnitude[j];
    }
};

/// A pair might matter to window i when covariance * inverseNorm[j] >= covarianceBar(i). The bar is always finite,
/// since the kernels test the sign of a difference.
REFRAIN_SHARED double covarianceBar(const WindowView& view, Position i, std::uint32_t settledKey) {
    constexpr double outOfReach = 0x1p1000;
    const double inverseNorm = view.inverseNorm[i];
    if (inverseNorm == 0) {
        return outOfReach;
    }
    if (view.isExtreme(i)) {
        return -outOfReach;
    }
    const double gap = askingGap(view, i, settledKey);
    return gap < 0 ? outOfReach : (1 - gap) / inverseNorm;
}

} // namespace refrain::kernels
