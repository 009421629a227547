// Named horizontal bars, each with its figure and, if it has one, its spread. A long list scrolls.
#pragma once

#include "ui/charts/Plot.h"

#include <QColor>

#include <optional>

class QScrollBar;

namespace refrain::ui {

class BarPlot : public Plot {
    Q_OBJECT

public:
    struct Bar {
        QString name;
        double value = 0;
        QString figure = {};
        QColor color = {};
        std::optional<Span> spread = std::nullopt;
        QString toolTip = {};
    };

    struct Content {
        Heading heading = {};
        std::vector<Bar> bars = {};
        double longest = 0; ///< The value that fills the width; longer bars are cut. 0 fits the longest.
        std::optional<double> reference = std::nullopt; ///< Drawn as a dashed line.
        QString unit = {};                              ///< Follows the number at each tick.
        QString placeholder = {};
    };

    BarPlot(const Theme& theme, const QString& name);

    void setContent(Content content);
    [[nodiscard]] const Content& content() const { return m_content; }

    /// Shades a row and, if it is another than before, scrolls to it. -1 for none.
    void setMarked(int row);

    [[nodiscard]] Heading heading() const override { return m_content.heading; }
    [[nodiscard]] QRectF rowRect(int row) const;

signals:
    void barClicked(int row);

protected:
    Axes layOut(const QRectF& area) override;
    void paintData(QPainter& painter) const override;
    [[nodiscard]] int leftMargin() const override { return 10; }
    [[nodiscard]] QString toolTipAt(QPointF point) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] int rowAt(QPointF point) const;
    [[nodiscard]] double xOf(double value) const;
    void paintBar(QPainter& painter, int row) const;

    Content m_content;
    QScrollBar* m_scroll;
    int m_marked = -1;
    double m_rowHeight = 1;
    double m_longest = 1;
    Span m_track; ///< The pixels from 0 to m_longest.
};

} // namespace refrain::ui
