// The part of a problem that one tile needs, as a smaller problem of its own.
#pragma once

#include "engine/profile/PendingPairs.h"

#include <vector>

namespace refrain {

class Excerpt {
public:
    /// Borrows the values of `whole`. Each patch holds a pair.
    Excerpt(const kernels::JoinProblem& whole, const Patches& tile);

    Excerpt(const Excerpt&) = delete;
    Excerpt& operator=(const Excerpt&) = delete;

    /// The most windows in the excerpt of a tile, in sides of the tile. Two windows' lengths come on top.
    static std::int64_t sidesNeeded(const kernels::JoinProblem& whole);

    [[nodiscard]] const kernels::JoinProblem& problem() const { return m_problem; }
    [[nodiscard]] const kernels::Placements& placements() const { return m_placements; }

    /// The same pairs, in the excerpt's positions. The patch lies in the tile.
    [[nodiscard]] kernels::Patch inExcerpt(const kernels::Patch& patch) const;

private:
    void cutFromOneSeries(kernels::Range rows, kernels::Range columns);
    void cutFromTwoSeries(kernels::Range rows, kernels::Range columns);
    [[nodiscard]] std::span<const double> valuesOf(std::span<const double> series, kernels::Range windows) const;

    kernels::JoinProblem m_problem;
    kernels::Placements m_placements;
    std::vector<double> m_joined;
    kernels::Range m_rows; ///< Those of the tile that hold a pair.
    std::int64_t m_rowOrigin = 0;
    std::int64_t m_columnOrigin = 0;
};

} // namespace refrain
