#include "ui/charts/ChannelsPlot.h"

#include "ui/charts/MarkPainter.h"
#include "ui/models/Workspace.h"
#include "ui/text/Formatting.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace refrain::ui {

ChannelsPlot::ChannelsPlot(Workspace& workspace, const Theme& theme)
    : TimePlot(workspace, theme, "channelsPlot", tr("Channels"), &ThemeColors::series) {
    connect(&workspace, &Workspace::lanesChanged, this, &ChannelsPlot::repaintData);
}

const Lanes* ChannelsPlot::source() const {
    const ResultData* front = workspace().inFront();
    if (workspace().lanes() != nullptr || front == nullptr || front->channels.columns.empty()) {
        return workspace().lanes();
    }
    return &front->channels;
}

void ChannelsPlot::setOverlaid(bool overlaid) {
    m_isOverlaid = overlaid;
    repaintData();
}

Plot::Heading ChannelsPlot::heading() const {
    return {.title = tr("Channels"), .detail = tr("each on its own scale")};
}

std::vector<ChannelsPlot::Lane> ChannelsPlot::lanes() const {
    if (!hasContent()) {
        return {};
    }
    const Lanes& all = *source();
    const std::vector<std::size_t> involved =
        workspace().highlight() ? workspace().highlight()->columns : std::vector<std::size_t>();
    const auto fitting = static_cast<std::size_t>(std::max(scale().area.height() / fontMetrics().height(), 1.0));
    const std::size_t count = std::min({all.columns.size(), maxLanes, fitting});
    const auto chosen = static_cast<std::size_t>(
        involved.empty() ? 0 : std::ranges::find(all.columns, involved[0]) - all.columns.begin());
    const std::size_t first = std::min(chosen / count * count, all.columns.size() - count);

    PlotScale own = scale();
    own.area.adjust(0, fontMetrics().height(), 0, 0); // For the flags.
    own.area.setHeight(own.area.height() / static_cast<double>(m_isOverlaid ? 1 : count));
    std::vector<Lane> lanes;
    for (std::size_t place = first; place < first + count; ++place) {
        const MinMaxPyramid& values = *all.values[place];
        own.values = valueRangeFor(values.extent(static_cast<std::int64_t>(own.positions.first),
                                                 static_cast<std::int64_t>(own.positions.last) + 2));
        const bool takesPart = involved.empty() || std::ranges::count(involved, all.columns[place]) > 0;
        const QColor color = m_isOverlaid ? colors().ofSpan(place - first) : traceColor();
        lanes.push_back({all.columns[place], &values, own, takesPart ? color : colors().disabled});
        own.area.translate(0, m_isOverlaid ? 0 : own.area.height());
    }
    return lanes;
}

QString ChannelsPlot::captionOf(const Lane& lane, std::optional<std::int64_t> position) const {
    const Table& table = *source()->table;
    QStringList words{nameText(table.label(lane.column)).left(40)};
    if (position && *position < lane.values->size()) {
        words << valueText(lane.values->values()[*position]);
    } else if (m_isOverlaid) {
        words << tr("%1 to %2").arg(lane.scale.values.first, 0, 'g', 3).arg(lane.scale.values.last, 0, 'g', 3);
    }
    return (words << nameText(table.columns[lane.column].unit)).join(u"  ").trimmed();
}

void ChannelsPlot::paintData(QPainter& painter) const {
    const std::vector<Lane> shown = lanes();
    if (shown.empty()) {
        return;
    }
    paintSelection(painter);
    paintGaps(painter);
    painter.setFont(scaledFont(font(), 0.8));
    const std::size_t axisColumn = workspace().pointedLane().value_or(workspace().series()->series.column());
    std::vector<Lane> fromTheBack = shown;
    std::ranges::stable_partition(fromTheBack, [this](const Lane& lane) { return lane.color == colors().disabled; });
    for (const Lane& lane : fromTheBack) {
        paintScore(painter, lane);
        paintTrace(painter, *lane.values, lane.scale, {.color = lane.color, .missingColor = colors().warning});
        painter.fillRect(QRectF(lane.scale.area.bottomLeft(), QSizeF(lane.scale.area.width(), 1)), colors().border);
        if (!m_isOverlaid || lane.column == axisColumn) {
            paintAxis(painter, lane);
        }
    }
    paintOnsets(painter, shown);
    if (isExporting() || !workspace().cursor()) {
        paintCaptions(painter, shown, std::nullopt);
    }

    painter.setFont(scaledFont(font(), 0.8, true));
    for (const Lane& lane : shown) {
        paintColumnNotes(painter, workspace(), source()->table->label(lane.column), lane.scale, colors());
    }
    paintFlags(painter, workspace(), {}, scale(), colors());
}

/// Painted here, since laying out so many labels through Qt Charts would take most of a frame.
void ChannelsPlot::paintAxis(QPainter& painter, const Lane& lane) const {
    const QRectF& area = lane.scale.area;
    const double line = painter.fontMetrics().height();
    painter.save();
    painter.setClipping(false);
    painter.setPen(m_isOverlaid ? lane.color : colors().muted);
    double lowest = area.bottom() + 2;
    for (const Tick& tick : valueTicks(lane.scale.values, std::clamp(area.height() / (1.5 * line), 3.0, 8.0))) {
        const double y = area.bottom() - tick.fraction * area.height();
        if (y + line / 2 <= lowest && y - line / 2 >= area.top() - 2) {
            painter.drawText(QRectF(0, y - line / 2, area.left() - 6, line), Qt::AlignRight | Qt::AlignVCenter,
                             tick.label);
            painter.fillRect(QRectF(area.left() - 3, y, 3, 1), colors().disabled);
            lowest = y - line / 2 + 2;
        }
    }
    painter.restore();
}

