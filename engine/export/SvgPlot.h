// Small SVG pictures for the report, which needs no Qt.
#pragma once

#include "engine/study/Pictures.h"

namespace refrain::svg {

/// `text` as it must be written inside HTML or SVG.
std::string escaped(std::string_view text);

/// Curves along the series' whole time axis, the first on top, with `marks` shaded and labelled. A part of a series
/// begins at position `origin` of the whole.
std::string timePlot(const Series& series, const std::vector<std::span<const double>>& curves,
                     std::span<const Finding> marks, std::int64_t origin = 0);

/// The score of every row, with its threshold and a dot for each of `marks`.
std::string scorePlot(const Series& series, const RowScores& scores, std::span<const Finding> marks);

/// A band for each column that has a score, which is darker where that is higher. Of many, those that score highest.
std::string columnScoreMap(const Series& series, const Result& result);

/// The periods from left to right, with their phases from top to bottom.
std::string periodMap(const PeriodMap& map);

/// Windows over one another. The first is drawn in the colour of `kind`.
std::string shapePlot(const std::vector<std::span<const double>>& windows, FindingKind kind, bool normalised = true);

/// The longest window at the top.
std::string windowMap(std::span<const Curve> rows);

} // namespace refrain::svg
