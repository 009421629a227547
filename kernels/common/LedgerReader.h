// Reads the ledger out as distances and indices.
#pragma once

#include "kernels/api/Profile.h"
#include "kernels/common/Gate.h"

#include <limits>

namespace refrain::kernels {

/// One item is a window, with all its neighbours, or a cell of a Summary. A Sum is written as the distance, and a
/// cell's pair as the index, with the row in the high word.
template <typename GapFunction>
struct LedgerReader {
    JoinView join;
    bool direct = false; ///< Computes each distance from its two windows instead of reading it from the key.
    GapFunction gapOf;
    std::int64_t firstItem = 0; ///< Of the two outputs.
    double* distances = nullptr;
    std::int64_t* indices = nullptr;

    [[nodiscard]] std::int64_t items() const {
        return join.kind == ProfileKind::Summary ? join.summaryRows * join.summaryColumns : join.rows.count;
    }

    [[nodiscard]] bool hasIndices() const {
        return join.kind != ProfileKind::Sum && join.kind != ProfileKind::NearestDistance;
    }

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const Ledger& ledger = join.rows.ledger;
        double* distance = distances + (item - firstItem) * join.neighbours;
        std::int64_t* index = indices + (item - firstItem) * join.neighbours;
        if (join.kind == ProfileKind::Sum) {
            *distance = join.rows.kinds[item] == WindowKind::Missing ? std::numeric_limits<double>::quiet_NaN()
                                                                     : ledger.sums[item];
            return;
        }
        const std::uint64_t* keys =
            join.kind == ProfileKind::KNearest ? ledger.entries + item * join.neighbours : ledger.best + item;
        const bool isCell = join.kind == ProfileKind::Summary;
        const auto i = static_cast<Position>(isCell ? static_cast<std::int64_t>(ledger.entries[item]) : item);
        for (int filled = 0; filled < join.neighbours; ++filled) {
            const Match match = matchOf(i, keys[filled]);
            int at = filled;
            for (; at > 0 && match.precedes({distance[at - 1], index[at - 1]}); --at) {
                distance[at] = distance[at - 1];
                index[at] = index[at - 1];
            }
            distance[at] = match.distance;
            index[at] = isCell && match.index != noNeighbour ? match.index + (std::int64_t{i} << 32U) : match.index;
        }
    }

private:
    struct Match {
        double distance = std::numeric_limits<double>::infinity();
        std::int64_t index = noNeighbour;

        [[nodiscard]] REFRAIN_SHARED bool precedes(const Match& other) const {
            return distance < other.distance ||
                   (distance == other.distance &&
                    static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(other.index));
        }
    };

    [[nodiscard]] REFRAIN_SHARED Match matchOf(Position i, std::uint64_t key) const {
        if (key == emptyKey) {
            return {};
        }
        const Position j = indexPart(key);
        const double distance = direct
                                    ? directDistance(join, i, j, gapOf({join.rows, i}, {join.columns, j}, join.window))
                                    : distanceOfKey(join, key);
        return distance <= join.threshold ? Match{distance, j} : Match{};
    }
};

} // namespace refrain::kernels
