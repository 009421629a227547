#include "ui/charts/ChannelsPlot.h"

#include "ui/charts/MarkPainter.h"
#include "ui/models/Formatting.h"
#include "ui/models/Workspace.h"
#include "ui/theme/Theme.h"

#include <QPainter>

namespace refrain::ui {
namespace {

constexpr std::size_t mostLanes = 32;

} // namespace

ChannelsPlot::ChannelsPlot(Workspace& workspace, const Theme& theme) : TimePlot(workspace, theme, nullptr) {
    setObjectName("channelsPlot");
    setAccessibleName(tr("Channels"));
}

bool ChannelsPlot::hasContent() const {
    return workspace().inFront() != nullptr && !workspace().inFront()->channels.empty();
}

Plot::Heading ChannelsPlot::heading() const {
    return {.title = tr("Channels"), .detail = tr("each on its own scale")};
}

QColor ChannelsPlot::traceColor() const {
    return colors().series;
}

void ChannelsPlot::paintData(QPainter& painter) const {
    if (!hasContent()) {
        return;
    }
    paintSelection(painter);
    const ResultData& shown = *workspace().inFront();
    const std::optional<Highlight>& selected = workspace().highlight();
    PlotScale lane = scale();
    // Of very many, those around the selected one.
    const std::size_t lanes = std::min(shown.channels.size(), mostLanes);
    const std::vector<std::size_t>& columns = shown.result->channels;
    const auto chosen = static_cast<std::size_t>(
        selected && !selected->columns.empty() ? std::ranges::find(columns, selected->columns[0]) - columns.begin()
                                               : 0);
    const std::size_t first = std::min(chosen / lanes * lanes, columns.size() - lanes);
    lane.area.setHeight(lane.area.height() / static_cast<double>(lanes));
    painter.setFont(scaledFont(font(), 0.85));
    for (std::size_t channel = first; channel < first + lanes; ++channel) {
        const MinMaxPyramid& values = *shown.channels[channel];
        const std::size_t column = shown.result->channels[channel];
        const bool takesPart = !selected || std::ranges::count(selected->columns, column) > 0;
        lane.values = valueRangeFor(values.extent(static_cast<std::int64_t>(lane.positions.first),
                                                  static_cast<std::int64_t>(lane.positions.last) + 2));
        paintTrace(painter, values, lane,
                   {.color = takesPart ? traceColor() : colors().disabled, .missingColor = colors().warning});

        const QString name = nameText(shown.series->table->label(column));
        const QRectF label(lane.area.topLeft() + QPointF(2, 1),
                           QSizeF(painter.fontMetrics().horizontalAdvance(name) + 8, painter.fontMetrics().height()));
        painter.fillRect(label, withAlpha(colors().surface, 0.85));
        painter.setPen(takesPart ? colors().text : colors().muted);
        painter.drawText(label, Qt::AlignCenter, name);
        painter.setPen(colors().border);
        painter.drawLine(QLineF(lane.area.bottomLeft(), lane.area.bottomRight()));
        lane.area.translate(0, lane.area.height());
    }
    if (workspace().tab() == nullptr) {
        PlotScale belowTheName = scale();
        belowTheName.area.adjust(0, painter.fontMetrics().height() + 2, 0, 0);
        paintFlags(painter, workspace(), belowTheName, colors());
    }
}

} // namespace refrain::ui
