#include "ui/charts/TimePlot.h"

#include "ui/charts/MarkPainter.h"
#include "ui/models/Workspace.h"

#include <QPainter>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>

namespace refrain::ui {
namespace {

constexpr double wheelNotch = 120;
constexpr double narrowestBand = 3;
constexpr double longestClick = 4;

/// With more, slivers would hide the series, and become ticks at its foot.
constexpr std::size_t maxNarrowBands = 30;

/// The first gap that ends after `position`.
std::span<const Gap>::iterator firstGapAfter(std::span<const Gap> gaps, double position) {
    return std::partition_point(gaps.begin(), gaps.end(),
                                [=](const Gap& gap) { return static_cast<double>(gap.rowAfter) <= position; });
}

} // namespace

TimePlot::TimePlot(Workspace& workspace, const Theme& theme, const QString& name, const QString& title,
                   QColor ThemeColors::* ink)
    : Plot(theme, name, title), m_workspace(workspace), m_ink(ink) {
    setMouseTracking(true);

    setCursor(Qt::CrossCursor);
    connect(&workspace, &Workspace::seriesChanged, this, &TimePlot::refresh);
    connect(&workspace, &Workspace::profileChanged, this, &TimePlot::refresh);
    connect(&workspace.view(), &ViewRange::changed, this, &TimePlot::refresh);
    connect(&workspace, &Workspace::selectionChanged, this, &TimePlot::repaintData);
    connect(&workspace, &Workspace::cursorMoved, this, &TimePlot::repaintData);
    connect(&workspace, &Workspace::listChanged, this, &TimePlot::repaintData);
    connect(&workspace, &Workspace::tabChanged, this, &TimePlot::repaintData);
    connect(&workspace, &Workspace::markedChanged, this, &TimePlot::repaintData);
    connect(&workspace, &Workspace::annotationsChanged, this, &TimePlot::repaintData);
    connect(&workspace, &Workspace::resultChanged, this, &TimePlot::refresh);
}

QRectF TimePlot::windowBand(std::int64_t position, std::int64_t window) const {
    const QRectF& area = m_scale.area;
    const auto edge = [&](std::int64_t at) {
        return std::clamp(m_scale.x(static_cast<double>(at)), area.left() - 10, area.right() + 10);
    };
    const double left = edge(position);
    const double right = edge(position + window - 1);
    const double widening = std::max(0.0, narrowestBand - (right - left)) / 2;
    return QRectF(QPointF(left - widening, area.top()), QPointF(right + widening, area.bottom())).intersected(area);
}

std::span<const Gap> TimePlot::visibleGaps() const {
    const std::span<const Gap> gaps = m_workspace.series()->table->gaps;
    const auto first = firstGapAfter(gaps, m_scale.positions.first);
    return {first, std::partition_point(first, gaps.end(), [this](const Gap& gap) {
                return static_cast<double>(gap.rowBefore) < m_scale.positions.last;
            })};
}

void TimePlot::paintGaps(QPainter& painter) const {
    const std::span<const Gap> gaps = visibleGaps();
    const QRectF& area = m_scale.area;
    const bool few = gaps.size() <= maxGapLines;
    const double rowsPerMark = 2 * m_scale.positions.width() / area.width();

    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(QPen(withAlpha(colors().warning, 0.8), 1, few ? Qt::DashLine : Qt::SolidLine));
    for (auto gap = gaps.begin(); gap != gaps.end();
         gap = firstGapAfter(gaps, static_cast<double>(gap->rowAfter) + rowsPerMark)) {
        const double left = std::max(m_scale.x(static_cast<double>(gap->rowBefore)), area.left());
        const double right = std::min(m_scale.x(static_cast<double>(gap->rowAfter)), area.right());
        const double middle = (left + right) / 2;
        painter.fillRect(QRectF(left, area.top(), right - left, area.height()), withAlpha(colors().warning, 0.1));
        painter.drawLine(QLineF(middle, area.top(), middle, few ? area.bottom() : area.top() + 6));
    }
}

void TimePlot::paintSelection(QPainter& painter) const {
    paintRanges(painter, m_workspace, m_scale, colors());
    const std::vector<std::int64_t> positions = m_workspace.selectedPositions();
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const QRectF band = windowBand(positions[i], m_workspace.highlight()->window);
        if (!band.isEmpty()) {
            // The closest pair stands out from the further occurrences.
            const QColor color = selectionColor(m_workspace, colors(), i);
            if (i >= 2 && band.width() <= narrowestBand && positions.size() > maxNarrowBands) {
                painter.fillRect(band.adjusted(0, band.height() - 5, 0, 0), color);
                continue;
            }
            painter.fillRect(band, withAlpha(color, i < 2 ? 0.15 : 0.07));
            // Edges keep windows that touch from merging into one band.
            painter.setPen(withAlpha(color, i < 2 ? 0.5 : 0.25));
            painter.drawLine(QLineF(band.topLeft(), band.bottomLeft()));
            painter.drawLine(QLineF(band.topRight(), band.bottomRight()));
        }
    }
}

Plot::Axes TimePlot::layOut(const QRectF& area) {
    m_scale = {area, m_workspace.view().visible(), valueRange()};
    Axes axes;
    const QFontMetricsF metrics(labelFont());
    if (m_workspace.series()) {
        const double labelRoom = metrics.horizontalAdvance(QStringLiteral("00:00:00.000")) + 10;
        axes.horizontal = timeTicks(m_workspace.series()->table->time, m_scale.positions, area.width() / labelRoom);
    }
    if (trace() != nullptr && !trace()->extent().isEmpty()) {
        axes.vertical = valueTicks(m_scale.values, std::min(8.0, area.height() / (1.8 * metrics.height())));
    }
    return axes;
}

