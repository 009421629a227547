// Parallelograms of the distance matrix.
#pragma once

#include "kernels/api/Range.h"

namespace refrain::kernels {

/// The pairs (i, i + d) with i in `rows` and d in `diagonals`.
struct Patch {
    Range rows;
    Range diagonals;

    /// Drops the rows that meet none of the `columnCount` columns.
    [[nodiscard]] Patch trimmed(std::int64_t columnCount) const {
        return {rows.within({1 - diagonals.end, columnCount - diagonals.begin}), diagonals};
    }

    [[nodiscard]] Patch within(const Patch& other) const {
        return {rows.within(other.rows), diagonals.within(other.diagonals)};
    }

    /// The pairs whose column exists.
    [[nodiscard]] std::int64_t pairs(std::int64_t columnCount) const;

    bool operator==(const Patch&) const = default;
};

} // namespace refrain::kernels
