// What a backend answers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace refrain::kernels {

inline constexpr std::int64_t noNeighbour = -1;

/// The nearest pair in each cell of a grid, row by row. Window i is in row i * rows / (windows of A), rounded down;
/// columns divide the windows of B in the same way.
struct MatrixSummary {
    struct Cell {
        double distance = 0; ///< Infinite, with both positions `noNeighbour`, when the cell holds no allowed pair.
        std::int64_t position = noNeighbour;
        std::int64_t index = noNeighbour;
    };

    int rows = 0;
    int columns = 0;
    std::vector<Cell> cells;
};

/// The nearest-neighbour kinds fill `distance` and, except for NearestDistance, `index`. Sum fills `sum`, and Summary
/// fills `summary`. What a kind does not fill is empty.
struct Profile {
    /// `neighbours` entries a window, nearest first. Where there is no neighbour the distance is infinite and the
    /// index is `noNeighbour`.
    std::vector<double> distance = {};
    std::vector<std::int64_t> index = {};
    int neighbours = 1;
    std::vector<double> sum = {}; ///< One a window; NaN for a window with a missing value.
    MatrixSummary summary = {};
};

/// How the pairs of windows were dealt with.
struct PathCounts {
    std::int64_t sievePairs = 0;    ///< Left to the low-precision screen.
    std::int64_t diagonalPairs = 0; ///< Walked by the FP64 diagonal kernel.
    std::int64_t indexPairs = 0;    ///< Left to the index, which skips most.
    std::int64_t scoutedPairs = 0;  ///< Looked over beforehand to tighten the thresholds, and counted above too.
    std::int64_t followedPairs = 0; ///< The part of `diagonalPairs` that was walked around the screen's hits.
    std::int64_t screenHits = 0;    ///< Times the screen asked for a closer look.
    std::int64_t directSums = 0;    ///< FP64 sums over a whole window, made to confirm a hit.
    std::int64_t redoneTiles = 0;   ///< Tiles that flooded or found the queue full, redone in FP64.
    double worstBoundUse = 0;       ///< Largest screening error seen, as a share of its bound. Always below 1.

    PathCounts& operator+=(const PathCounts& other) {
        sievePairs += other.sievePairs;
        diagonalPairs += other.diagonalPairs;
        indexPairs += other.indexPairs;
        scoutedPairs += other.scoutedPairs;
        followedPairs += other.followedPairs;
        screenHits += other.screenHits;
        directSums += other.directSums;
        redoneTiles += other.redoneTiles;
        worstBoundUse = std::max(worstBoundUse, other.worstBoundUse);
        return *this;
    }

    [[nodiscard]] std::int64_t totalPairs() const { return sievePairs + diagonalPairs + indexPairs; }
    [[nodiscard]] double sieveShare() const { return shareOf(sievePairs); }
    [[nodiscard]] double diagonalShare() const { return shareOf(diagonalPairs); }
    [[nodiscard]] double indexShare() const { return shareOf(indexPairs); }

private:
    [[nodiscard]] double shareOf(std::int64_t pairs) const {
        return pairs == 0 ? 0.0 : static_cast<double>(pairs) / static_cast<double>(totalPairs());
    }
};

} // namespace refrain::kernels
