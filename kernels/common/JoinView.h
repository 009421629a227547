// A whole join as the kernels see it: the two series, which pairs count, and what is kept of them.
#pragma once

#include "kernels/api/Placement.h"
#include "kernels/api/ProfileSpec.h"
#include "kernels/common/Windows.h"

namespace refrain::kernels {

inline constexpr double unitRoundoff = 0x1p-53;

/// The diagonals, j - i, whose pairs do not count. Both ends are included.
struct Exclusion {
    /// Past any diagonal, and still safe to negate.
    static constexpr Position far = 2'100'000'000;

    Position low = 1;
    Position high = 0;

    [[nodiscard]] REFRAIN_SHARED bool allows(std::int64_t i, std::int64_t j) const {
        return j - i < low || j - i > high;
    }
};

struct JoinView {
    WindowView rows;
    WindowView columns;
    int window = 0;
    Exclusion exclusion;
    ProfileKind kind = ProfileKind::Nearest;
    int neighbours = 1; ///< Kept for each window.
    int summaryRows = 0;
    int summaryColumns = 0;
    Placements placements;        ///< Summary: the series that the grid covers.
    double threshold = 0;         ///< Sum: the correlation to exceed. KNearest: the greatest distance kept.
    std::uint32_t settledKey = 0; ///< A window whose key is this near stops asking for a nearer neighbour.
    std::uint32_t keyDoubt = ~std::uint32_t{0}; ///< How far apart the distances in two keys of one pair may be.

    [[nodiscard]] REFRAIN_SHARED bool isPlain() const { return rows.metric == Metric::Plain; }

    /// Bounds the relative error of a covariance or distance that was summed over one window.
    [[nodiscard]] REFRAIN_SHARED double sumError() const { return 6 * unitRoundoff * (window + 8); }

    [[nodiscard]] REFRAIN_SHARED bool isComparable(Position i, Position j) const {
        return rows.inverseNorm[i] > 0 && columns.inverseNorm[j] > 0 && exclusion.allows(i, j);
    }

    [[nodiscard]] REFRAIN_SHARED bool isExtreme(Position i, Position j) const {
        return rows.isExtreme(i) || columns.isExtreme(j);
    }

    /// Not for a Summary, whose grid would turn too.
    [[nodiscard]] JoinView transposed() const {
        JoinView turned = *this;
        turned.rows = columns;
        turned.columns = rows;
        turned.exclusion = {-exclusion.high, -exclusion.low};
        return turned;
    }
};

} // namespace refrain::kernels
