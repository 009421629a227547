// The pairs of a job that nobody has taken yet. They go out in rounds of bands, or in tiles.
#pragma once

#include "kernels/api/Join.h"

#include <cstdint>
#include <deque>
#include <vector>

namespace refrain {

using Patches = std::vector<kernels::Patch>;

struct RoundSize {
    std::int64_t bandWidth = 1;
    double wantedPairs = 0; ///< Whole bands are taken until they hold this many.
    double maxPairs = 0;    ///< A band that is much larger than this is taken in ranges of rows.
    /// A worker with an index would rather settle this many whole rows, at this cost beside running their pairs.
    std::int64_t wholeRows = 0;
    double relativeCost = 0;
};

/// Stands among patches for rows to be settled against every column, as Join::settle() does.
constexpr kernels::Patch wholeRows(kernels::Range rows) {
    return {rows, {-2 * kernels::longestSeries, 2 * kernels::longestSeries}};
}

constexpr bool isWholeRows(const kernels::Patch& patch) {
    return patch == wholeRows(patch.rows);
}

/// The same pairs in few patches.
Patches coalesced(Patches patches);

/// Whole rows count as their share of the pairs.
std::int64_t pairsIn(const kernels::JoinExtent& extent, const Patches& patches);

/// Of what is left of a job: its pairs or, if it lists any, its whole rows, whichever are less. Either finishes it.
std::int64_t pairsLeftIn(const kernels::JoinExtent& extent, const Patches& left);

class PendingPairs {
public:
    /// The patches must not overlap.
    PendingPairs(const kernels::JoinExtent& extent, const Patches& patches);

    [[nodiscard]] bool empty() const { return m_left.empty(); }
    [[nodiscard]] Patches patches() const { return {m_left.begin(), m_left.end()}; }

    /// Bands come in shuffled order, so that after any round every window has seen a fair sample of the series.
    Patches takeRound(const RoundSize& size);

    /// All that is left in one tile of `side` rows by `side` diagonals.
    Patches takeTile(std::int64_t side);

    /// Like the constructor, this passes over whole rows.
    void putBack(const Patches& patches);

private:
    void keep(const kernels::Patch& patch);
    void cutIntoBands(std::int64_t width);

    /// The start of the band of this width that holds the diagonal.
    [[nodiscard]] std::int64_t bandStart(std::int64_t diagonal, std::int64_t width) const;

    kernels::JoinExtent m_extent;
    std::deque<kernels::Patch> m_left;
    std::int64_t m_bandWidth = 0; ///< 0 while the patches are not cut into bands.
};

} // namespace refrain
