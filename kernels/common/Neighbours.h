// The best neighbour of each window so far, and the one gate through which a pair may replace it.
//
// A key holds a fixed-point distance above the neighbour's index, so an atomic minimum merges results.
#pragma once

#include "kernels/common/Windows.h"

namespace refrain::kernels {

inline constexpr std::uint64_t emptyKey = ~std::uint64_t{0};

/// The fixed-point value of the largest distance, 2 * sqrt(window).
inline constexpr double keyRange = 4294967294.0;

/// A distance enters a key only when it is proven to be this accurate.
inline constexpr double provenDistanceError = 5e-7;

/// A window with a neighbour this near stops asking for a nearer one.
inline constexpr double settledDistance = 5e-6;

/// Below every gap, by enough that no screening error can reach it.
inline constexpr double notAsking = -4;

inline constexpr double unitRoundoff = 0x1p-53;

struct JoinView {
    WindowView rows;
    WindowView columns;
    int window = 0;
    int exclusion = -1;           ///< Pairs with |i - j| at most this are not neighbours.
    std::uint32_t settledKey = 0; ///< settledDistance in fixed point.

    /// Bounds the relative error of a covariance or gap that was summed over one window.
    [[nodiscard]] REFRAIN_SHARED double sumError() const { return 6 * unitRoundoff * (window + 8); }

    [[nodiscard]] REFRAIN_SHARED JoinView transposed() const { return {columns, rows, window, exclusion, settledKey}; }
};

REFRAIN_SHARED double gapOfKey(std::uint64_t key) {
    return 2 * squared(static_cast<std::uint32_t>(key >> 32U) * (1 / keyRange));
}

/// The gap that a pair must beat to matter to an Ordinary window. It is two fixed-point steps under the best so far,
/// or every exact tie would be looked at again.
REFRAIN_SHARED double askingGap(const WindowView& view, Position i, std::uint32_t settledKey) {
    if (view.best == nullptr) {
        return notAsking;
    }
    const std::uint64_t key = loadShared(view.best[i]);
    if (key == emptyKey) {
        return 2.5;
    }
    return (key >> 32U) <= settledKey ? notAsking : gapOfKey(key - (std::uint64_t{2} << 32U));
}

REFRAIN_SHARED bool isComparable(const JoinView& join, Position i, Position j) {
    return join.rows.inverseNorm[i] > 0 && join.columns.inverseNorm[j] > 0 && larger(i - j, j - i) > join.exclusion;
}

/// Only for a comparable pair whose gap is proven.
REFRAIN_SHARED void offer(const JoinView& join, Position i, Position j, double gap) {
    const double fraction = std::sqrt(smaller(larger(gap, 0.0), 2.0) / 2);
    const std::uint64_t distance = static_cast<std::uint64_t>(std::rint(fraction * keyRange)) << 32U;
    if (join.rows.best != nullptr) {
        lowerShared(join.rows.best[i], distance | static_cast<std::uint32_t>(j));
    }
    if (join.columns.best != nullptr) {
        lowerShared(join.columns.best[j], distance | static_cast<std::uint32_t>(i));
    }
}

enum class Verdict {
    Beaten,   ///< Neither window can gain from the pair.
    Offered,  ///< The estimate was accurate enough, and has been offered.
    Unproven, ///< The caller must offer the pair's directGap.
};

/// Judges a comparable pair whose gap is known to within `error`.
REFRAIN_SHARED Verdict consider(const JoinView& join, Position i, Position j, double gap, double error) {
    const double asked = larger(askingGap(join.rows, i, join.settledKey), askingGap(join.columns, j, join.settledKey));
    if (asked < 0 || gap - error >= asked) {
        return Verdict::Beaten;
    }
    // The distance is sqrt(2 * window * gap), so its error is at most error * sqrt(2 * window / gap).
    if (error < 1 && 2.0 * join.window * squared(error) <= squared(provenDistanceError) * gap) {
        offer(join, i, j, gap);
        return Verdict::Offered;
    }
    return Verdict::Unproven;
}

} // namespace refrain::kernels
