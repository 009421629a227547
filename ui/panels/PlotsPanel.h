// The series over its profile on one time axis, with the crosshair's readout above and the overview below.
#pragma once

#include <QFrame>

class QLabel;
class QLayout;

namespace refrain::ui {

struct AppContext;
class ProfilePlot;
class SeriesPlot;

class PlotsPanel : public QFrame {
    Q_OBJECT

public:
    explicit PlotsPanel(AppContext& context);

    [[nodiscard]] SeriesPlot& seriesPlot() const { return *m_seriesPlot; }
    [[nodiscard]] ProfilePlot& profilePlot() const { return *m_profilePlot; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLayout* makeReadout();
    void showReadout();

    AppContext& m_context;
    SeriesPlot* m_seriesPlot;
    ProfilePlot* m_profilePlot;
    QLabel* m_timeCaption = nullptr;
    QLabel* m_time;
    QLabel* m_value;
    QLabel* m_distance;
    QLabel* m_neighbour;
};

} // namespace refrain::ui
