// Where the mix of shapes changes, in some columns together. The cost of a stretch is its cells' squared distance from
// their mean mix, as in Arlot, Celisse and Harchaoui, "A kernel multiple change-point algorithm" (2019).
#pragma once

#include "engine/analyses/regimes/Segmentation.h"
#include "engine/analyses/regimes/ShapeMix.h"
#include "engine/stats/Partition.h"

namespace refrain::regimes {

/// The cells in which the shapes of a series of so many rows are counted.
std::int64_t cellsFor(std::int64_t rows);

class ShapeChanges {
public:
    /// Borrows the mixes. `cycle` is the series' period, or 0.
    ShapeChanges(std::vector<const ShapeMix*> mixes, std::int64_t rows, std::int64_t cycle);

    /// In order, to the nearest cell. Their columns are places among the mixes.
    [[nodiscard]] std::vector<RegimeBoundary> clearBoundaries() const;
    [[nodiscard]] std::vector<RegimeBoundary> bestBoundaries(std::int64_t count) const;

    /// The row near the meeting of two stretches at which the mix turns from the one to the other.
    [[nodiscard]] std::int64_t sharpened(RowRange before, RowRange after) const;

    [[nodiscard]] std::int64_t shortestRows() const { return rowAt(m_shortest); }

    /// The cosine of two stretches' mixes: 1 for the same shapes, and about 0 when they have none in common.
    [[nodiscard]] double likenessOf(RowRange a, RowRange b) const;

    /// The same for the two parts of `rows` on either side of `cut`, but for what chance gives parts of their lengths.
    [[nodiscard]] double likenessAcross(RowRange rows, std::int64_t cut) const;

    /// The squared distance between their mixes, less what chance gives stretches of their lengths.
    [[nodiscard]] double distanceOf(RowRange a, RowRange b) const;

    /// The middle of the part of `rows` whose mix is most like that of them all.
    [[nodiscard]] std::int64_t typicalRow(RowRange rows, std::int64_t window) const;

private:
    using Cells = kernels::Range;

    [[nodiscard]] std::int64_t rowAt(Place cell) const { return cell * m_rows / m_cells; }
    [[nodiscard]] Cells cellsOf(RowRange rows) const;
    [[nodiscard]] double dot(Cells a, Cells b) const;
    [[nodiscard]] double gainOf(Place begin, Place cut, Place end) const;
    [[nodiscard]] double noiseIn(Cells cells, Place width) const;
    [[nodiscard]] double clarityOf(Place begin, Place cut, Place end) const;
    [[nodiscard]] double usualGain() const;
    [[nodiscard]] std::vector<RegimeBoundary> boundariesAt(std::span<const Place> edges) const;

    std::vector<const ShapeMix*> m_mixes;
    std::int64_t m_rows;
    Place m_cells;
    Place m_shortest;
    Eigen::MatrixXd m_sums; ///< Of the cells' dot products, over all cells before, along both sides.
    Partition m_partition;
    double m_noise; ///< The usual gain of a cut between two short stretches.
};

} // namespace refrain::regimes
