// The steps that build the k-d tree, a level at a time, and that send the rows down it.
#pragma once

#include "kernels/index/IndexView.h"

namespace refrain::kernels::index {

/// A point goes to a node's second child when it has at least `value` on `axis`.
struct Split {
    Coordinate axis = 0;
    Coordinate value = 0;
};

/// The slots of `members` that a node holds.
REFRAIN_SHARED Range slotsOf(const IndexView& index, int level, std::int64_t node) {
    const int bits = index.leafBits + level;
    return {node << bits, smaller<std::int64_t>((node + 1) << bits, index.memberCount)};
}

/// The first `boxAxes` of a point, read at once.
struct alignas(16) Head {
    Coordinate at[boxAxes] = {};

    REFRAIN_SHARED explicit Head(const Coordinate* point) {
        std::memcpy(at, __builtin_assume_aligned(point, alignof(Head)), sizeof at);
    }
};

/// One item is a node of the level. It takes the axis on which a sample of its points varies most.
struct ChooseSplitAxis {
    IndexView index;
    Split* splits = nullptr;
    int level = 0;

    static constexpr int samples = 64;

    REFRAIN_SHARED void operator()(std::int64_t node) const {
        const Range slots = slotsOf(index, level, node);
        const Head origin(index.columnPoint(index.memberAt(slots.begin)));
        float sums[boxAxes] = {};
        float squares[boxAxes] = {};
        REFRAIN_OVERLAP_LOADS
        for (int sample = 0; sample < samples; ++sample) {
            const std::int64_t slot = slots.begin + slots.size() * (2 * sample + 1) / (2 * samples);
            const Head head(index.columnPoint(index.memberAt(slot)));
            REFRAIN_IN_VECTORS
            for (int axis = 0; axis < boxAxes; ++axis) {
                const auto value = static_cast<float>(head.at[axis] - origin.at[axis]);
                sums[axis] += value;
                squares[axis] += value * value;
            }
        }
        Split widest;
        float widestVariance = 0;
        for (int axis = 0; axis < boxAxes; ++axis) {
            if (const float variance = squares[axis] - sums[axis] * sums[axis] / samples; variance > widestVariance) {
                widestVariance = variance;
                widest.axis = static_cast<Coordinate>(axis);
            }
        }
        splits[index.placeOf(level, static_cast<int>(node))] = widest;
    }
};

/// One item is a slot. Its key becomes its node above as many bits of its coordinate as there is room for.
struct StoreSplitKey {
    IndexView index;
    const Split* splits = nullptr;
    int level = 0;

    [[nodiscard]] REFRAIN_SHARED int keyBits() const { return smaller(index.levels - level + 15, 32); }

    REFRAIN_SHARED void operator()(std::int64_t slot) const {
        const auto node = static_cast<int>(slot >> (index.leafBits + level));
        const Position j = indexPart(index.members[slot]);
#ifndef __CUDA_ARCH__ // The slot ahead may be another thread's.
        const Entry ahead = loadShared(index.members[smaller<std::int64_t>(slot + 32, index.memberCount - 1)]);
        prefetch(index.columnPoint(indexPart(ahead)));
#endif
        const auto value =
            static_cast<unsigned>(index.columnPoint(j)[splits[index.placeOf(level, node)].axis] + (1 << 14));
        const int valueBits = keyBits() - (index.levels - level);
        storeShared(index.members[slot],
                    makeKey(static_cast<unsigned>(node) << valueBits | value >> (15 - valueBits), j));
    }
};

/// One item is a node whose members have been parted. Nothing goes to a second child that does not exist.
struct StoreSplitValue {
    IndexView index;
    Split* splits = nullptr;
    int level = 0;

    REFRAIN_SHARED void operator()(std::int64_t node) const {
        Split& split = splits[index.placeOf(level, static_cast<int>(node))];
        const Range second = slotsOf(index, level - 1, 2 * node + 1);
        split.value = second.empty() ? Coordinate{32767} : index.columnPoint(index.memberAt(second.begin))[split.axis];
    }
};

/// One item is a node of the level. The level below has its boxes.
struct StoreBox {
    IndexView index;
    int level = 0;

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const auto node = static_cast<int>(item);
        Box box{};
        const auto include = [&box](const Coordinate* low, const Coordinate* high, bool isFirst) {
            REFRAIN_IN_VECTORS
            for (int axis = 0; axis < boxAxes; ++axis) {
                box.low[axis] = isFirst ? low[axis] : smaller(box.low[axis], low[axis]);
                box.high[axis] = isFirst ? high[axis] : larger(box.high[axis], high[axis]);
            }
        };
        REFRAIN_OVERLAP_LOADS
        for (std::int64_t at = 0; at < (level == 0 ? 1 << index.leafBits : 0); ++at) {
            const Head head(index.columnPoint(index.memberAt(slotsOf(index, 0, node).begin + at)));
            include(head.at, head.at, at == 0);
        }
        for (int child = 2 * node; level > 0 && child < smaller(2 * node + 2, index.nodesAt(level - 1)); ++child) {
            const Box& inner = index.boxes[index.placeOf(level - 1, child)];
            include(inner.low, inner.high, child == 2 * node);
        }
        index.boxes[index.placeOf(level, node)] = box;
    }
};

/// One item is a row: every `apart`th from `firstRow`. Its key becomes its home, or one past the last if it asks for
/// nothing.
struct FindHome {
    IndexView index;
    const Split* splits = nullptr;
    std::int64_t firstRow = 0;
    int apart = 1;

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const auto i = static_cast<Position>(firstRow + item * apart);
        const WindowView& rows = index.join.rows;
        int place = index.placeOf(0, index.nodesAt(0));
        if (rows.kinds[i] == WindowKind::Ordinary && scoreToBeat(index.join, rows.ledger.best[i]) >= 0) {
            place = 1;
            for (int level = index.levels; level > 0; --level) {
                place = 2 * place + (index.rowPoint(i)[splits[place].axis] >= splits[place].value ? 1 : 0);
            }
        }
        index.queries[item] = makeKey(place - index.placeOf(0, 0), i);
    }
};

/// The one item counts the entries, which are in order, whose key is under `limit`.
struct CountEntries {
    const Entry* entries = nullptr;
    Position count = 0;
    std::uint32_t limit = 0;
    Position* found = nullptr;

    REFRAIN_SHARED void operator()(std::int64_t /*item*/) const {
        Position low = 0;
        for (Position high = count; low < high;) {
            const Position middle = low + (high - low) / 2;
            distancePart(entries[middle]) < limit ? low = middle + 1 : high = middle;
        }
        *found = low;
    }
};

} // namespace refrain::kernels::index