/// A strip along the foot of the lane, which is darker where the column's own anomaly score is higher.
void ChannelsPlot::paintScore(QPainter& painter, const Lane& lane) const {
    constexpr int cellWidth = 4;
    constexpr int cellHeight = 4;
    const ResultData* anomalies = workspace().tab() == nullptr ? workspace().list(FindingKind::Anomaly).get() : nullptr;
    const MinMaxPyramid* scores = anomalies != nullptr && !m_isOverlaid ? anomalies->scoreOf(lane.column) : nullptr;
    const QRect area = lane.scale.area.toRect();
    const auto rowAt = [&](int x) {
        return std::llround(lane.scale.positions.at(static_cast<double>(x) / area.width()));
    };
    for (int x = 0; scores != nullptr && x < area.width(); x += cellWidth) {
        const Extent cell = scores->extent(rowAt(x), std::max(rowAt(x + cellWidth), rowAt(x) + 1));
        if (const double shade = anomalies->result->scores->shadeOf(cell.high); shade > 0) {
            painter.fillRect(area.left() + x, area.bottom() + 1 - cellHeight, cellWidth, cellHeight,
                             withAlpha(colors().anomaly, shade));
        }
    }
}

void ChannelsPlot::paintCaptions(QPainter& painter, const std::vector<Lane>& lanes,
                                 std::optional<std::int64_t> position) const {
    painter.setFont(scaledFont(font(), 0.85));
    const QRectF& area = scale().area;
    QRectF place(area.left() + 2, area.top() + fontMetrics().height() + 1, 0, painter.fontMetrics().height());
    for (const Lane& lane : lanes) {
        const QString caption = captionOf(lane, position);
        place.setWidth(painter.fontMetrics().horizontalAdvance(caption) + 10);
        if (!m_isOverlaid || place.right() > area.right()) {
            place.moveTo(area.left() + 2, m_isOverlaid ? place.bottom() : lane.scale.area.top() + 1);
        }
        paintLabel(painter, place, caption,
                   lane.color == colors().disabled ? colors().muted
                   : m_isOverlaid                  ? lane.color
                                                   : colors().text,
                   withAlpha(colors().surface, 0.85));
        place.moveLeft(place.right());
    }
}

/// Numbers the columns of the selected anomaly in the order in which they show it.
void ChannelsPlot::paintOnsets(QPainter& painter, const std::vector<Lane>& lanes) const {
    const Finding* finding = workspace().highlightedFinding();
    if (finding == nullptr || finding->onsets.size() < 2 || m_isOverlaid) {
        return;
    }
    const std::vector<std::size_t> order = finding->channelsByOnset();
    for (std::size_t part = 0; part < finding->onsets.size(); ++part) {
        const auto lane = std::ranges::find(lanes, finding->channels[part], &Lane::column);
        if (lane == lanes.end()) {
            continue;
        }
        const QRectF& area = lane->scale.area;
        const double x =
            std::clamp(lane->scale.x(static_cast<double>(finding->onsets[part])), -100.0, area.right() + 100);
        const double line = painter.fontMetrics().height();
        const QRectF badge(x, area.bottom() - line, line + 2, line);
        painter.fillRect(QRectF(x, area.top(), 1.5, area.height()), colors().anomaly);
        paintLabel(painter, badge, QString::number(std::ranges::find(order, lane->column) - order.begin() + 1),
                   colors().surface, colors().anomaly);
    }
}

void ChannelsPlot::paintPointer(QPainter& painter) const {
    const std::optional<std::int64_t> position = workspace().cursor();
    if (!position) {
        return;
    }
    TimePlot::paintPointer(painter);
    const std::vector<Lane> shown = lanes();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colors().surface, 1));
    for (const Lane& lane : shown) {
        if (*position < lane.values->size() && std::isfinite(lane.values->values()[*position])) {
            painter.setBrush(lane.color);
            painter.drawEllipse(
                QPointF(lane.scale.x(static_cast<double>(*position)), lane.scale.y(lane.values->values()[*position])),
                3, 3);
        }
    }
    paintCaptions(painter, shown, position);
}

/// Of overlaid lanes, the one whose trace is nearest.
void ChannelsPlot::mousePressEvent(QMouseEvent* event) {
    const std::vector<Lane> shown = lanes();
    const std::int64_t position = workspace().cursor().value_or(0);
    const auto nearest = std::ranges::min_element(shown, {}, [&](const Lane& lane) {
        const bool isOnTrace = m_isOverlaid && position < lane.values->size();
        const double y = isOnTrace ? lane.scale.y(lane.values->values()[position]) : lane.scale.area.center().y();
        return std::fmin(std::abs(y - event->position().y()), HUGE_VAL);
    });
    if (nearest != shown.end()) {
        emit lanePressed(nearest->column);
        repaintData();
    }
    TimePlot::mousePressEvent(event);
}

} // namespace refrain::ui
