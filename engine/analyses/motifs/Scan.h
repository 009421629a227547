// Rough correlations of one window with all others of its length, on binned values.
#pragma once

#include "engine/analyses/motifs/Recording.h"
#include "engine/profile/search/DistanceProfile.h"

#include <deque>

namespace refrain::motifs {

class Scan {
public:
    Scan(const Recording& recording, std::int64_t length);

    /// The windows start `step()` rows apart.
    [[nodiscard]] std::int64_t step() const { return m_step; }
    [[nodiscard]] std::int64_t length() const { return m_length; }
    [[nodiscard]] std::int64_t windows() const { return m_windows; }

    /// Adds to `sums` each window's correlation in this column with `pattern`, stretched to their length.
    void add(std::size_t column, RowRange pattern, std::span<float> sums);

private:
    /// The windows whose bins fall on one grid.
    struct Grid {
        Grid(std::vector<double> means, std::int64_t points)
            : bins(std::move(means)), profile(bins, points, Metric::Normalised, {.threads = 1}) {}

        std::vector<double> bins;
        DistanceProfile profile;
    };

    struct Prepared {
        std::deque<Grid> grids;
        std::vector<char> hasShape; ///< For each window.
    };

    [[nodiscard]] std::vector<double> binsFrom(std::size_t column, std::int64_t row, std::int64_t count) const;
    Prepared& prepared(std::size_t column);

    const Recording& m_recording;
    std::int64_t m_length;
    std::int64_t m_stepsInBin; ///< Wide bins overlap by half, so that some window is nearly aligned with any match.
    std::int64_t m_step;
    std::int64_t m_points;
    std::int64_t m_windows;
    std::vector<Prepared> m_prepared;
    std::vector<double> m_correlations;
};

inline bool isPeakAbove(std::span<const float> sums, std::int64_t at, float least) {
    return sums[at] > least && (at == 0 || sums[at] > sums[at - 1]) &&
           (at + 1 == std::ssize(sums) || sums[at] >= sums[at + 1]);
}

} // namespace refrain::motifs
