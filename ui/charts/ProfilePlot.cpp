#include "ui/charts/ProfilePlot.h"

#include "ui/models/FindingsModel.h"
#include "ui/models/Formatting.h"
#include "ui/theme/Theme.h"

#include <QPainter>

#include <algorithm>

namespace refrain::ui {

ProfilePlot::ProfilePlot(Workspace& workspace, const Theme& theme, QWidget* parent)
    : TimePlot(workspace, theme, parent) {
    setObjectName("profilePlot");
    setAccessibleName(tr("Matrix profile"));
    connect(&workspace, &Workspace::profileChanged, this, &ProfilePlot::refresh);
    connect(&workspace, &Workspace::findingsChanged, this, &ProfilePlot::repaintData);
}

Plot::Heading ProfilePlot::heading() const {
    Heading words{.title = tr("Matrix profile")};
    if (const ProfileData* profile = workspace().profile().get()) {
        words.detail = tr("window %1").arg(countText(profile->result.window));
        words.corner = tr("low: a repeated shape · high: an unusual one");
        if (profile->state == ProfileState::Running) {
            words.badge = tr("Best so far");
        } else if (profile->state == ProfileState::Partial) {
            words.badge = tr("Partial: stopped at %1").arg(percentText(profile->fractionDone));
            words.corner = tr("true distances may be lower");
        }
    }
    return words;
}

void ProfilePlot::setPlaceholder(const QString& text) {
    m_placeholder = text;
    repaintData();
}

const MinMaxPyramid* ProfilePlot::trace() const {
    return workspace().profile() ? &workspace().profile()->pyramid : nullptr;
}

QColor ProfilePlot::traceColor() const {
    return colors().profile;
}

/// The same at every zoom, so that a height always means the same. The room at both ends is for the markers' labels.
Span ProfilePlot::valueRange() const {
    const double highest = trace() != nullptr ? trace()->extent().high : 0;
    const double top = highest > 0 ? highest : 1;
    return {-0.12 * top, 1.18 * top};
}

void ProfilePlot::paintData(QPainter& painter) const {
    if (trace() == nullptr) {
        paintPlaceholder(painter, m_placeholder);
        return;
    }
    if (trace()->extent().isEmpty()) {
        const bool complete = workspace().profile()->state == ProfileState::Complete;
        paintPlaceholder(painter, complete ? tr("No window has a neighbour.") : tr("No neighbours found yet."));
        return;
    }
    paintSelection(painter);
    paintGaps(painter);
    paintTrace(painter, *trace(), scale(), {.color = traceColor()});
    paintMarkers(painter);
}

void ProfilePlot::paintMarkers(QPainter& painter) const {
    const Findings* findings = workspace().findings().get();
    if (findings == nullptr) {
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(scaledFont(font(), 0.8, true));
    const QRectF area = plotArea();
    std::vector<QRectF> labels;
    const auto mark = [&](Selection finding, std::int64_t position, double distance) {
        const QPointF point(scale().x(static_cast<double>(position)), scale().y(distance));
        if (!area.contains(point)) {
            return;
        }
        const bool isMotif = finding.kind == FindingKind::Motif;
        const QColor color = isMotif ? colors().motif : colors().anomaly;
        painter.setPen(QPen(colors().surface, 1.5));
        painter.setBrush(color);
        painter.drawEllipse(point, 4, 4);

        const QString name = findingName(finding);
        QRectF label(0, 0, painter.fontMetrics().horizontalAdvance(name) + 8, painter.fontMetrics().height());
        const double offset = label.height() / 2 + 6;
        const bool below = isMotif && point.y() + offset + label.height() / 2 <= area.bottom();
        label.moveCenter({std::clamp(point.x(), area.left() + label.width() / 2, area.right() - label.width() / 2),
                          std::max(point.y() + (below ? offset : -offset), area.top() + label.height() / 2)});
        // Better findings come first, and keep their place.
        if (std::none_of(labels.begin(), labels.end(), [&](const QRectF& other) { return other.intersects(label); })) {
            labels.push_back(label);
            const bool selected = workspace().selection() == finding;
            painter.setPen(Qt::NoPen);
            painter.setBrush(selected ? color : withAlpha(colors().surface, 0.88));
            painter.drawRoundedRect(label, 3, 3);
            painter.setPen(selected ? colors().surface : color);
            painter.drawText(label, Qt::AlignCenter, name);
        }
    };
    for (int rank = 0; rank < std::ssize(findings->discords); ++rank) {
        mark({FindingKind::Anomaly, rank}, findings->discords[rank].position, findings->discords[rank].distance);
    }
    for (int rank = 0; rank < std::ssize(findings->motifs); ++rank) {
        const Motif& motif = findings->motifs[rank];
        mark({FindingKind::Motif, rank}, motif.positions[0], motif.distance);
        mark({FindingKind::Motif, rank}, motif.positions[1], motif.distance);
    }
}

} // namespace refrain::ui
