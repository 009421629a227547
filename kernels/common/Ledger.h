// The results so far: what a pair must beat to enter them, and how it enters. A pair may be entered more than once.
#pragma once

#include "kernels/common/Keys.h"

namespace refrain::kernels {

/// The cell, of `cells` along a side, that holds a window: position * cells / count in the whole series, rounded down.
REFRAIN_SHARED int cellOf(Position position, int cells, const Placement& placement) {
    const double inRange = smaller(larger(placement.inWhole(position), 0), placement.wholeCount - 1);
    return static_cast<int>((inRange * cells + 0.5) / placement.wholeCount);
}

REFRAIN_SHARED int firstCellInRowOf(const JoinView& join, Position i) {
    return cellOf(i, join.summaryRows, join.placements.rows) * join.summaryColumns;
}

REFRAIN_SHARED int cellColumnOf(const JoinView& join, Position j) {
    return cellOf(j, join.summaryColumns, join.placements.columns);
}

/// The weakest key that window i of `side` holds against the other side's windows `first` to `last`. For a side that
/// keeps nothing it is 0, which nothing beats.
REFRAIN_SHARED std::uint64_t keyToBeat(const JoinView& join, const WindowView& side, Position i, Position first,
                                       Position last) {
    if (side.ledger.best == nullptr) {
        return 0;
    }
    if (join.kind != ProfileKind::Summary) {
        return loadShared(side.ledger.best[i]);
    }
    std::uint64_t* row = side.ledger.best + firstCellInRowOf(join, i);
    const int lastCell = cellColumnOf(join, last);
    std::uint64_t weakest = 0;
    for (int cell = cellColumnOf(join, first); cell <= lastCell; ++cell) {
        weakest = larger(weakest, loadShared(row[cell]));
    }
    return weakest;
}

/// keyToBeat for the kinds that keep neighbours, as a gap.
REFRAIN_SHARED double askingGap(const JoinView& join, const WindowView& side, Position i) {
    return side.ledger.best == nullptr ? notAsking : gapToBeat(join, loadShared(side.ledger.best[i]));
}

/// Runs `update` alone among the threads that use the same slot, unless `key` is beaten first.
template <typename Update>
REFRAIN_SHARED void updateSlot(const Ledger& ledger, std::int64_t slot, std::uint64_t key, const Update& update) {
    // The update sits inside the loop, so that no lane of a warp waits for another to leave it.
    for (bool done = false; !done && key < loadShared(ledger.best[slot]);) {
        if (tryLock(ledger.locks[slot])) {
            if (key < loadShared(ledger.best[slot])) {
                update();
            }
            unlock(ledger.locks[slot]);
            done = true;
        }
    }
}

/// Keeps window i's neighbours in order, without the farthest. `best` follows the farthest. If the pair is there
/// already, its distance is within `doubt` of the key's.
REFRAIN_SHARED void keepAmongNearest(const Ledger& ledger, Position i, int neighbours, std::uint64_t key,
                                     std::uint32_t doubt = ~std::uint32_t{0}) {
    std::uint64_t* list = ledger.entries + std::int64_t{i} * neighbours;
    const std::int64_t distance = distancePart(key);
    int place = 0;
    for (int count = neighbours; count > 1; count -= count / 2) {
        place += distancePart(loadShared(list[place + count / 2 - 1])) < distance - doubt ? count / 2 : 0;
    }
    for (int at = place; at < neighbours; ++at) {
        const std::uint64_t entry = loadShared(list[at]);
        if (indexPart(entry) == indexPart(key)) {
            return;
        }
        if (entry == emptyKey || distancePart(entry) > distance + doubt) {
            break;
        }
        place += entry < key ? 1 : 0;
    }
    if (place < neighbours) {
        shiftUpShared(list + place, neighbours - 1 - place);
        storeShared(list[place], key);
        lowerShared(ledger.best[i], loadShared(list[neighbours - 1]));
    }
}

REFRAIN_SHARED void enter(const JoinView& join, const WindowView& side, Position i, Position j,
                          std::uint32_t distance) {
    const Ledger& ledger = side.ledger;
    const std::uint64_t key = makeKey(distance, j);
    if (ledger.best == nullptr) {
        return;
    }
    if (ledger.locks == nullptr) {
        lowerShared(ledger.best[i], key);
        return;
    }
    const bool isSummary = join.kind == ProfileKind::Summary;
    const Position slot = isSummary ? firstCellInRowOf(join, i) + cellColumnOf(join, j) : i;
    updateSlot(ledger, slot, key, [&] {
        if (isSummary) {
            storeShared(ledger.entries[slot], static_cast<std::uint64_t>(i));
            lowerShared(ledger.best[slot], key);
        } else {
            keepAmongNearest(ledger, i, join.neighbours, key, join.keyDoubt);
        }
    });
}

/// Only for a comparable pair whose distance is proven, or in single precision.
REFRAIN_SHARED void offer(const JoinView& join, Position i, Position j, std::uint32_t distance) {
    enter(join, join.rows, i, j, distance);
    enter(join, join.columns, j, i, distance);
}

} // namespace refrain::kernels
