// Draws what the analyst has said about stretches of the series, and where an answer's entries lie.
#pragma once

#include "ui/charts/TracePainter.h"

#include <vector>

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

/// Puts dots on a trace, and names each unless that would cover an earlier name. So better findings go first.
class DotPainter {
public:
    struct Dot {
        QPointF point;
        QColor color;
        bool isSelected = false;
        bool isNamedBelow = false;
        bool isHollow = false;
    };

    DotPainter(QPainter& painter, const QRectF& area, const ThemeColors& colors);

    void operator()(const Dot& dot, std::string_view name);

private:
    QPainter& m_painter;
    QRectF m_area;
    const ThemeColors& m_colors;
    std::vector<QRectF> m_labels;
};

} // namespace refrain::ui
