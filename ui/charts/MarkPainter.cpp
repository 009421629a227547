#include "ui/charts/MarkPainter.h"

#include "ui/models/Formatting.h"
#include "ui/models/Workspace.h"
#include "ui/theme/Theme.h"

#include <QPainter>

namespace refrain::ui {
namespace {

constexpr std::size_t mostFlaggedFindings = 100;

/// Empty when the rows are out of view.
QRectF bandOfRows(const PlotScale& scale, RowRange rows) {
    const auto edge = [&](std::int64_t at) {
        return std::clamp(scale.x(static_cast<double>(at)), scale.area.left() - 10, scale.area.right() + 10);
    };
    const double left = edge(rows.begin);
    return QRectF(left, scale.area.top(), std::max(edge(rows.end - 1) - left, 2.0), scale.area.height())
        .intersected(scale.area);
}

void paintRegimeBand(QPainter& painter, std::span<const RegimeStretch> stretches, const PlotScale& scale,
                     const ThemeColors& colors) {
    for (const RegimeStretch& stretch : stretches) {
        QRectF band = bandOfRows(scale, stretch.rows);
        if (band.isEmpty()) {
            continue;
        }
        const QColor color = colors.ofRegime(stretch.regime);
        painter.fillRect(band, withAlpha(color, 0.09));
        band.setTop(band.bottom() - painter.fontMetrics().height());
        painter.fillRect(band, withAlpha(color, 0.85));
        painter.setPen(colors.surface);
        painter.drawText(band, Qt::AlignCenter, fromUtf8(regimeName(stretch.regime)));
    }
}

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
        paintRegimeBand(painter, workspace.result()->result->stretches, scale, colors);
    }
    if (const std::optional<RowRange> marked = workspace.marked()) {
        painter.fillRect(bandOfRows(scale, *marked), withAlpha(colors.accent, 0.18));
    }
}

void paintFlags(QPainter& painter, const Workspace& workspace, const PlotScale& scale, const ThemeColors& colors) {
    std::vector<QRectF> taken;
    const auto flag = [&](RowRange rows, const QString& name, const QColor& color, bool withPole = false) {
        const QRectF band = bandOfRows(scale, rows);
        if (band.isEmpty()) {
            return;
        }
        painter.fillRect(QRectF(band.topLeft(), QSizeF(band.width(), 3)), color);
        if (withPole) {
            painter.fillRect(QRectF(band.topLeft(), QSizeF(1.5, band.height())), color);
        }
        const QString text = painter.fontMetrics().elidedText(name, Qt::ElideRight, 320);
        QRectF label(band.left() + 2, band.top() + 3, painter.fontMetrics().horizontalAdvance(text) + 6,
                     painter.fontMetrics().height());
        label.moveRight(std::min(label.right(), scale.area.right()));
        if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(label); })) {
            taken.push_back(label);
            painter.fillRect(label, withAlpha(colors.surface, 0.88));
            painter.setPen(color);
            painter.drawText(label, Qt::AlignCenter, text);
        }
    };
    if (const std::optional<RowRange> marked = workspace.marked()) {
        flag(*marked, QObject::tr("%1 rows · right-click to use").arg(countText(marked->size())), colors.accent);
    }
    for (const ListedNote& note : workspace.annotations().notes) {
        if (note.outside.empty()) {
            flag(note.rows, nameText(note.label.empty() ? note.text : note.label), colors.warning);
        }
    }
    for (const RowRange normal : workspace.annotations().normal) {
        flag(normal, QObject::tr("normal"), colors.motif);
    }
    const ResultData* shown =
        (workspace.tab() != nullptr ? workspace.result() : workspace.list(MainList::Anomalies)).get();
    if (shown == nullptr || shown->analysis.presentation.marks == Presentation::Marks::None) {
        return;
    }
    const bool isBoundary = shown->analysis.presentation.marks == Presentation::Marks::Boundaries;
    for (const Finding& finding :
         std::span(shown->findings()).first(std::min(shown->findings().size(), mostFlaggedFindings))) {
        if (finding.other) {
            continue;
        }
        flag({finding.position, finding.position + (isBoundary ? 1 : finding.length)}, nameText(finding.label),
             finding.kind == FindingKind::Repeat ? colors.motif : colors.anomaly, isBoundary);
    }
}

} // namespace refrain::ui
