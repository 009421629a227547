// Detail: the thresholds of a Summary, which belong to cells. A screen adds that of its tile to every row's own.
#pragma once

#include "kernels/common/Ledger.h"

namespace refrain::kernels {

/// In windows.
inline double cellHeightOf(const JoinView& join) {
    return static_cast<double>(join.placements.rows.wholeCount) / join.summaryRows;
}

inline double cellWidthOf(const JoinView& join) {
    return static_cast<double>(join.placements.columns.wholeCount) / join.summaryColumns;
}

/// Both ends are included.
struct Stretch {
    Position first = 0;
    Position last = 0;
};

REFRAIN_SHARED std::uint64_t weakestCell(const JoinView& join, Stretch rows, Stretch columns) {
    const int lastRow = firstCellInRowOf(join, rows.last);
    const Stretch cells{cellColumnOf(join, columns.first), cellColumnOf(join, columns.last)};
    std::uint64_t weakest = 0;
    for (int row = firstCellInRowOf(join, rows.first); row <= lastRow; row += join.summaryColumns) {
        for (int cell = cells.first; cell <= cells.last; ++cell) {
            weakest = larger(weakest, loadShared(join.rows.ledger.best[row + cell]));
        }
    }
    return weakest;
}

/// The largest gap that could still enter a cell, for a pair in those rows and diagonals.
REFRAIN_SHARED float cellGapOver(const JoinView& join, Stretch rows, Stretch diagonals) {
    const Stretch columns{rows.first + diagonals.first, rows.last + diagonals.last};
    if (rows.last < 0 || columns.last < 0 || rows.first >= join.rows.count || columns.first >= join.columns.count) {
        return static_cast<float>(notAsking);
    }
    const std::uint64_t mirrored = join.columns.ledger.best != nullptr ? weakestCell(join, columns, rows) : 0;
    return static_cast<float>(gapToBeat(join, larger(weakestCell(join, rows, columns), mirrored)));
}

} // namespace refrain::kernels
