// Several columns stacked on the shared time axis. Those that take part in the selected finding stand out.
#pragma once

#include "ui/charts/TimePlot.h"

namespace refrain::ui {

class ChannelsPlot : public TimePlot {
    Q_OBJECT

public:
    ChannelsPlot(Workspace& workspace, const Theme& theme);

    [[nodiscard]] Heading heading() const override;
    [[nodiscard]] bool hasContent() const;

protected:
    [[nodiscard]] const MinMaxPyramid* trace() const override { return nullptr; }
    [[nodiscard]] QColor traceColor() const override;
    [[nodiscard]] Span valueRange() const override { return {}; }
    void paintData(QPainter& painter) const override;
};

} // namespace refrain::ui
