#include "ui/charts/ShapePlot.h"

#include "ui/charts/TimePlot.h"
#include "ui/models/FindingsModel.h"
#include "ui/models/Formatting.h"
#include "ui/theme/Theme.h"

#include <QPainter>

#include <cmath>

namespace refrain::ui {
namespace {

/// A longer window is sampled, which is close enough for drawing and keeps the GUI thread free.
constexpr std::int64_t mostValuesMeasured = 50000;

} // namespace

ShapePlot::ShapePlot(const Workspace& workspace, const Theme& theme, QWidget* parent)
    : Plot(theme, parent), m_workspace(workspace) {
    setObjectName("shapePlot");
    setAccessibleName(tr("Shapes"));
    connect(&workspace, &Workspace::selectionChanged, this, &ShapePlot::measureShapes);
}

Plot::Heading ShapePlot::heading() const {
    const std::optional<Selection> selection = m_workspace.selection();
    if (!selection) {
        return {.title = tr("Shapes")};
    }
    if (selection->kind == FindingKind::Anomaly) {
        return {.title = findingName(*selection), .detail = tr("over its nearest neighbour")};
    }
    return {.title = findingName(*selection), .detail = tr("%1 occurrences, normalised").arg(shapeCount())};
}

Plot::Axes ShapePlot::layOut(const QRectF& area) {
    if (m_shapes.empty()) {
        return {};
    }
    return {valueTicks({0, static_cast<double>(m_window - 1)}, area.width() / 55, 1),
            valueTicks(m_deviations, area.height() / 28)};
}

void ShapePlot::paintData(QPainter& painter) const {
    if (m_shapes.empty()) {
        paintPlaceholder(painter, tr("Select a motif or an anomaly."));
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
        if (i == 1 && m_workspace.selection()->kind == FindingKind::Motif) {
            style.color = colors().series;
        } else if (i >= 2) {
            style = {.color = withAlpha(colors().muted, 0.3), .width = 1};
        }
        paintTrace(painter, m_workspace.series()->pyramid, scale, style);
    }
}

void ShapePlot::measureShapes() {
    m_shapes.clear();
    Extent deviations;
    for (const std::int64_t position : m_workspace.selectedPositions()) {
        m_window = m_workspace.findings()->window;
        const MinMaxPyramid& pyramid = m_workspace.series()->pyramid;
        double count = 0, mean = 0, squares = 0; // Welford's method, which a large offset does not upset.
        for (std::int64_t i = 0; i < m_window; i += 1 + m_window / mostValuesMeasured) {
            const double value = pyramid.values()[position + i];
            const double step = value - mean;
            mean += step / ++count;
            squares += step * (value - mean);
        }
        const double deviation = squares > 0 ? std::sqrt(squares / count) : std::max(std::abs(mean), 1.0);
        const Extent extent = pyramid.extent(position, position + m_window);
        deviations.low = std::min(deviations.low, (extent.low - mean) / deviation);
        deviations.high = std::max(deviations.high, (extent.high - mean) / deviation);
        m_shapes.push_back({position, mean, deviation});
    }
    m_deviations = valueRangeFor(deviations);
    refresh();
}

} // namespace refrain::ui
