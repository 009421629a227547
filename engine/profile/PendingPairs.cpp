#include "engine/profile/PendingPairs.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <random>
#include <tuple>
#include <utility>

namespace refrain {
namespace {

using kernels::Patch;
using kernels::Range;

/// Joins the patches that follow one another `along` one side and are equal `across` the other.
void joinNeighbours(Patches& patches, Range Patch::* along, Range Patch::* across) {
    std::ranges::sort(patches, {}, [&](const Patch& patch) {
        return std::tuple((patch.*across).begin, (patch.*across).end, (patch.*along).begin);
    });
    Patches joined;
    for (const Patch& patch : patches) {
        if (!joined.empty() && joined.back().*across == patch.*across &&
            (joined.back().*along).end == (patch.*along).begin) {
            (joined.back().*along).end = (patch.*along).end;
        } else {
            joined.push_back(patch);
        }
    }
    patches = std::move(joined);
}

} // namespace

Patches coalesced(Patches patches) {
    joinNeighbours(patches, &Patch::rows, &Patch::diagonals);
    joinNeighbours(patches, &Patch::diagonals, &Patch::rows);
    return patches;
}

std::int64_t pairsIn(const kernels::JoinExtent& extent, const Patches& patches) {
    return std::transform_reduce(patches.begin(), patches.end(), std::int64_t{0}, std::plus(), [&](const Patch& patch) {
        return isWholeRows(patch) ? extent.shareOf(patch.rows) : extent.pairsIn(patch);
    });
}

std::int64_t pairsLeftIn(const kernels::JoinExtent& extent, const Patches& left) {
    Patches rows;
    Patches pairs;
    std::ranges::partition_copy(left, std::back_inserter(rows), std::back_inserter(pairs), isWholeRows);
    return rows.empty() ? pairsIn(extent, pairs) : std::min(pairsIn(extent, pairs), pairsIn(extent, rows));
}

PendingPairs::PendingPairs(const kernels::JoinExtent& extent, const Patches& patches) : m_extent(extent) {
    putBack(patches);
}

Patches PendingPairs::takeRound(const RoundSize& size) {
    // Workers with different kernels get bands that suit them all: whole multiples, or so wide that the rest is small.
    if (const std::int64_t wide = 8 * size.bandWidth;
        m_bandWidth == 0 || (m_bandWidth % size.bandWidth != 0 && m_bandWidth < wide)) {
        cutIntoBands(std::min(std::lcm(std::max<std::int64_t>(m_bandWidth, 1), size.bandWidth), wide));
    }
    Patches round;
    for (double pairs = 0; !m_left.empty() && (round.empty() || pairs < size.wantedPairs);) {
        const Patch band = m_left.front();
        const auto bandPairs = static_cast<double>(m_extent.pairsIn(band));
        if (bandPairs > 2 * size.maxPairs) {
            if (round.empty()) {
                const auto rows = static_cast<std::int64_t>(size.maxPairs / static_cast<double>(band.diagonals.size()));
                const std::int64_t cut =
                    std::min(band.trimmed(m_extent.columnCount).rows.begin + rows + 1, band.rows.end);
                round.push_back({{band.rows.begin, cut}, band.diagonals});
                m_left.front().rows.begin = cut;
                if (m_extent.pairsIn(m_left.front()) == 0) {
                    m_left.pop_front();
                }
            }
            break;
        }
        round.push_back(band);
        m_left.pop_front();
        pairs += bandPairs;
    }
    return round;
}

Patches PendingPairs::takeTile(std::int64_t side) {
    if (m_left.empty()) {
        return {};
    }
    const Patches all = m_bandWidth == 0 ? patches() : coalesced(patches());
    m_left.clear();
    m_bandWidth = 0;
    // The first row that holds a pair, and that pair's diagonal.
    const std::int64_t row = all.front().trimmed(m_extent.columnCount).rows.begin;
    const std::int64_t diagonal = bandStart(std::max(all.front().diagonals.begin, -row), side);
    const Patch tile{{row / side * side, row / side * side + side}, {diagonal, diagonal + side}};
    Patches taken;
    for (const Patch& patch : all) {
        const Patch inside = patch.within(tile);
        if (m_extent.pairsIn(inside) == 0) {
            m_left.push_back(patch);
            continue;
        }
        taken.push_back(inside);
        keep({inside.rows, {patch.diagonals.begin, inside.diagonals.begin}});
        keep({inside.rows, {inside.diagonals.end, patch.diagonals.end}});
        keep({{patch.rows.begin, inside.rows.begin}, patch.diagonals});
        keep({{inside.rows.end, patch.rows.end}, patch.diagonals});
    }
    return taken;
}

void PendingPairs::putBack(const Patches& patches) {
    for (const Patch& patch : patches) {
        if (!isWholeRows(patch)) {
            keep(patch.within(m_extent.whole));
            m_bandWidth = 0;
        }
    }
}

void PendingPairs::keep(const Patch& patch) {
    if (m_extent.pairsIn(patch) > 0) {
        m_left.push_back(patch);
    }
}

void PendingPairs::cutIntoBands(std::int64_t width) {
    const Patches all = coalesced(patches());
    m_left.clear();
    m_bandWidth = width;
    for (const Patch& patch : all) {
        for (std::int64_t d = bandStart(patch.diagonals.begin, width); d < patch.diagonals.end; d += width) {
            keep({patch.rows, patch.diagonals.within({d, d + width})});
        }
    }
    if (m_left.empty()) {
        return;
    }
    // The band nearest to the main diagonal goes first: it reaches the most windows, and in a self-join holds many of
    // the best neighbours.
    const auto offMain = [](const Patch& band) { return std::max(band.diagonals.begin, 1 - band.diagonals.end); };
    std::iter_swap(m_left.begin(), std::ranges::min_element(m_left, {}, offMain));
    std::shuffle(m_left.begin() + 1, m_left.end(), std::mt19937(static_cast<unsigned>(m_left.size())));
}

std::int64_t PendingPairs::bandStart(std::int64_t diagonal, std::int64_t width) const {
    // Bands line up with the diagonal nearest to the main one, so that the partial bands are the short ones.
    const Range all = m_extent.whole.diagonals;
    const std::int64_t anchor = all.end <= 0 ? all.end : std::max<std::int64_t>(all.begin, 0);
    return diagonal - ((diagonal - anchor) % width + width) % width;
}

} // namespace refrain
