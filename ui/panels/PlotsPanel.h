// The series over its anomaly score and its profile on one time axis, with the crosshair's readout above and the
// overview below.
// Matches that lie in a second series, or in a summary's columns, get a plot of their own.
#pragma once

#include "ui/models/Workspace.h"

#include <QFrame>

class QLabel;
class QLayout;

namespace refrain::ui {

struct AppContext;
class ResultPlot;
class ChannelsPlot;
class OverviewStrip;
class ProfilePlot;
class ScorePlot;
class SeriesPlot;

class PlotsPanel : public QFrame {
    Q_OBJECT

public:
    explicit PlotsPanel(AppContext& context);
    ~PlotsPanel() override;

    [[nodiscard]] SeriesPlot& seriesPlot() const { return *m_seriesPlot; }
    [[nodiscard]] ScorePlot& scorePlot() const { return *m_scorePlot; }
    [[nodiscard]] ProfilePlot& profilePlot() const { return *m_profilePlot; }
    [[nodiscard]] ResultPlot& resultPlot() const { return *m_resultPlot; }
    [[nodiscard]] ChannelsPlot& channelsPlot() const { return *m_channelsPlot; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLayout* makeReadout();
    void offerLanes();
    void showReadout();
    void arrangePlots();
    void placeScore();
    void showMatch();

    AppContext& m_context;
    SeriesPlot* m_seriesPlot;
    ScorePlot* m_scorePlot;
    bool m_hasScores = false; ///< The last finished anomaly list had some.
    ProfilePlot* m_profilePlot;
    ResultPlot* m_resultPlot;
    ChannelsPlot* m_channelsPlot;
    QWidget* m_periods;
    Workspace m_other; ///< What the plot of matches shows, with a view of its own.
    SeriesPlot* m_otherPlot;
    OverviewStrip* m_overview;
    QLabel* m_timeCaption = nullptr;
    QLabel* m_distanceCaption = nullptr;
    QLabel* m_time;
    QLabel* m_value;
    QLabel* m_distance;
    QLabel* m_neighbour;
};

} // namespace refrain::ui
