// Finds the windows that repeat exactly, as in quantised data, by hashing their points.
//
// A column with a copy on either side is needless: whatever a row excludes, it allows one of the two if it allows that
// column. Leaving such columns out of the tree spares every search their ties.
#pragma once

#include "kernels/index/IndexView.h"

namespace refrain::kernels::index {

/// Both words have a point's hash above a position: the first with that hash, and the complement of the last.
struct CopySlot {
    std::uint64_t first = emptyKey;
    std::uint64_t last = emptyKey;
};

/// One item is a column. Its entry gets its slot in the table for a key.
struct ListCopies {
    IndexView index;
    CopySlot* table = nullptr;
    std::uint32_t slots = 0;

    REFRAIN_SHARED void operator()(std::int64_t column) const {
        const auto j = static_cast<Position>(column);
        if (index.join.columns.kinds[j] != WindowKind::Ordinary) {
            return;
        }
        std::uint64_t hash = 0;
        for (int axis = 0; axis < smaller(index.axes, 32); axis += 4) {
            hash = (hash ^ hash >> 29U ^ fourAxesOf(index.columnPoint(j) + axis)) * 0x9E3779B97F4A7C15ULL;
        }
        const std::uint32_t tag = distancePart(hash);
        auto slot = static_cast<std::uint32_t>(std::uint64_t{tag} * slots >> 32U);
        while (distancePart(claimShared(table[slot].first, emptyKey, makeKey(tag, j))) != tag) {
            slot = slot + 1 == slots ? 0 : slot + 1;
        }
        lowerUnlessBelow(table[slot].first, makeKey(tag, j));
        lowerUnlessBelow(table[slot].last, makeKey(tag, ~j));
        index.members[j] = makeKey(slot, j);
    }

private:
    static REFRAIN_SHARED std::uint64_t fourAxesOf(const Coordinate* first) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, __builtin_assume_aligned(first, sizeof bits), sizeof bits);
        return bits;
    }

    static REFRAIN_SHARED void lowerUnlessBelow(std::uint64_t& word, std::uint64_t value) {
        if (value < loadShared(word)) {
            lowerShared(word, value);
        }
    }
};

/// One item is a column. Its entry gets the key 0 if it belongs in the tree, and otherwise 1.
template <typename GapFunction>
struct ChooseMembers {
    IndexView index;
    const CopySlot* table = nullptr; ///< Null keeps every copy.
    GapFunction gapOf;

    REFRAIN_SHARED void operator()(std::int64_t column) const {
        const auto j = static_cast<Position>(column);
        bool belongs = index.join.columns.kinds[j] == WindowKind::Ordinary;
        if (belongs && table != nullptr) {
            const CopySlot slot = table[distancePart(index.members[j])];
            const bool followsCopy = isCopy(j, indexPart(slot.first));
            belongs = !(isCopy(j, ~indexPart(slot.last)) && followsCopy);
        }
        index.members[j] = makeKey(belongs ? 0 : 1, j);
    }

private:
    /// In a self-join the copy is also offered as a neighbour.
    [[nodiscard]] REFRAIN_SHARED bool isCopy(Position j, Position other) const {
        constexpr double negligibleDistance = 1e-7;
        const JoinView& join = index.join;
        if (other == j) {
            return false;
        }
        const double gap = gapOf({join.columns, j}, {join.columns, other}, join.window);
        JoinView own = join;
        own.rows = join.columns;
        const double distance = directDistance(own, j, other, gap);
        if (index.rowPoints == index.columnPoints && join.exclusion.allows(j, other)) {
            enter(join, join.rows, j, other, join.isPlain() ? encodePlain(distance) : encodeGap(gap));
        }
        return distance <= (join.isPlain() ? 0 : negligibleDistance);
    }
};

} // namespace refrain::kernels::index
