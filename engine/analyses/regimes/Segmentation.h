// Where a series changes its behaviour, and which of its stretches are the same. docs/using/regimes.md has the method.
//
//     for (const RegimeStretch& stretch : segmentSeries({values}).stretches) { paint(stretch.rows, stretch.regime); }
#pragma once

#include "engine/profile/Task.h"

namespace refrain {

enum class Change { Shape, Level, Spread, Trend };

struct RegimeBoundary {
    std::int64_t row = 0; ///< The first of the new regime.
    Change change = Change::Shape;
    /// Of a change of shape: how alike the two sides' shapes are, from 0 to 1. Of any other: the share of the variance
    /// that it leaves.
    double crossings = 1;
    double clarity = 0;                    ///< From 1 up, chance is unlikely to give it.
    std::vector<std::size_t> columns = {}; ///< Places in the list given: those that change here, the clearest first.

    [[nodiscard]] bool isClear() const { return clarity >= 1; }
};

struct RegimeStretch {
    RowRange rows;
    int regime = 0;   ///< From 0, in order of appearance. One that returns keeps its number.
    RowRange typical; ///< A window that is typical of that regime, in any of its stretches.

    bool operator==(const RegimeStretch&) const = default;
};

struct Segmentation {
    std::vector<RegimeBoundary> boundaries; ///< The clearest first.
    std::vector<RegimeStretch> stretches;   ///< In order, and together the whole series.
    std::vector<double> crossings;          ///< For a cut at each row, among the stretches on either side.
};

struct SegmentationOptions {
    /// Of stretches. Absent for as many as are clear. A short series may have no room for them all.
    std::optional<int> count = std::nullopt;
    std::optional<std::int64_t> window =
        std::nullopt; ///< The length of a typical window; absent for the suggested one.
};

/// `columns` are of one length. Throws Stopped.
Segmentation segmentSeries(const std::vector<std::span<const double>>& columns, const SegmentationOptions& options = {},
                           const Task& task = {});

/// By FLUSS, which names no stretches, from the profile at `window`. `crossings` has a value for each window. With no
/// `count` of regimes, only the clear boundaries are given.
Segmentation segmentByFluss(std::span<const double> series, std::int64_t window, std::optional<int> count,
                            const Task& task = {});

/// "A", "B", ... "Z", "AA".
std::string regimeName(int regime);

} // namespace refrain
