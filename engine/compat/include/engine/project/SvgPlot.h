// Small SVG pictures for the report, which needs no Qt.
#pragma once

#include "engine/questions/Answer.h"

namespace refrain::report {

/// `text` as it must be written inside HTML or SVG.
std::string escaped(std::string_view text);

/// Curves along the series' whole time axis, the first on top, with `marks` shaded and labelled.
std::string timePlot(const Series& series, const std::vector<std::span<const double>>& curves,
                     std::span<const Entry> marks);

/// Windows over one another, normalised. The first is drawn in the colour of `role`.
std::string shapePlot(const std::vector<std::span<const double>>& windows, EntryRole role);

std::string panPlot(std::span<const PanRow> rows);

} // namespace refrain::report
