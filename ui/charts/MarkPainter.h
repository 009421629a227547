// Draws what the analyst has said about stretches of the series, and where an answer's entries lie.
#pragma once

#include "ui/charts/TracePainter.h"

namespace refrain::ui {

struct ThemeColors;
class Workspace;

/// Behind the trace: the masked, normal and marked ranges.
void paintRanges(QPainter& painter, const Workspace& workspace, const PlotScale& scale, const ThemeColors& colors);

/// Over the trace: the events, and the names of those ranges, of the notes and of the entries, as far as they fit. Of
/// the notes about one column, only those about `column` are drawn.
void paintFlags(QPainter& painter, const Workspace& workspace, std::string_view column, const PlotScale& scale,
                const ThemeColors& colors);

/// The notes about that column alone, for its lane.
void paintColumnNotes(QPainter& painter, const Workspace& workspace, std::string_view column, const PlotScale& scale,
                      const ThemeColors& colors);

} // namespace refrain::ui
