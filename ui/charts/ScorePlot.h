// The anomaly score of every row, with its threshold and a marker at each anomaly.
#pragma once

#include "ui/charts/TimePlot.h"

#include <cstddef>
#include <optional>
#include <vector>

namespace refrain::ui {

struct ResultData;

class ScorePlot : public TimePlot {
    Q_OBJECT

public:
    struct Marker {
        int rank = 0;
        QPointF point;
    };

    ScorePlot(Workspace& workspace, const Theme& theme);

    [[nodiscard]] Heading heading() const override;

    /// Those in view, the best first.
    [[nodiscard]] std::vector<Marker> markers() const;

    /// The one whose own score is drawn too: that of the lane last clicked, or else of the selected anomaly.
    [[nodiscard]] std::optional<std::size_t> column() const;

signals:
    void anomalyClicked(int rank);

protected:
    [[nodiscard]] const MinMaxPyramid* trace() const override;
    [[nodiscard]] Span valueRange() const override;
    Axes layOut(const QRectF& area) override;
    void paintData(QPainter& painter) const override;
    void paintPointer(QPainter& painter) const override;
    [[nodiscard]] QString toolTipAt(QPointF point) const override;
    void clicked(QPointF point) override;

private:
    /// Null unless it has scores.
    [[nodiscard]] const ResultData* list() const;
    [[nodiscard]] double top() const;
    [[nodiscard]] std::optional<int> anomalyAt(QPointF point) const;
    void paintScores(QPainter& painter) const;
    void paintMarkers(QPainter& painter) const;
};

} // namespace refrain::ui
