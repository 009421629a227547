#include "ui/charts/ScorePlot.h"

#include "ui/charts/MarkPainter.h"
#include "ui/models/Workspace.h"
#include "ui/text/Formatting.h"

#include <QLineF>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace refrain::ui {
namespace {

/// The others in view are small squares, which are far quicker to paint.
constexpr std::size_t maxNamedMarkers = 30;
constexpr double markerReach = 8;

QString scoreText(double score) {
    return std::isnan(score) ? ScorePlot::tr("masked") : QString::number(score, 'f', 1);
}

} // namespace

ScorePlot::ScorePlot(Workspace& workspace, const Theme& theme)
    : TimePlot(workspace, theme, "scorePlot", tr("Anomaly score"), &ThemeColors::muted) {
    connect(&workspace, &Workspace::listChanged, this, &ScorePlot::refresh);
    connect(&workspace, &Workspace::lanePointed, this, &ScorePlot::repaintData);
    connect(&workspace, &Workspace::kindChanged, this, &ScorePlot::repaintData);
}

const ResultData* ScorePlot::list() const {
    const ResultData* anomalies = workspace().list(FindingKind::Anomaly).get();
    return anomalies != nullptr && anomalies->scores ? anomalies : nullptr;
}

std::optional<std::size_t> ScorePlot::column() const {
    const std::optional<Highlight>& shown = workspace().highlight();
    const std::optional<std::size_t> chosen =
        workspace().pointedLane() || !shown || shown->columns.empty() ? workspace().pointedLane() : shown->columns[0];
    return chosen && list() != nullptr && list()->scoreOf(*chosen) != nullptr ? chosen : std::nullopt;
}

Plot::Heading ScorePlot::heading() const {
    if (list() == nullptr) {
        return {.title = tr("Anomaly score")};
    }
    QString detail = list()->scores->columns.empty() ? QString() : tr("click a lane for its own");
    if (const std::optional<std::size_t> own = column()) {
        detail = tr("blue: %1 alone").arg(nameText(list()->series->table->label(*own)));
    }
    return {.title = tr("Anomaly score"), .detail = detail, .corner = tr("confident above the dashed line")};
}

const MinMaxPyramid* ScorePlot::trace() const {
    return list() != nullptr ? &list()->scores->rows : nullptr;
}

double ScorePlot::top() const {
    return list()->result->scores->topOfPlot(trace()->extent().high);
}

/// The same at every zoom, so that a height always means the same. The room above is for the markers' labels.
Span ScorePlot::valueRange() const {
    const double height = std::max(plotArea().height(), 40.0);
    return list() != nullptr ? Span{0, top() * height / (height - fontMetrics().height() - 5)} : Span();
}

Plot::Axes ScorePlot::layOut(const QRectF& area) {
    Axes axes = TimePlot::layOut(area);
    if (list() == nullptr) {
        return axes;
    }
    // The threshold always has a label, and the others give way to it.
    const double threshold = list()->result->scores->threshold;
    const Tick own{scale().values.fractionOf(threshold), QString::number(threshold, 'g', 3)};
    axes.vertical = valueTicks(scale().values, std::clamp(area.height() / (1.5 * fontMetrics().height()), 3.0, 8.0));
    std::erase_if(axes.vertical, [&](const Tick& tick) {
        return scale().values.at(tick.fraction) > 1.001 * top() ||
               std::abs(tick.fraction - own.fraction) * area.height() < fontMetrics().height();
    });
    axes.vertical.insert(std::ranges::lower_bound(axes.vertical, own.fraction, {}, &Tick::fraction), own);
    return axes;
}

std::vector<ScorePlot::Marker> ScorePlot::markers() const {
    std::vector<Marker> markers;
    const ResultData* shown = list();
    const double highest = shown != nullptr ? top() : 0;
    const RowRange visible{static_cast<std::int64_t>(std::ceil(scale().positions.first)),
                           static_cast<std::int64_t>(scale().positions.last) + 1};
    for (int rank = 0; shown != nullptr && rank < std::ssize(shown->findings()); ++rank) {
        if (const RowRange rows = shown->findings()[rank].rows().within(visible); !rows.empty()) {
            // One whose peak is out of view is marked at the edge.
            const std::int64_t row = std::clamp(shown->scores->peaks[rank], rows.begin, rows.end - 1);
            const double score = std::fmin(std::fmax(trace()->values()[row], 0), highest);
            markers.push_back({rank, {scale().x(static_cast<double>(row)), scale().y(score)}});
        }
    }
    return markers;
}

