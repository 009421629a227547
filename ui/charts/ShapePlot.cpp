#include "ui/charts/ShapePlot.h"

#include "ui/charts/TimePlot.h"
#include "ui/models/Workspace.h"
#include "ui/text/Formatting.h"
#include "ui/theme/Theme.h"

#include <QPainter>

#include <cmath>

namespace refrain::ui {
namespace {

/// A longer window is sampled, which is close enough for drawing and keeps the GUI thread free.
constexpr std::int64_t maxValuesMeasured = 50000;
constexpr std::size_t maxShapes = 40;
constexpr std::int64_t maxMeanPoints = 1000;

} // namespace

ShapePlot::ShapePlot(const Workspace& workspace, const Theme& theme)
    : Plot(theme, "shapePlot", tr("Shapes")), m_workspace(workspace) {
    connect(&workspace, &Workspace::selectionChanged, this, &ShapePlot::measureShapes);
    connect(&workspace, &Workspace::profileChanged, this, &ShapePlot::repaintData);
    connect(&workspace, &Workspace::tabChanged, this, &ShapePlot::repaintData);
}

Plot::Heading ShapePlot::heading() const {
    const std::optional<Highlight>& shown = m_workspace.highlight();
    if (!shown) {
        return {.title = tr("Shapes")};
    }
    if (shown->typical.size() == 2) {
        return {
            .title = shown->title,
            .detail =
                tr("typical of %1 and of %2").arg(fromUtf8(shown->typical[0].name), fromUtf8(shown->typical[1].name))};
    }
    if (shown->role == Highlight::Role::Kind) {
        const QString count = countText(std::ssize(shown->positions), tr("anomaly"), tr("anomalies"));
        return {.title = shown->title, .detail = m_mean.empty() ? count : tr("%1 and their mean").arg(count)};
    }
    if (shown->role != Highlight::Role::Repeats || shapeCount() == 1) {
        const ResultData* anomalies = m_workspace.list(FindingKind::Anomaly).get();
        const bool isNormal = m_workspace.tab() != nullptr || (anomalies != nullptr && !anomalies->result->isPicked);
        const QString match = isNormal ? tr("over its normal match") : tr("over its nearest neighbour");
        return {.title = shown->title, .detail = shapeCount() > 1 ? match : QString()};
    }
    return {.title = shown->title,
            .detail = (!m_mean.empty()     ? tr("%1 occurrences and their mean")
                       : shown->normalised ? tr("%1 occurrences, normalised")
                                           : tr("%1 occurrences"))
                          .arg(countText(std::ssize(shown->positions) + (shown->matchSeries ? 1 : 0)))};
}

int ShapePlot::leftMargin() const {
    return std::max(Plot::leftMargin(), widthOf(valueTicks(m_deviations, height() / 28.0)) + 20);
}

Plot::Axes ShapePlot::layOut(const QRectF& area) {
    if (m_shapes.empty()) {
        return {};
    }
    const auto before = static_cast<double>(m_workspace.highlight()->context);
    return {valueTicks({-before, static_cast<double>(m_window - 1) - before}, area.width() / 55, 1),
            valueTicks(m_deviations, area.height() / 28)};
}

void ShapePlot::paintData(QPainter& painter) const {
    if (m_shapes.empty()) {
        const bool isSummary = m_workspace.profile() && m_workspace.profile()->isSummary();
        const QString inLists = isSummary ? tr("Click a cell of the heat map.") : tr("Select a motif or an anomaly.");
        paintPlaceholder(painter, m_workspace.tab() != nullptr ? tr("Select a row.") : inLists);
        return;
    }
    // Backwards, so that the most important shape ends up on top.
    for (std::size_t i = m_shapes.size(); i-- > 0;) {
        const Shape& shape = m_shapes[i];
        const PlotScale scale{
            plotArea(),
            {static_cast<double>(shape.position), static_cast<double>(shape.position + m_window - 1)},
            {shape.mean + m_deviations.first * shape.deviation, shape.mean + m_deviations.last * shape.deviation}};
        TraceStyle style{.color = selectionColor(m_workspace, colors(), i), .width = 1.6};
        if (i < m_workspace.highlight()->typical.size()) {
            style.color = colors().ofSpan(m_workspace.highlight()->typical[i].colour);
        } else if (!m_mean.empty()) {
            style = {.color = withAlpha(style.color, i < 2 ? 0.7 : 0.25), .width = 1};
        } else if (i == 1 && m_workspace.highlight()->role == Highlight::Role::Repeats) {
            style.color = colors().series;
        } else if (i >= 2) {
            style = {.color = withAlpha(colors().muted, 0.3), .width = 1};
        }
        paintTrace(painter, *shape.values, scale, style);
    }
    if (!m_mean.empty()) {
        paintTrace(painter, MinMaxPyramid(m_mean),
                   {plotArea(), {0, static_cast<double>(m_mean.size() - 1)}, m_deviations},
                   {.color = colors().text, .width = 2});
    }
}

ShapePlot::Shape ShapePlot::measure(const MinMaxPyramid& values, std::int64_t position) const {
    if (!m_workspace.highlight()->normalised || values.extent(position, position + m_window).hasMissing) {
        return {&values, position, 0, 1};
    }
    double count = 0, mean = 0, squares = 0; // Welford's method, which a large offset does not upset.
    const RowRange rows = RowRange{position, position + m_window}.within({0, values.size()});
    for (std::int64_t row = rows.begin; row < rows.end; row += 1 + m_window / maxValuesMeasured) {
        const double value = values.values()[row];
        const double step = value - mean;
        mean += step / ++count;
        squares += step * (value - mean);
    }
    return {&values, position, mean, squares > 0 ? std::sqrt(squares / count) : std::max(std::abs(mean), 1.0)};
}

void ShapePlot::measureMean() {
    const bool hasMean = m_shapes.size() > 2 && m_workspace.highlight()->isOfEquals();
    m_mean.assign(hasMean ? std::min(m_window, maxMeanPoints) : 0, 0);
    for (std::int64_t point = 0; point < std::ssize(m_mean); ++point) {
        for (const Shape& shape : m_shapes) {
            const std::int64_t row =
                shape.position + point * (m_window - 1) / std::max<std::int64_t>(std::ssize(m_mean) - 1, 1);
            const double value = shape.values->values()[std::clamp<std::int64_t>(row, 0, shape.values->size() - 1)];
            m_mean[point] += (value - shape.mean) / shape.deviation / static_cast<double>(m_shapes.size());
        }
    }
}

/// Of many occurrences, the first two and an even sample of the rest.
void ShapePlot::measureShapes() {
    m_shapes.clear();
    if (const std::optional<Highlight>& shown = m_workspace.highlight()) {
        m_window = shown->window + 2 * shown->context;
        const MinMaxPyramid& values = shown->values ? *shown->values : m_workspace.series()->pyramid;
        for (const NamedSpan& span : shown->typical) {
            m_window = std::min(shown->typical[0].rows.size(), span.rows.size());
            m_shapes.push_back(measure(values, span.rows.begin));
        }
        for (std::size_t i = 0; i < shown->positions.size() && shown->typical.empty();
             i += i == 0 ? 1 : shown->positions.size() / maxShapes + 1) {
            m_shapes.push_back(measure(values, shown->positions[i] - shown->context));
        }
        if (shown->matchSeries) {
            m_shapes.push_back(measure(shown->matchValues ? *shown->matchValues : shown->matchSeries->pyramid,
                                       shown->match - shown->context));
        }
    }
    measureMean();
    Extent deviations;
    for (const Shape& shape : m_shapes) {
        const Extent extent = shape.values->extent(shape.position, shape.position + m_window);
        deviations.low = std::min(deviations.low, (extent.low - shape.mean) / shape.deviation);
        deviations.high = std::max(deviations.high, (extent.high - shape.mean) / shape.deviation);
    }
    m_deviations = valueRangeFor(deviations);
    hideGrid(m_shapes.empty() ? Qt::Horizontal | Qt::Vertical : Qt::Orientations());
    refresh();
}

} // namespace refrain::ui