void TimePlot::paintPointer(QPainter& painter) const {
    const std::optional<std::int64_t> position = m_workspace.cursor();
    if (!position) {
        return;
    }
    const double x = m_scale.x(static_cast<double>(*position));
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(withAlpha(colors().text, 0.45));
    painter.drawLine(QLineF(x, m_scale.area.top(), x, m_scale.area.bottom()));
    if (trace() != nullptr && *position < trace()->size() && std::isfinite(trace()->values()[*position])) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(colors().surface, 1.5));
        painter.setBrush(traceColor());
        painter.drawEllipse(QPointF(x, m_scale.y(trace()->values()[*position])), 4, 4);
    }
}

/// Depends on the whole series and the kind of profile alone, so that the stacked plots agree and do not shift while
/// zooming.
int TimePlot::leftMargin() const {
    const QFontMetrics metrics(labelFont());
    int widest = metrics.horizontalAdvance(QStringLiteral("0.00"));
    if (m_workspace.series()) {
        widest = std::max(widest, widthOf(valueTicks(valueRangeFor(m_workspace.series()->pyramid.extent()), 8)));
    }
    // Any column may get a lane.
    if (m_workspace.series() && m_workspace.series()->table->columns.size() > 2) {
        widest = std::max(widest, metrics.horizontalAdvance(QStringLiteral("0.000")));
    }
    // Sums and plain distances have no bound.
    if (const ProfileData* profile = m_workspace.profile().get();
        profile != nullptr &&
        (profile->result.spec.kind == ProfileKind::Sum || profile->result.spec.metric == Metric::Plain)) {
        widest = std::max(widest, metrics.horizontalAdvance(QStringLiteral("000,000")));
    }
    if (const ResultData* shown = m_workspace.result().get(); shown != nullptr && shown->hasCurves()) {
        widest = std::max(widest, metrics.horizontalAdvance(QStringLiteral("00000")));
    }
    return widest + metrics.horizontalAdvance(QStringLiteral("00")) + 16;
}

void TimePlot::wheelEvent(QWheelEvent* event) {
    ViewRange& view = m_workspace.view();
    const QPoint turn = event->angleDelta();
    const bool sideways = std::abs(turn.x()) > std::abs(turn.y());
    if (sideways || event->modifiers().testFlag(Qt::ShiftModifier)) {
        view.pan(-(sideways ? turn.x() : turn.y()) / wheelNotch * 0.1 * view.visible().width());
    } else {
        view.zoom(zoomFactorOf(*event), positionAt(event->position().x()));
    }
    moveCrosshair(event->position());
}

void TimePlot::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        return;
    }
    m_pressedAt = event->position();
    if (event->modifiers().testFlag(Qt::ShiftModifier) || m_workspace.draggedParameter() != nullptr) {
        m_markedFrom = positionAt(event->position().x());
    } else {
        m_grabbed = positionAt(event->position().x());
        setCursor(Qt::ClosedHandCursor);
    }
}

void TimePlot::mouseMoveEvent(QMouseEvent* event) {
    if (m_grabbed && event->buttons().testFlag(Qt::LeftButton)) {
        m_workspace.view().pan(*m_grabbed - positionAt(event->position().x()));
    } else if (m_markedFrom && event->buttons().testFlag(Qt::LeftButton)) {
        markTo(event->position().x(), true);
    }
    moveCrosshair(event->position());
}

void TimePlot::mouseReleaseEvent(QMouseEvent* event) {
    if ((m_grabbed || m_markedFrom) && (event->position() - m_pressedAt).manhattanLength() < longestClick) {
        m_workspace.setMarked(std::nullopt);
        clicked(event->position());
    } else if (m_markedFrom) {
        markTo(event->position().x(), false);
    }
    m_grabbed.reset();
    m_markedFrom.reset();
    setCursor(Qt::CrossCursor);
}

void TimePlot::markTo(double x, bool marking) {
    const std::int64_t from = std::llround(*m_markedFrom);
    const std::int64_t to = std::llround(positionAt(x));
    const std::int64_t size = m_workspace.series() ? m_workspace.series()->series.size() : 0;
    const RowRange rows = RowRange{std::min(from, to), std::max(from, to) + 1}.within({0, size});
    m_workspace.setMarked(rows.empty() ? std::nullopt : std::optional(rows), marking);
}

void TimePlot::mouseDoubleClickEvent(QMouseEvent*) {
    m_workspace.view().jumpTo(m_workspace.view().whole());
}

void TimePlot::leaveEvent(QEvent*) {
    m_workspace.setCursor(std::nullopt);
}

double TimePlot::positionAt(double x) const {
    return m_scale.positions.at((x - m_scale.area.left()) / m_scale.area.width());
}

void TimePlot::moveCrosshair(QPointF pointer) {
    const bool inside = pointer.x() >= m_scale.area.left() && pointer.x() <= m_scale.area.right();
    if (inside && m_workspace.series()) {
        const std::int64_t nearest = std::llround(positionAt(pointer.x()));
        m_workspace.setCursor(std::min(nearest, m_workspace.series()->series.size() - 1));
    } else {
        m_workspace.setCursor(std::nullopt);
    }
}

QColor selectionColor(const Workspace& workspace, const ThemeColors& colors, std::size_t occurrence) {
    const Highlight::Role role = workspace.highlight()->role;
    if (role == Highlight::Role::Repeats) {
        return colors.motif;
    }
    return role == Highlight::Role::Kind || (occurrence == 0 && role == Highlight::Role::Anomaly) ? colors.anomaly
                                                                                                  : colors.muted;
}

double zoomFactorOf(const QWheelEvent& event) {
    return std::pow(1.3, event.angleDelta().y() / wheelNotch);
}

} // namespace refrain::ui
