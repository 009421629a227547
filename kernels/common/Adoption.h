// Enters neighbours that were found elsewhere, after measuring them.
#pragma once

#include "kernels/common/Gate.h"

namespace refrain::kernels {

/// One item is one entry of a profile or one cell of a Summary, counted from `firstEntry`.
template <typename GapFunction>
struct Adoption {
    JoinView join;
    GapFunction gapOf;
    std::int64_t firstEntry = 0;
    const double* distances = nullptr;
    const std::int64_t* indices = nullptr;

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const bool isCell = join.kind == ProfileKind::Summary;
        const std::int64_t column = isCell ? indices[item] & 0xFFFFFFFF : indices[item];
        if (indices[item] < 0 || column >= join.columns.count) {
            return;
        }
        const auto i = static_cast<Position>(isCell ? indices[item] >> 32U : (firstEntry + item) / join.neighbours);
        const auto j = static_cast<Position>(column);
        const std::uint64_t held = loadShared(join.rows.ledger.best[isCell ? firstEntry + item : i]);
        const bool mayGain = held == emptyKey || distances[item] < distanceOfKey(join, held);
        if (mayGain && join.isComparable(i, j)) {
            offerMeasured(join, i, j, gapOf({join.rows, i}, {join.columns, j}, join.window));
        }
    }
};

} // namespace refrain::kernels
