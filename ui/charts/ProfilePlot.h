// The matrix profile, with a marker at each motif and discord.
#pragma once

#include "ui/charts/TimePlot.h"

namespace refrain::ui {

class ProfilePlot : public TimePlot {
    Q_OBJECT

public:
    ProfilePlot(Workspace& workspace, const Theme& theme);

    [[nodiscard]] Heading heading() const override;

    /// What the plot says while there is no profile.
    void setPlaceholder(const QString& text);

protected:
    [[nodiscard]] const MinMaxPyramid* trace() const override;
    [[nodiscard]] Span valueRange() const override;
    Axes layOut(const QRectF& area) override;
    void paintData(QPainter& painter) const override;

private:
    void paintMarkers(QPainter& painter) const;

    QString m_placeholder;
};

} // namespace refrain::ui
