#pragma once

// Several columns on the shared time axis, each with its own scale: stacked, or over one another. Those that take part
// in the selected finding stand out.

#include "ui/charts/TimePlot.h"
#include "ui/drawable/Lanes.h"

namespace refrain::ui {

class ChannelsPlot : public TimePlot {
    Q_OBJECT

public:
    struct Lane {
        std::size_t column;
        const MinMaxPyramid* values;
        PlotScale scale;
        QColor color;
    };

    ChannelsPlot(Workspace& workspace, const Theme& theme);

    [[nodiscard]] Heading heading() const override;
    [[nodiscard]] bool hasContent() const { return source() != nullptr; }
    void setOverlaid(bool overlaid);
    /// As they are drawn. Of very many columns, those around the selected one.
    [[nodiscard]] std::vector<Lane> lanes() const;
    /// Its name and unit, and its value at the crosshair.
    [[nodiscard]] QString captionOf(const Lane& lane, std::optional<std::int64_t> position) const;

signals:
    void lanePressed(std::size_t column);

protected:
    [[nodiscard]] const MinMaxPyramid* trace() const override { return nullptr; }
    [[nodiscard]] Span valueRange() const override { return {}; }
    void paintData(QPainter& painter) const override;
    void paintPointer(QPainter& painter) const override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    /// The lanes that were asked for or, failing those, the columns of the result in front. May be null.
    [[nodiscard]] const Lanes* source() const;
    void paintAxis(QPainter& painter, const Lane& lane) const;
    void paintScore(QPainter& painter, const Lane& lane) const;
    void paintCaptions(QPainter& painter, const std::vector<Lane>& lanes, std::optional<std::int64_t> position) const;
    void paintOnsets(QPainter& painter, const std::vector<Lane>& lanes) const;

    bool m_isOverlaid = false;
};

} // namespace refrain::ui
