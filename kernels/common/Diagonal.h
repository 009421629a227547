// The walk along one diagonal, with a running bound on its error.
//
// The state is a closeness: the covariance, or for the plain metric the negated squared distance. The kernels walk
// with an upper bound on it alone, and come here when a pair might matter. A large error therefore shows up as a hit,
// and the diagonal restarts from a direct sum only when a decision depends on it.
#pragma once

#include "kernels/common/Gate.h"

#include <limits>
#include <type_traits>

namespace refrain::kernels {

/// One step adds at most stepError * magnitude[i] * magnitude[j] to the error of a covariance, and at most stepError
/// times the sum of its terms to that of a plain score.
inline constexpr double stepError = 16 * unitRoundoff;

inline constexpr double unknownError = std::numeric_limits<double>::infinity();

/// The error allowed in each correlation of a Sum.
inline constexpr double summedCorrelationError = 1e-7;

/// What a diagonal kernel stages for one window. A pair might matter when
/// closeness * column.weight >= row.bar, or closeness * row.weight >= column.bar.
template <typename Real>
struct Terms {
    Real df;
    Real dg;
    Real weight;
    Real bar;
};

/// For a window of `side` that will meet the other side's windows `first` to `last`. In FP64 the bar is finite, since
/// the kernels test the sign of a difference.
template <typename Real>
REFRAIN_SHARED Terms<Real> termsOf(const JoinView& join, const WindowView& side, Position i, Position first,
                                   Position last) {
    constexpr double outOfReach = std::is_same_v<Real, double> ? 0x1p1000 : 0x1p126;
    const double norm = side.norm[i];
    const double asked = scoreToBeat(join, keyToBeat(join, side, i, first, last));
    double weight = side.inverseNorm[i];
    double bar = norm < 0 ? -outOfReach : (1 - asked) * norm;
    if (join.isPlain()) {
        weight = weight > 0 ? 1 : 0x1p100;
        bar = -asked;
    }
    // The bar of an extreme window also stands in for its partners', which its closeness says nothing about.
    const bool asks = norm != 0 && (asked >= 0 || norm < 0);
    return {static_cast<Real>(side.df[i]), static_cast<Real>(side.dg[i]), static_cast<Real>(weight),
            static_cast<Real>(asks ? bar : outOfReach)};
}

/// termsOf for a Sum, which has no bars. An extreme window gets a weight that no error is small enough for.
template <typename Real>
REFRAIN_SHARED Terms<Real> sumTermsOf(const WindowView& side, Position i) {
    const double weight = side.norm[i] < 0 ? (std::is_same_v<Real, double> ? 0x1p420 : 0) : side.inverseNorm[i];
    return {static_cast<Real>(side.df[i]), static_cast<Real>(side.dg[i]), static_cast<Real>(weight), 0};
}

/// Moves a closeness from (i, j) to (i + 1, j + 1). A plain one includes its own allowance for rounding.
template <Metric metric, typename Real>
REFRAIN_SHARED Real stepped(Real closeness, const Terms<Real>& row, const Terms<Real>& column) {
    if constexpr (metric == Metric::Plain) {
        return (closeness - squared(row.df - column.df)) * static_cast<Real>(1 - stepError) +
               squared(row.dg - column.dg);
    } else {
        return (closeness + row.df * column.dg) + row.dg * column.df;
    }
}

template <typename Real>
REFRAIN_SHARED bool mightMatter(double upper, const Terms<Real>& row, const Terms<Real>& column) {
    return upper * column.weight >= row.bar || upper * row.weight >= column.bar;
}

/// A stretch of one diagonal, from its first pair of windows.
struct Segment {
    Position row;
    Position column;
    int length;
};

struct Diagonal {
    double upper = 0; ///< The true closeness lies between this and upper - 2 * error.
    double error = 0;

    /// A diagonal of which nothing is known.
    static REFRAIN_SHARED Diagonal unknown(const JoinView& join) {
        return {join.isPlain() ? 0 : squared(extremeMagnitude), unknownError};
    }

    /// For a covariance or plain score summed directly at (i, j). A covariance may have overflowed if a window is
    /// extreme.
    static REFRAIN_SHARED Diagonal startingAt(const JoinView& join, Position i, Position j, double sum) {
        if (join.isPlain()) {
            return {sum * (join.sumError() - 1), sum * join.sumError()};
        }
        const double error = join.sumError() * join.rows.magnitude[i] * join.columns.magnitude[j];
        return {(join.isExtreme(i, j) ? 0 : sum) + error, error};
    }

    /// Restarts from the directGap of (i, j).
    static REFRAIN_SHARED Diagonal measuredAt(const JoinView& join, Position i, Position j, double gap) {
        if (!join.isPlain()) {
            return startingAt(join, i, j, (1 - gap) * join.rows.norm[i] * join.columns.norm[j]);
        }
        // The walk sees an extreme window's samples clipped, so its score is not the true one.
        const double score = squared(directDistance(join, i, j, gap) * join.rows.unit);
        return join.isExtreme(i, j) || std::isinf(score) ? unknown(join) : startingAt(join, i, j, score);
    }

    [[nodiscard]] REFRAIN_SHARED Verdict visit(const JoinView& join, Position i, Position j) const {
        if (!join.isComparable(i, j)) {
            return Verdict::Beaten;
        }
        const bool extreme = join.isExtreme(i, j);
        const double inverse = join.rows.inverseNorm[i] * join.columns.inverseNorm[j];
        const double least = join.isPlain() ? -upper : (extreme ? -1 : 1 - upper * inverse);
        return consider(join, i, j, least, extreme ? unknownError : error * inverse);
    }

    /// Answers an Unproven verdict.
    REFRAIN_SHARED void confirm(const JoinView& join, Position i, Position j, double gap) {
        offerMeasured(join, i, j, gap);
        *this = measuredAt(join, i, j, gap);
    }

    /// `magnitudes` is the product of the two windows'.
    template <Metric metric, typename Real>
    REFRAIN_SHARED void advance(const Terms<Real>& row, const Terms<Real>& column, double magnitudes) {
        const Terms<double> wideRow{row.df, row.dg, 0, 0};
        const Terms<double> wideColumn{column.df, column.dg, 0, 0};
        const double growth =
            stepError * (metric == Metric::Plain ? std::fabs(upper) + squared(wideRow.df - wideColumn.df) : magnitudes);
        upper = stepped<metric>(upper, wideRow, wideColumn) + (metric == Metric::Plain ? 0 : growth);
        error += growth;
    }

    /// The pair's correlation for a Sum, or NaN when it must be measured directly. The pair must be comparable.
    [[nodiscard]] REFRAIN_SHARED double correlation(const JoinView& join, Position i, Position j) const {
        const double inverse = join.rows.inverseNorm[i] * join.columns.inverseNorm[j];
        // Restarting well before the limit lets the chunks that follow take the fast path.
        const bool accurate = !join.isExtreme(i, j) && error * inverse <= summedCorrelationError / 16;
        return accurate ? (upper - error) * inverse : std::numeric_limits<double>::quiet_NaN();
    }
};

REFRAIN_SHARED void addToSums(const JoinView& join, Position i, Position j, double correlation) {
    if (correlation > join.threshold) {
        addShared(join.rows.ledger.sums[i], correlation);
        if (join.columns.ledger.sums != nullptr) {
            addShared(join.columns.ledger.sums[j], correlation);
        }
    }
}

} // namespace refrain::kernels
