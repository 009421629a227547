#include "ui/charts/MarkPainter.h"

#include "ui/models/Workspace.h"
#include "ui/text/Formatting.h"
#include "ui/theme/Theme.h"

#include <QPainter>

namespace refrain::ui {
namespace {

/// Of those in view, and of those that are looked at.
constexpr int maxFlaggedFindings = 100;
constexpr std::size_t maxVisitedFindings = 5000;

/// Empty when the rows are out of view.
QRectF bandOfRows(const PlotScale& scale, RowRange rows) {
    const auto edge = [&](std::int64_t at) {
        return std::clamp(scale.x(static_cast<double>(at)), scale.area.left() - 10, scale.area.right() + 10);
    };
    const double left = edge(rows.begin);
    return QRectF(left, scale.area.top(), std::max(edge(rows.end - 1) - left, 2.0), scale.area.height())
        .intersected(scale.area);
}

void paintBand(QPainter& painter, std::span<const NamedSpan> spans, const PlotScale& scale, const ThemeColors& colors) {
    for (const NamedSpan& span : spans) {
        QRectF band = bandOfRows(scale, span.rows);
        if (band.isEmpty()) {
            continue;
        }
        const QColor color = colors.ofSpan(span.colour);
        painter.fillRect(band, withAlpha(color, 0.09));
        band.setTop(band.bottom() - painter.fontMetrics().height());
        paintLabel(painter, band, fromUtf8(span.name), colors.surface, withAlpha(color, 0.85));
    }
}

/// Bars along the foot. Those that the analyst has labelled or accepted are taller, and say their label where it fits.
void paintEvents(QPainter& painter, std::span<const ListedEvent> events, const PlotScale& scale,
                 const ThemeColors& colors) {
    painter.setRenderHint(QPainter::Antialiasing, false);
    const double line = painter.fontMetrics().height();
    for (const bool telling : {false, true}) {
        double paintedTo = 0;
        double writtenTo = 0;
        for (const ListedEvent& event : events) {
            const bool isRejected = event.verdict == Verdict::Rejected;
            if (telling != (!isRejected && (!event.label.empty() || event.verdict == Verdict::Accepted))) {
                continue;
            }
            QRectF band = bandOfRows(scale, event.rows);
            if (band.isEmpty() || band.right() < paintedTo + 1) {
                continue;
            }
            paintedTo = band.right();
            const QColor color = telling ? colors.warning : isRejected ? colors.disabled : colors.motif;
            band.setTop(band.bottom() - (telling ? 8 : 3));
            painter.fillRect(band.adjusted(0, 0, band.width() > 6 ? -2 : 0, 0), color);
            if (!event.label.empty() && band.left() >= writtenTo) {
                const QString text = nameText(event.label).left(40);
                const QRectF label(band.left(), band.top() - line, painter.fontMetrics().horizontalAdvance(text) + 4,
                                   line);
                paintLabel(painter, label, text, color, withAlpha(colors.surface, 0.8));
                writtenTo = label.right() + line;
            }
        }
    }
}

/// Marks stretches along the top, and names each unless that would cover an earlier name.
class FlagPainter {
public:
    FlagPainter(QPainter& painter, const PlotScale& scale, const ThemeColors& colors)
        : m_painter(painter), m_scale(scale), m_colors(colors) {}

    void operator()(const ListedNote& note) {
        (*this)(note.rows, nameText(note.label.empty() ? note.text : note.label), m_colors.warning);
    }

    void operator()(RowRange rows, const QString& name, const QColor& color, bool withPole = false) {
        const QRectF band = bandOfRows(m_scale, rows);
        if (band.isEmpty()) {
            return;
        }
        m_painter.fillRect(QRectF(band.topLeft(), QSizeF(band.width(), 3)), color);
        if (withPole) {
            m_painter.fillRect(QRectF(band.topLeft(), QSizeF(1.5, band.height())), color);
        }
        const QFontMetrics metrics = m_painter.fontMetrics();
        const QString text = metrics.elidedText(name, Qt::ElideRight, 320);
        QRectF label(band.left() + 2, band.top() + 3, metrics.horizontalAdvance(text) + 6, metrics.height());
        label.moveRight(std::min(label.right(), m_scale.area.right()));
        if (std::ranges::none_of(m_taken, [&](const QRectF& other) { return other.intersects(label); })) {
            m_taken.push_back(label);
            paintLabel(m_painter, label, text, color, withAlpha(m_colors.surface, 0.88));
        }
    }

private:
    QPainter& m_painter;
    const PlotScale& m_scale;
    const ThemeColors& m_colors;
    std::vector<QRectF> m_taken;
};

} // namespace

void paintRanges(QPainter& painter, const Workspace& workspace, const PlotScale& scale, const ThemeColors& colors) {
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const RowRange rows : workspace.annotations().picking.mask.ranges) {
        painter.fillRect(bandOfRows(scale, rows), QBrush(withAlpha(colors.muted, 0.45), Qt::BDiagPattern));
    }
    for (const RowRange normal : workspace.annotations().normal) {
        painter.fillRect(bandOfRows(scale, normal), withAlpha(colors.motif, 0.06));
    }
    if (workspace.result()) {
        paintBand(painter, workspace.result()->band, scale, colors);
    }
    if (const std::optional<RowRange> marked = workspace.marked()) {
        painter.fillRect(bandOfRows(scale, *marked), withAlpha(colors.accent, 0.18));
    }
}

