// If j is near i, then j + 1 is near i + 1: a good neighbour is carried along its diagonal, forwards and backwards.
#pragma once

#include "kernels/common/Diagonal.h"

namespace refrain::kernels::index {

/// The threads that take a stretch together, and share its direct sums. Here that is one.
template <typename GapFunction>
struct LoneThread {
    static constexpr int size = 1;

    GapFunction gapOf;

    /// The team's first thread calls `function`, and all get its result.
    template <typename Function>
    REFRAIN_SHARED auto once(const Function& function) const {
        return function();
    }
};

/// One item is one thread of a stretch of rows.
template <typename Team>
struct Spread {
    JoinView join;
    Team team;
    int stretchRows = 0;
    int shift = 0; ///< The first stretch is this much shorter, so that two passes have their seams in different places.

    [[nodiscard]] std::int64_t items() const {
        return (std::int64_t{join.rows.count} + shift + stretchRows - 1) / stretchRows * Team::size;
    }

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const std::int64_t begin = item / Team::size * stretchRows - shift;
        const auto first = static_cast<Position>(larger<std::int64_t>(begin, 0));
        const auto last = static_cast<Position>(smaller<std::int64_t>(begin + stretchRows, join.rows.count) - 1);
        for (int rank = 0; rank < smaller(join.neighbours, mostRanks); ++rank) {
            carry(first, last, 1, rank);
            carry(last, first, -1, rank);
        }
    }

private:
    static constexpr int mostRanks = 8; ///< A stretch cannot be stopped halfway.
    static constexpr int lookAhead = 6;

    /// Where a row leaves the diagonal of the one before, its column's facts are far away in memory.
    REFRAIN_SHARED void prefetchIfNew([[maybe_unused]] Position i, [[maybe_unused]] int step,
                                      [[maybe_unused]] int rank) const {
#ifndef __CUDA_ARCH__
        const Position j = indexPart(keyOf(i, rank));
        if (const WindowView& side = join.columns; j >= 0 && j != indexPart(keyOf(i - step, rank)) + step) {
            for (const double* array : {side.norm, side.inverseNorm, side.df, side.dg, side.magnitude, side.scale}) {
                prefetch(array != nullptr ? array + j : side.norm);
            }
            prefetch(side.ledger.best != nullptr ? side.ledger.best + j : nullptr);
        }
#endif
    }

    [[nodiscard]] REFRAIN_SHARED std::uint64_t keyOf(Position i, int rank) const {
        const Ledger& ledger = join.rows.ledger;
        std::uint64_t& key =
            ledger.entries != nullptr ? ledger.entries[std::int64_t{i} * join.neighbours + rank] : ledger.best[i];
        return team.once([&] { return loadShared(key); });
    }

    REFRAIN_SHARED void carry(Position from, Position to, int step, int rank) const {
        Diagonal diagonal;
        bool isWalked = false; // Otherwise the diagonal's state is still in the last row's key.
        std::uint64_t last = keyOf(from, rank);
        Position j = last == emptyKey ? -2 : indexPart(last);
        for (Position i = from + step; i != to + step; i += step) {
            j += j >= 0 ? step : 0;
            if ((to - i) * step > lookAhead) {
                prefetchIfNew(i + step * lookAhead, step, rank);
            }
            std::uint64_t held = keyOf(i, rank);
            const bool tries = j >= 0 && j < join.columns.count && indexPart(held) != j;
            if (tries) {
                diagonal = isWalked ? diagonal : diagonalOf(i - step, last);
                advance(diagonal, step > 0 ? i - 1 : i, step > 0 ? j - 1 : j, step);
                if (team.once([&] { return diagonal.visit(join, i, j) == Verdict::Unproven; })) {
                    const double gap = team.gapOf({join.rows, i}, {join.columns, j}, join.window);
                    team.once([&] { return offerMeasured(join, i, j, gap), true; });
                    diagonal = Diagonal::measuredAt(join, i, j, gap);
                }
                held = keyOf(i, rank);
            }
            isWalked = tries && (held == emptyKey || indexPart(held) == j);
            j = held == emptyKey ? (tries ? j : -2) : indexPart(held);
            last = held;
        }
    }

    /// A key is not accurate enough to go on from, but tells whether the next pair is worth a direct sum.
    [[nodiscard]] REFRAIN_SHARED Diagonal diagonalOf(Position i, std::uint64_t key) const {
        constexpr double keyError = 4e-6;
        const Position j = indexPart(key);
        const double distance = distanceOfKey(join, key);
        if (join.isExtreme(i, j) || (join.isPlain() && !(distance * join.rows.unit < 0x1p400))) {
            return Diagonal::unknown(join);
        }
        const double scale =
            join.isPlain() ? squared(distance * join.rows.unit) : join.rows.norm[i] * join.columns.norm[j];
        const double closeness = join.isPlain() ? -scale : correlationAt(distance, join.window) * scale;
        return {closeness + keyError * scale, keyError * scale};
    }

    /// Over the step that lies between (i, j) and (i + 1, j + 1).
    REFRAIN_SHARED void advance(Diagonal& diagonal, Position i, Position j, int step) const {
        const auto termsAt = [&](const WindowView& side, Position at) {
            const Terms<double> forwards{side.df[at], side.dg[at], 0, 0};
            const Terms<double> backwards = join.isPlain() ? Terms<double>{forwards.dg, forwards.df, 0, 0}
                                                           : Terms<double>{-forwards.df, forwards.dg, 0, 0};
            return step > 0 ? forwards : backwards;
        };
        if (join.isPlain()) {
            diagonal.advance<Metric::Plain>(termsAt(join.rows, i), termsAt(join.columns, j), 0);
        } else {
            diagonal.advance<Metric::Normalised>(termsAt(join.rows, i), termsAt(join.columns, j),
                                                 join.rows.magnitude[i] * join.columns.magnitude[j]);
        }
    }
};

} // namespace refrain::kernels::index
