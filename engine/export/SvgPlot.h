// Detail: small SVG pictures for the report, which needs no Qt.
#pragma once

#include "engine/algorithms/Calendar.h"
#include "engine/study/Result.h"

namespace refrain::svg {

/// `text` as it must be written inside HTML or SVG.
std::string escaped(std::string_view text);

/// Curves along the series' whole time axis, the first on top, with `marks` shaded and labelled.
std::string timePlot(const Series& series, const std::vector<std::span<const double>>& curves,
                     std::span<const Finding> marks);

/// The same for a part of a series, which begins at position `origin` of the whole.
std::string timePlot(const Series& series, const std::vector<std::span<const double>>& curves,
                     std::span<const Finding> marks, std::int64_t origin);

/// The periods from left to right, with their hours from top to bottom.
std::string calendarPlot(const Calendar& calendar);

/// Windows over one another, normalised. The first is drawn in the colour of `kind`.
std::string shapePlot(const std::vector<std::span<const double>>& windows, FindingKind kind);

std::string panPlot(std::span<const PanRow> rows);

} // namespace refrain::svg