void ScorePlot::paintData(QPainter& painter) const {
    if (list() == nullptr) {
        paintPlaceholder(painter, tr("Scored when the run ends."));
        return;
    }
    paintSelection(painter);
    paintGaps(painter);
    paintScores(painter);
    paintMarkers(painter);
}

void ScorePlot::paintScores(QPainter& painter) const {
    const QRectF area = plotArea();
    const double line = std::round(scale().y(list()->result->scores->threshold));
    const auto paintBetween = [&](double upper, double lower, const MinMaxPyramid& scores, const QColor& color) {
        painter.save();
        painter.setClipRect(QRectF(area.left(), upper, area.width(), lower - upper), Qt::IntersectClip);
        paintTrace(painter, scores, scale(), {.color = color});
        painter.restore();
    };
    const double ceiling = scale().y(top()) - 1;
    paintBetween(line, area.bottom(), *trace(), traceColor());
    paintBetween(ceiling, line, *trace(), colors().anomaly);
    if (const std::optional<std::size_t> own = column()) {
        paintBetween(ceiling, area.bottom(), *list()->scoreOf(*own), withAlpha(colors().series, 0.75));
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(QPen(colors().anomaly, 1, Qt::DashLine));
    painter.drawLine(QLineF(area.left(), line, area.right(), line));
}

void ScorePlot::paintMarkers(QPainter& painter) const {
    const auto selectionOf = [](const Marker& marker) { return Selection{FindingKind::Anomaly, marker.rank}; };
    std::vector<Marker> shown = markers();
    std::erase_if(shown, [&](const Marker& each) { return !workspace().isListed(selectionOf(each)); });
    std::ranges::stable_partition(shown,
                                  [&](const Marker& each) { return workspace().selection() == selectionOf(each); });
    const std::size_t named = shown.size() > maxNamedMarkers ? maxNamedMarkers / 3 : shown.size();
    std::set<std::pair<int, int>> painted;
    for (const Marker& marker : std::span(shown).subspan(named)) {
        if (const QPoint at = marker.point.toPoint(); painted.emplace(at.x() / 3, at.y() / 3).second) {
            painter.fillRect(at.x() - 1, at.y() - 1, 3, 3, colors().anomaly);
        }
    }
    painter.setFont(scaledFont(font(), 0.8, true));
    DotPainter paintDot(painter, plotArea(), colors());
    for (const Marker& marker : std::span(shown).first(named)) {
        const Finding& anomaly = list()->findings()[marker.rank];
        paintDot({.point = marker.point,
                  .color = colors().anomaly,
                  .isSelected = workspace().selection() == selectionOf(marker),
                  .isHollow = anomaly.value < list()->result->scores->threshold},
                 anomaly.label);
    }
}

void ScorePlot::paintPointer(QPainter& painter) const {
    TimePlot::paintPointer(painter);
    const std::optional<std::int64_t> position = workspace().cursor();
    if (!position || list() == nullptr || *position >= trace()->size()) {
        return;
    }
    QString text = scoreText(trace()->values()[*position]);
    if (const std::optional<std::size_t> own = column()) {
        text = tr("%1, alone %2").arg(text, scoreText(list()->scoreOf(*own)->values()[*position]));
    }
    painter.setFont(scaledFont(font(), 0.85));
    QRectF place(scale().x(static_cast<double>(*position)) + 6, plotArea().top(),
                 painter.fontMetrics().horizontalAdvance(text) + 8, painter.fontMetrics().height());
    place.moveLeft(place.right() > plotArea().right() ? place.left() - place.width() - 12 : place.left());
    paintLabel(painter, place, text, colors().text, withAlpha(colors().surface, 0.88));
}

std::optional<int> ScorePlot::anomalyAt(QPointF point) const {
    const std::vector<Marker> shown = markers();
    const auto distance = [&](const Marker& marker) { return QLineF(point, marker.point).length(); };
    const auto nearest = std::ranges::min_element(shown, {}, distance);
    return nearest != shown.end() && distance(*nearest) <= markerReach ? std::optional(nearest->rank) : std::nullopt;
}

QString ScorePlot::toolTipAt(QPointF point) const {
    const std::optional<int> rank = anomalyAt(point);
    return rank ? tr("%1: %2").arg(fromUtf8(list()->findings()[*rank].label),
                                   textsOf(list()->findings()[*rank].reasons).value(0))
                : QString();
}

void ScorePlot::clicked(QPointF point) {
    if (const std::optional<int> rank = anomalyAt(point)) {
        emit anomalyClicked(*rank);
    }
}

} // namespace refrain::ui
