// Turns keys into distances and indices, and settles the constant windows, which the kernels never compare.
#pragma once

#include "kernels/api/Profile.h"
#include "kernels/common/Neighbours.h"
#include "kernels/common/SeriesSurvey.h"

#include <limits>

namespace refrain::kernels {

template <typename GapFunction>
struct Answer {
    JoinView join;
    Extent constantColumns;
    Extent presentColumns;
    bool direct = false; ///< Computes each distance from its two windows instead of reading it from the key.
    GapFunction gapOf;
    Position firstRow = 0; ///< Of the two outputs.
    double* distance = nullptr;
    std::int64_t* index = nullptr;

    REFRAIN_SHARED void operator()(std::int64_t row) const {
        const auto i = static_cast<Position>(row);
        const Match match = nearest(i);
        distance[i - firstRow] = std::sqrt(2.0 * join.window * match.gap);
        index[i - firstRow] = match.index;
    }

private:
    struct Match {
        double gap = std::numeric_limits<double>::infinity();
        std::int64_t index = noNeighbour;
    };

    /// If any window of a set is outside the exclusion zone, its first or its last is.
    [[nodiscard]] REFRAIN_SHARED Match anyOf(Extent extent, Position i, double gap) const {
        if (extent.first >= 0 && larger(i - extent.first, extent.first - i) > join.exclusion) {
            return {gap, extent.first};
        }
        if (extent.last >= 0 && larger(i - extent.last, extent.last - i) > join.exclusion) {
            return {gap, extent.last};
        }
        return {};
    }

    [[nodiscard]] REFRAIN_SHARED Match nearest(Position i) const {
        constexpr double gapToConstant = 0.5; // A distance of sqrt(window).
        if (join.rows.kinds[i] == WindowKind::Missing) {
            return {};
        }
        if (join.rows.kinds[i] == WindowKind::Constant) {
            const Match twin = anyOf(constantColumns, i, 0);
            return twin.index != noNeighbour ? twin : anyOf(presentColumns, i, gapToConstant);
        }
        const Match constant = anyOf(constantColumns, i, gapToConstant);
        const std::uint64_t key = join.rows.best[i];
        if (key == emptyKey) {
            return constant;
        }
        const auto j = static_cast<Position>(key & 0xFFFFFFFFU);
        const double gap = direct ? gapOf({join.rows, i}, {join.columns, j}, join.window) : gapOfKey(key);
        return gap <= constant.gap ? Match{gap, j} : constant;
    }
};

} // namespace refrain::kernels
