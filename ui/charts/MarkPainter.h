// Draws what the analyst has said about stretches of the series, and where an answer's entries lie.
#pragma once

#include "ui/charts/TracePainter.h"

namespace refrain::ui {

struct ThemeColors;
class Workspace;

/// Behind the trace: the masked, normal and marked ranges.
void paintRanges(QPainter& painter, const Workspace& workspace, const PlotScale& scale, const ThemeColors& colors);

/// Over the trace: the names of those ranges, of the notes and of the entries, as far as they fit.
void paintFlags(QPainter& painter, const Workspace& workspace, const PlotScale& scale, const ThemeColors& colors);

} // namespace refrain::ui
