// A grid of coloured cells that can be pointed at and clicked. What the cells mean is up to whoever fills it.
#pragma once

#include "ui/charts/Plot.h"

#include <functional>
#include <optional>

namespace refrain::ui {

class HeatMap : public Plot {
    Q_OBJECT

public:
    /// Is given the most ticks that fit. Fractions run from the left, or from the top.
    using TickSource = std::function<std::vector<Tick>(double most)>;
    using CellText = std::function<QString(QPoint cell)>;

    /// A cell is named by its pixel in `cells`: x is the column, and y the row from the top.
    struct Content {
        Heading heading = {};
        QImage cells = {}; ///< Transparent where there is no value. Null shows the placeholder.
        TickSource columnTicks = {};
        TickSource rowTicks = {};
        CellText label = {}; ///< Written in the cell. With labels, the cells are drawn as separate tiles.
        CellText toolTip = {};
        QString placeholder = {};
        bool marksColumn = false; ///< The outline goes around the whole column of the marked cell.
    };

    HeatMap(const Theme& theme, const QString& name);

    void setContent(Content content);
    [[nodiscard]] const Content& content() const { return m_content; }

    /// Outlines a cell.
    void setMarked(std::optional<QPoint> cell);

    [[nodiscard]] Heading heading() const override { return m_content.heading; }
    [[nodiscard]] QRectF cellRect(QPoint cell) const;

signals:
    void cellClicked(QPoint cell);

protected:
    Axes layOut(const QRectF& area) override;
    void paintData(QPainter& painter) const override;
    [[nodiscard]] int leftMargin() const override;
    [[nodiscard]] QString toolTipAt(QPointF point) const override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] std::optional<QPoint> cellAt(QPointF point) const;
    [[nodiscard]] std::vector<Tick> rowTicks() const;
    void paintTiles(QPainter& painter) const;

    Content m_content;
    std::optional<QPoint> m_marked;
};

/// Ticks in the middle of each of these rows or columns.
HeatMap::TickSource namedTicks(const QStringList& names);

} // namespace refrain::ui
