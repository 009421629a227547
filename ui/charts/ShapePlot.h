// The selected windows on top of one another, z-normalised as the matrix profile compares them.
#pragma once

#include "ui/charts/Plot.h"

#include <cstdint>

namespace refrain::ui {

class Workspace;

class ShapePlot : public Plot {
    Q_OBJECT

public:
    ShapePlot(const Workspace& workspace, const Theme& theme, QWidget* parent = nullptr);

    [[nodiscard]] Heading heading() const override;
    [[nodiscard]] std::int64_t shapeCount() const { return std::ssize(m_shapes); }

protected:
    Axes layOut(const QRectF& area) override;
    void paintData(QPainter& painter) const override;

private:
    struct Shape {
        std::int64_t position;
        double mean;
        double deviation;
    };

    void measureShapes();

    const Workspace& m_workspace;
    std::vector<Shape> m_shapes;
    std::int64_t m_window = 0;
    Span m_deviations; ///< The vertical range, in standard deviations from the mean.
};

} // namespace refrain::ui