void paintColumnNotes(QPainter& painter, const Workspace& workspace, std::string_view column, const PlotScale& scale,
                      const ThemeColors& colors) {
    FlagPainter flag(painter, scale, colors);
    for (const ListedNote& note : workspace.annotations().notes) {
        if (note.outside.empty() && note.column == column) {
            flag(note);
        }
    }
}

void paintFlags(QPainter& painter, const Workspace& workspace, std::string_view column, const PlotScale& scale,
                const ThemeColors& colors) {
    paintEvents(painter, workspace.annotations().events, scale, colors);
    FlagPainter flag(painter, scale, colors);
    if (const std::optional<RowRange> marked = workspace.marked()) {
        flag(*marked, QObject::tr("%1 rows · right-click to use").arg(countText(marked->size())), colors.accent);
    }
    for (const ListedNote& note : workspace.annotations().notes) {
        if (note.outside.empty() && (note.column.empty() || note.column == column)) {
            flag(note);
        }
    }
    for (const RowRange normal : workspace.annotations().normal) {
        flag(normal, QObject::tr("normal"), colors.motif);
    }
    const ResultData* shown =
        (workspace.tab() != nullptr ? workspace.result() : workspace.list(FindingKind::Anomaly)).get();
    if (shown == nullptr || shown->analysis.pictures.marks == Pictures::Marks::None) {
        return;
    }
    const bool isBoundary = shown->analysis.pictures.marks == Pictures::Marks::Boundaries;
    int flagged = 0;
    for (const Finding& finding :
         std::span(shown->findings()).first(std::min(shown->findings().size(), maxVisitedFindings))) {
        const RowRange rows{finding.position, finding.position + (isBoundary ? 1 : finding.length)};
        if (finding.outside || bandOfRows(scale, rows).isEmpty()) {
            continue;
        }
        flag(rows, nameText(finding.label), finding.kind == FindingKind::Repeat ? colors.motif : colors.anomaly,
             isBoundary);
        if (++flagged == maxFlaggedFindings) {
            return;
        }
    }
}

DotPainter::DotPainter(QPainter& painter, const QRectF& area, const ThemeColors& colors)
    : m_painter(painter), m_area(area), m_colors(colors) {
    painter.setRenderHint(QPainter::Antialiasing);
}

void DotPainter::operator()(const Dot& dot, std::string_view name) {
    m_painter.setPen(QPen(dot.isHollow ? dot.color : m_colors.surface, 1.5));
    m_painter.setBrush(dot.isHollow ? m_colors.surface : dot.color);
    m_painter.drawEllipse(dot.point, dot.isHollow ? 3 : 4, dot.isHollow ? 3 : 4);

    const QString text = fromUtf8(name);
    QRectF label(0, 0, m_painter.fontMetrics().horizontalAdvance(text) + 8, m_painter.fontMetrics().height());
    const double offset = label.height() / 2 + 6;
    const bool below = dot.isNamedBelow && dot.point.y() + offset + label.height() / 2 <= m_area.bottom();
    label.moveCenter({std::clamp(dot.point.x(), m_area.left() + label.width() / 2, m_area.right() - label.width() / 2),
                      std::max(dot.point.y() + (below ? offset : -offset), m_area.top() + label.height() / 2)});
    if (std::ranges::none_of(m_labels, [&](const QRectF& other) { return other.intersects(label); })) {
        m_labels.push_back(label);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(dot.isSelected ? dot.color : withAlpha(m_colors.surface, 0.88));
        m_painter.drawRoundedRect(label, 3, 3);
        m_painter.setPen(dot.isSelected ? m_colors.surface : dot.color);
        m_painter.drawText(label, Qt::AlignCenter, text);
    }
}

} // namespace refrain::ui
