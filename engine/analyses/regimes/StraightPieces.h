// Cuts one measure of the rows into straight pieces, and judges the cuts against noise that may wander.
#pragma once

#include "engine/analyses/regimes/Segmentation.h"
#include "engine/stats/LineFit.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Partition.h"

namespace refrain::regimes {

/// The variance of what changes from row to row.
double noiseOf(std::span<const double> values);

class StraightPieces {
public:
    /// With a `cycle`, the pieces are several cycles long. Those of a spread are level.
    StraightPieces(std::vector<double> values, std::int64_t cycle, bool isSpread);

    /// Each in order.
    [[nodiscard]] std::vector<RegimeBoundary> clearBoundaries() const;
    [[nodiscard]] std::vector<RegimeBoundary> bestBoundaries(std::int64_t count) const;

    /// The values, less the few lines that are seen at a glance.
    [[nodiscard]] std::vector<double> withoutOutline() const;

    /// The variance of noise that has no memory, from the steps between rows.
    [[nodiscard]] double noise() const { return m_noise; }

private:
    struct Sides;

    [[nodiscard]] std::vector<std::int64_t> placesToCut() const;
    [[nodiscard]] LineFit lineBetween(Place begin, Place end) const;
    [[nodiscard]] Sides sidesOf(Place begin, Place cut, Place end) const;
    [[nodiscard]] double clarityOf(const Sides& sides) const;
    [[nodiscard]] std::int64_t sharpened(const Sides& sides, RowRange near) const;
    [[nodiscard]] std::vector<RegimeBoundary> boundariesAt(std::span<const Place> edges) const;

    std::vector<double> m_values;
    std::int64_t m_cycle;
    bool m_isSpread;
    RunningMean m_means;
    double m_noise;
    double m_visibleSquares;   ///< That a shift explains which is seen at a glance.
    double m_visibleStatistic; ///< That it needs.
    std::int64_t m_shortest;
    std::vector<std::int64_t> m_places; ///< The row of each.
    std::vector<LineFit> m_lines;       ///< From each place to the next.
    Partition m_partition;
};

} // namespace refrain::regimes
