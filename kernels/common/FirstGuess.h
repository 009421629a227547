// Gives every window a neighbour from a few scattered stretches of diagonal, so that the first tiles have thresholds.
#pragma once

#include "kernels/common/Diagonal.h"

namespace refrain::kernels {

/// The rows of a stretch: enough to repay the direct sum that starts it.
REFRAIN_SHARED int guessedRows(int window) {
    return smaller(larger(window / 2, 32), 512);
}

/// One item is one stretch. `GapFunction` computes directGap in the backend's own way.
template <typename GapFunction>
struct FirstGuess {
    JoinView join;
    int guessesPerWindow = 0;
    GapFunction gapOf;

    [[nodiscard]] REFRAIN_SHARED int stretchRows() const { return guessedRows(join.window); }

    [[nodiscard]] std::int64_t items() const {
        return (std::int64_t{join.rows.count} + stretchRows() - 1) / stretchRows() * guessesPerWindow;
    }

    [[nodiscard]] REFRAIN_SHARED Segment stretchOf(std::int64_t item) const {
        const auto firstRow = static_cast<Position>(item / guessesPerWindow * stretchRows());
        const std::int64_t firstColumn = smaller<std::int64_t>(columnFor(item, firstRow), join.columns.count);
        const std::int64_t rows =
            smaller<std::int64_t>(smaller(stretchRows(), join.rows.count - firstRow), join.columns.count - firstColumn);
        return {firstRow, static_cast<Position>(firstColumn), static_cast<int>(rows)};
    }

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const Segment stretch = stretchOf(item);
        Diagonal diagonal = Diagonal::unknown(join);
        for (Position t = 0; t < stretch.length; ++t) {
            const Position i = stretch.row + t;
            const Position j = stretch.column + t;
            if (diagonal.visit(join, i, j) == Verdict::Unproven) {
                diagonal.confirm(join, i, j, gapOf({join.rows, i}, {join.columns, j}, join.window));
            }
            const Terms<double> row{join.rows.df[i], join.rows.dg[i], 0, 0};
            const Terms<double> column{join.columns.df[j], join.columns.dg[j], 0, 0};
            if (join.isPlain()) {
                diagonal.advance<Metric::Plain>(row, column, 0);
            } else {
                diagonal.advance<Metric::Normalised>(row, column, join.rows.magnitude[i] * join.columns.magnitude[j]);
            }
        }
    }

private:
    [[nodiscard]] REFRAIN_SHARED std::int64_t columnFor(std::int64_t item, std::int64_t row) const {
        const Exclusion& excluded = join.exclusion;
        const std::int64_t first = excluded.low == -Exclusion::far ? row + excluded.high + 1 : 0;
        const std::int64_t last =
            smaller<std::int64_t>(join.columns.count - stretchRows(),
                                  excluded.high == Exclusion::far ? row + excluded.low - 1 : Exclusion::far);
        // Fibonacci hashing spreads consecutive items evenly over the columns.
        const std::uint64_t hash = (static_cast<std::uint64_t>(item) * 0x9E3779B97F4A7C15ULL) >> 32U;
        const auto starts = static_cast<std::uint64_t>(larger<std::int64_t>(last - first, 0) + 1);
        return first + static_cast<std::int64_t>((hash * starts) >> 32U);
    }
};

} // namespace refrain::kernels
