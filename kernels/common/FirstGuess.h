// Gives every window a neighbour from a few scattered stretches of diagonal, so that the first screen has thresholds.
#pragma once

#include "kernels/common/Diagonal.h"

namespace refrain::kernels {

/// One item is one stretch. `GapFunction` computes directGap in the backend's own way.
template <typename GapFunction>
struct FirstGuess {
    JoinView join;
    int guessesPerWindow = 0;
    GapFunction gapOf;

    /// Long enough to repay the direct sum that starts it.
    [[nodiscard]] REFRAIN_SHARED int stretchRows() const { return smaller(larger(join.window / 2, 32), 2048); }

    [[nodiscard]] std::int64_t items() const {
        return (std::int64_t{join.rows.count} + stretchRows() - 1) / stretchRows() * guessesPerWindow;
    }

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const auto firstRow = static_cast<Position>(item / guessesPerWindow * stretchRows());
        // In smooth data the window just past the exclusion zone is a good guess.
        const bool adjacent = join.exclusion >= 0 && item % guessesPerWindow == 0;
        const std::int64_t firstColumn = adjacent ? std::int64_t{firstRow} + join.exclusion + 1 : scatter(item);
        const std::int64_t rows =
            smaller<std::int64_t>(smaller(stretchRows(), join.rows.count - firstRow), join.columns.count - firstColumn);
        Diagonal diagonal;
        for (Position t = 0; t < rows; ++t) {
            const Position i = firstRow + t;
            const Position j = static_cast<Position>(firstColumn) + t;
            if (diagonal.visit(join, i, j) == Verdict::Unproven) {
                diagonal.confirm(join, i, j, gapOf({join.rows, i}, {join.columns, j}, join.window));
            }
            diagonal.advance(join, i, j);
        }
    }

private:
    /// Fibonacci hashing spreads consecutive items evenly over the columns.
    [[nodiscard]] REFRAIN_SHARED std::int64_t scatter(std::int64_t item) const {
        const std::uint64_t hash = (static_cast<std::uint64_t>(item) * 0x9E3779B97F4A7C15ULL) >> 32U;
        const auto starts = static_cast<std::uint64_t>(larger(join.columns.count - stretchRows(), 0) + 1);
        return static_cast<std::int64_t>((hash * starts) >> 32U);
    }
};

} // namespace refrain::kernels
