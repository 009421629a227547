// The index as the kernels see it: each window as a short vector of integers, and a k-d tree over the columns' vectors.
// docs/developing/spatial-index.md has the method.
#pragma once

#include "kernels/api/Range.h"
#include "kernels/common/Gate.h"

namespace refrain::kernels::index {

using Coordinate = std::int16_t;

/// No point lies farther from the origin. The squared distance of two points then fits 31 bits.
inline constexpr double sphereRadius = 16000;

inline constexpr int mostAxes = 128;
inline constexpr int usualAxes = 64;

/// The most axes that a window is given. Many pay only in an exact search, and where they leave little of it out.
constexpr int axesFor(std::int64_t window, bool isExact) {
    return static_cast<int>(std::min<std::int64_t>(window, isExact && window < 2 * mostAxes ? mostAxes : usualAxes));
}

/// The leading axes, which the tree splits and its boxes bound.
inline constexpr int boxAxes = 16;

/// The axes that a point is stored with. A GPU has a kernel for each such number.
REFRAIN_SHARED constexpr int paddedAxes(int axes) {
    const int multiple = axes > usualAxes ? 2 * boxAxes : boxAxes;
    return (axes + multiple - 1) / multiple * multiple;
}

/// The points that a kernel compares with a query at once. A leaf is one or more blocks.
inline constexpr int blockPoints = 64;

/// A search takes the tree a branch at a time. A branch holds 2^10 points.
inline constexpr int branchBits = 10;

/// A sort key above a window's position.
using Entry = std::uint64_t;

struct alignas(64) Box {
    Coordinate low[boxAxes];
    Coordinate high[boxAxes];
};

/// The tree is implicit: the node at `level` that holds leaf l is l >> level.
struct IndexView {
    JoinView join;
    int axes = 0;                    ///< A multiple of `boxAxes`.
    double gain = 0;                 ///< Turns a distance between windows into one between points.
    Coordinate* rowPoints = nullptr; ///< `axes` for each window that is Ordinary.
    Coordinate* columnPoints = nullptr;
    Entry* members = nullptr; ///< The columns, in the order of the leaves.
    Position memberCount = 0;
    int leafBits = 0; ///< A leaf holds 2^leafBits points.
    int levels = 0;   ///< That of the root. It is at least a branch's.
    Box* boxes = nullptr;
    Entry* queries = nullptr; ///< Rows, each under its home: the leaf that it falls into. They are in order.
    Position queryCount = 0;

    [[nodiscard]] REFRAIN_SHARED const Coordinate* rowPoint(Position i) const {
        return rowPoints + std::int64_t{i} * axes;
    }
    [[nodiscard]] REFRAIN_SHARED const Coordinate* columnPoint(Position j) const {
        return columnPoints + std::int64_t{j} * axes;
    }

    /// The last member fills up its leaf.
    [[nodiscard]] REFRAIN_SHARED Position memberAt(std::int64_t slot) const {
        return indexPart(members[smaller<std::int64_t>(slot, memberCount - 1)]);
    }

    [[nodiscard]] REFRAIN_SHARED int branchLevel() const { return branchBits - leafBits; }
    [[nodiscard]] REFRAIN_SHARED int nodesAt(int level) const {
        return static_cast<int>(((memberCount - std::int64_t{1}) >> (leafBits + level)) + 1);
    }
    [[nodiscard]] REFRAIN_SHARED int blocks() const { return (nodesAt(0) << leafBits) / blockPoints; }

    /// Where a node stands in an array over the whole tree.
    [[nodiscard]] REFRAIN_SHARED int placeOf(int level, int node) const { return (1 << (levels - level)) + node; }

    [[nodiscard]] REFRAIN_SHARED int homeOf(std::int64_t query) const {
        return static_cast<int>(distancePart(queries[query]));
    }

    /// The column that `key`, a row's best, says has been measured, or -1. A list's may be only a threshold.
    [[nodiscard]] REFRAIN_SHARED Position heldIn(std::uint64_t key) const {
        return join.kind == ProfileKind::KNearest ? -1 : indexPart(key);
    }

    /// Any column that is nearer to row i than `key` has its point within this distance of the row's. It is negative
    /// when the row asks for nothing. Rounding moves a coordinate by 1/2, and Projection.h allows itself 1/32.
    [[nodiscard]] REFRAIN_SHARED double reachOf(std::uint64_t key) const {
        const double distance = key == emptyKey ? 2 * sphereRadius : distanceOfKey(join, key) * gain * (1 + 0x1p-20);
        const double rounding = 1.0625 * std::sqrt(static_cast<double>(axes));
        return scoreToBeat(join, key) < 0 ? -1 : smaller(distance, 2 * sphereRadius) + rounding;
    }
};

/// A share of the search: some groups of queries, each against some branches. A group meets the branch `home ^ turn` in
/// each turn, so that the nearer subtrees come first.
struct SearchBatch {
    Range groups;
    Range turns;
    /// A sample takes only one of so many groups, and of so many turns. It counts what it would measure.
    int groupsApart = 1;
    int turnsApart = 1;
    bool measures = true;
    /// A group may stop at so many, on a device where a flood of them would take long.
    std::uint64_t mostDirectSums = ~std::uint64_t{0};

    [[nodiscard]] REFRAIN_SHARED std::int64_t groupCount() const {
        return (groups.size() + groupsApart - 1) / groupsApart;
    }
    [[nodiscard]] REFRAIN_SHARED std::int64_t groupAt(std::int64_t item) const {
        return smaller(groups.begin + item * groupsApart + groupsApart / 2, groups.end - 1);
    }
    [[nodiscard]] REFRAIN_SHARED int firstTurnOf(std::int64_t item) const {
        return static_cast<int>(turns.begin + item % turnsApart);
    }
};

/// The work that a batch took.
struct SearchTally {
    std::uint64_t boxTests = 0;    ///< Of one query against one box.
    std::uint64_t blockLoads = 0;  ///< Of a block for a group.
    std::uint64_t scans = 0;       ///< Of one query against one block.
    std::uint64_t laterStages = 0; ///< Of one query against part of a block, beyond the first axes.
    std::uint64_t directSums = 0;
    bool isCutShort = false;
};

/// Each query is compared with `parts` runs of `blocksInPart` blocks around its home, and takes the nearest of each.
struct Matching {
    int parts = 1;
    int blocksInPart = 1;

    [[nodiscard]] REFRAIN_SHARED Range blocksOf(const IndexView& index, int home, int part) const {
        const int all = smaller(parts * blocksInPart, index.blocks());
        const int middle = static_cast<int>(((2 * std::int64_t{home} + 1) << index.leafBits) / (2 * blockPoints));
        const int first = larger(smaller(middle - all / 2, index.blocks() - all), 0);
        return {first + std::int64_t{all} * part / parts, first + std::int64_t{all} * (part + 1) / parts};
    }
};

} // namespace refrain::kernels::index
