// What a backend answers.
#pragma once

#include <cstdint>
#include <vector>

namespace refrain::kernels {

inline constexpr std::int64_t noNeighbour = -1;

/// One entry a window. A window with no neighbour has an infinite distance and the index `noNeighbour`.
struct Profile {
    std::vector<double> distance;
    std::vector<std::int64_t> index;
};

/// How the pairs of windows were dealt with.
struct PathCounts {
    std::int64_t sievePairs = 0;    ///< Left to the low-precision screen.
    std::int64_t diagonalPairs = 0; ///< Walked by the FP64 diagonal kernel.
    std::int64_t screenHits = 0;    ///< Times the screen asked for a closer look.
    std::int64_t directSums = 0;    ///< FP64 sums over a whole window, made to confirm a hit.
    std::int64_t redoneTiles = 0;   ///< Tiles that flooded or found the queue full, redone in FP64.
    double worstBoundUse = 0;       ///< Largest screening error seen, as a share of its bound. Always below 1.

    [[nodiscard]] std::int64_t totalPairs() const { return sievePairs + diagonalPairs; }
    [[nodiscard]] double sieveShare() const { return shareOf(sievePairs); }
    [[nodiscard]] double diagonalShare() const { return shareOf(diagonalPairs); }

private:
    [[nodiscard]] double shareOf(std::int64_t pairs) const {
        return pairs == 0 ? 0.0 : static_cast<double>(pairs) / static_cast<double>(totalPairs());
    }
};

} // namespace refrain::kernels
