#include "ui/panels/PlotsPanel.h"

#include "ui/charts/ChannelsPlot.h"
#include "ui/charts/OverviewStrip.h"
#include "ui/charts/PeriodPlots.h"
#include "ui/charts/ProfilePlot.h"
#include "ui/charts/ResultPlot.h"
#include "ui/charts/ScorePlot.h"
#include "ui/charts/SeriesPlot.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Boxes.h"
#include "ui/panels/Menus.h"
#include "ui/panels/Widgets.h"
#include "ui/text/Formatting.h"
#include "ui/text/ProfileText.h"

#include <QToolButton>

#include <ranges>

namespace refrain::ui {

PlotsPanel::PlotsPanel(AppContext& context)
    : m_context(context), m_seriesPlot(new SeriesPlot(context.workspace, context.theme)),
      m_scorePlot(new ScorePlot(context.workspace, context.theme)),
      m_profilePlot(new ProfilePlot(context.workspace, context.theme)),
      m_resultPlot(new ResultPlot(context.workspace, context.theme)),
      m_channelsPlot(new ChannelsPlot(context.workspace, context.theme)),
      m_periods(widgetOf(hBox({{makePeriodHeatMap(context.workspace, context.theme), 3},
                               {new PeriodsPlot(context.workspace, context.theme), 2}},
                              {QMargins(), 0}))),
      m_otherPlot(new SeriesPlot(m_other, context.theme)),
      m_overview(new OverviewStrip(context.workspace, context.theme, *m_seriesPlot)),
      m_time(new ElidedLabel("readoutTime")), m_value(new ElidedLabel("readoutValue")),
      m_distance(new ElidedLabel("readoutDistance")), m_neighbour(new ElidedLabel("readoutNeighbour")) {
    setProperty("card", true);
    setFocusPolicy(Qt::ClickFocus);
    setMinimumWidth(32 * fontMetrics().height());
    setLayout(vBox({makeReadout(),
                    rule(),
                    {m_seriesPlot, 12},
                    {m_channelsPlot, 24},
                    {m_scorePlot, 9},
                    {m_profilePlot, 8},
                    {m_resultPlot, 9},
                    m_overview,
                    {m_otherPlot, 9},
                    {m_periods, 15}},
                   {{0, 0, 0, 4}, 0}));
    m_periods->hide();
    m_otherPlot->setObjectName("otherPlot");
    m_otherPlot->hide();
    m_resultPlot->hide();
    m_scorePlot->hide();
    m_channelsPlot->hide();
    for (QWidget* plot :
         std::initializer_list<QWidget*>{m_seriesPlot, m_channelsPlot, m_scorePlot, m_profilePlot, m_resultPlot}) {
        plot->addActions({context.actions.analysis("similar"), context.actions[Command::EditNote],
                          context.actions[Command::MaskRows], context.actions[Command::MarkNormal],
                          context.actions[Command::LabelEvents]});
    }
    offerLanes();
    connect(m_resultPlot, &ResultPlot::windowClicked, &context.runner, &ProfileRunner::runWith);
    connect(m_scorePlot, &ScorePlot::anomalyClicked, this,
            [this](int rank) { m_context.workspace.select(Selection{FindingKind::Anomaly, rank}, Reveal::No); });
    connect(&context.workspace, &Workspace::listChanged, this, &PlotsPanel::placeScore);
    connect(&context.workspace, &Workspace::tabChanged, this, &PlotsPanel::placeScore);
    connect(&context.workspace, &Workspace::resultChanged, this, &PlotsPanel::arrangePlots);
    connect(&context.workspace, &Workspace::seriesChanged, this, &PlotsPanel::arrangePlots);
    const auto followLanes = [this] {
        if (m_channelsPlot->isHidden() == m_channelsPlot->hasContent()) {
            arrangePlots();
        }
    };
    connect(&context.workspace, &Workspace::listChanged, this, followLanes);
    connect(&context.workspace, &Workspace::selectionChanged, this, followLanes);
    connect(&context.workspace, &Workspace::tabChanged, this, followLanes);
    connect(&context.workspace, &Workspace::lanesChanged, this, followLanes);
    connect(&context.workspace, &Workspace::profileChanged, this, [this] {
        // Between two runs there is no profile, and the plots keep their places.
        if (m_context.workspace.profile()) {
            arrangePlots();
        }
    });
    connect(&context.workspace, &Workspace::selectionChanged, this, &PlotsPanel::showMatch);

    for (const auto signal :
         {&Workspace::cursorMoved, &Workspace::seriesChanged, &Workspace::profileChanged, &Workspace::resultChanged}) {
        connect(&context.workspace, signal, this, &PlotsPanel::showReadout);
    }
    const auto showPlaceholder = [this] {
        m_profilePlot->setPlaceholder(m_context.runner.isComputing() ? tr("Computing…")
                                                                     : tr("Choose a window and press Run."));
    };
    connect(&context.runner, &ProfileRunner::busyChanged, this, showPlaceholder);
    showPlaceholder();
}

PlotsPanel::~PlotsPanel() {
    delete m_otherPlot; // Before the workspace that it refers to.
}

void PlotsPanel::offerLanes() {
    QAction* show = m_context.actions[Command::ShowLanes];
    QAction* overlay = m_context.actions[Command::OverlayLanes];
    auto* chooser = new QMenu(tr("Choose the lanes"), this);
    chooser->setObjectName("laneChooser");
    m_seriesPlot->addAction(show);
    m_channelsPlot->addActions({show, overlay, chooser->menuAction()});
    connect(show, &QAction::toggled, &m_context.lanes, &LaneRunner::setShown);
    connect(overlay, &QAction::toggled, this, [this, show](bool overlaid) {
        m_channelsPlot->setOverlaid(overlaid);
        show->setChecked(show->isChecked() || (overlaid && !m_channelsPlot->hasContent()));
    });
    connect(m_channelsPlot, &ChannelsPlot::lanePressed, &m_context.workspace, &Workspace::setPointedLane);
    connect(chooser, &QMenu::aboutToShow, this, [this, chooser, show] {
        chooser->clear();
        const Table& table = *m_context.workspace.series()->table;
        const std::vector<std::size_t> shown = m_context.lanes.columns();
        for (const std::vector<std::size_t> numeric = table.numericColumns();
             const std::size_t column : numeric | std::views::take(maxColumnsOffered)) {
            addTickItem(*chooser, nameText(table.label(column)), std::ranges::count(shown, column) > 0, this,
                        [this, show, column] {
                            m_context.lanes.toggle(column);
                            show->setChecked(true);
                        });
        }
    });
}

void PlotsPanel::arrangePlots() {
    const Workspace& workspace = m_context.workspace;
    const ProfileData* profile = workspace.profile().get();
    const bool isSummary = profile != nullptr && profile->isSummary();
    std::shared_ptr<const SeriesData> other = profile != nullptr ? profile->against : nullptr;
    if (isSummary && !other) {
        other = workspace.series();
    }
    m_other.setSeries(other);
    m_seriesPlot->setRole(isSummary ? tr("rows of the heat map") : QString());
    if (other) {
        m_otherPlot->setRole(isSummary ? tr("columns of the heat map")
                                       : tr("compared with, from %1").arg(nameText(other->table->sourceName)));
    }
    m_otherPlot->setVisible(other != nullptr);
    m_seriesPlot->setVisible(!m_channelsPlot->hasContent());
    m_channelsPlot->setVisible(m_channelsPlot->hasContent());
    m_overview->alignWith(m_channelsPlot->hasContent() ? static_cast<const Plot&>(*m_channelsPlot) : *m_seriesPlot);
    const bool hasPeriods = workspace.result() && !workspace.result()->periodCells.isNull();
    m_periods->setVisible(hasPeriods);
    m_profilePlot->setVisible(!isSummary && !m_resultPlot->hasContent() && !hasPeriods);
    m_resultPlot->setVisible(m_resultPlot->hasContent());
}

/// While the anomalies are ranked again, the plots keep their places.
void PlotsPanel::placeScore() {
    const ResultData* anomalies = m_context.workspace.list(FindingKind::Anomaly).get();
    if (anomalies != nullptr && !anomalies->partial) {
        m_hasScores = anomalies->scores != nullptr;
    }
    m_scorePlot->setVisible(m_hasScores && m_context.workspace.tab() == nullptr);
}

void PlotsPanel::showMatch() {
    const std::optional<Highlight>& shown = m_context.workspace.highlight();
    if (!shown || !shown->matchSeries || shown->matchSeries != m_other.series()) {
        m_other.setHighlight(std::nullopt);
        return;
    }
    const bool repeats = shown->role == Highlight::Role::Repeats;
    m_other.setHighlight(Highlight{.role = repeats ? shown->role : Highlight::Role::Neighbour,
                                   .window = shown->window,
                                   .positions = {shown->match}});
}

/// In a narrow panel the readout needs the room of the zoom buttons.
void PlotsPanel::resizeEvent(QResizeEvent*) {
    for (QToolButton* button : findChildren<QToolButton*>()) {
        button->setVisible(width() >= 48 * fontMetrics().height());
    }
}

QLayout* PlotsPanel::makeReadout() {
    QBoxLayout* row = hBox({}, {{14, 7, 8, 7}, 2});
    const auto addField = [&](const QString& caption, QLabel* value, int stretch) {
        auto* label = new ElidedLabel({}, "muted", caption);
        label->setFont(scaledFont(font(), 0.85));
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        value->setSizePolicy(label->sizePolicy());
        row->addLayout(vBox({label, value}, {.spacing = 1}), stretch);
        return label;
    };
    m_timeCaption = addField({}, m_time, 9);
    addField(tr("Value"), m_value, 5);
    m_distanceCaption = addField(tr("Distance"), m_distance, 4);
    addField(tr("Nearest neighbour"), m_neighbour, 9);
    for (const Command command : {Command::Back, Command::ZoomOut, Command::ZoomIn, Command::ZoomAll}) {
        row->addWidget(toolButton(m_context.actions[command]));
    }
    return row;
}

void PlotsPanel::showReadout() {
    const Workspace& workspace = m_context.workspace;
    if (!workspace.series()) {
        return;
    }
    const Series& series = workspace.series()->series;
    const std::optional<std::int64_t> position = workspace.cursor();
    const QString nothing = QStringLiteral("–");
    if (series.table().time.kind == TimeKind::None) {
        m_timeCaption->setText(tr("Position"));
    } else {
        m_timeCaption->setText(position ? tr("Time at position %1").arg(countText(*position)) : tr("Time"));
    }
    m_time->setText(position ? momentText(series, *position) : nothing);
    m_value->setText(position ? valueText(series.values()[*position]) : nothing);

    const ProfileData* profile = workspace.profile().get();
    m_distanceCaption->setText(profile != nullptr ? readoutName(*profile) : tr("Distance"));
    m_distance->setText(nothing);
    m_neighbour->setText(nothing);
    if (const ResultData* shown = workspace.result().get(); shown != nullptr && shown->curve.size() > 0) {
        m_distanceCaption->setText(nameText(shown->result->curves[0].name));
        if (position && *position < shown->curve.size() && std::isfinite(shown->curve.values()[*position])) {
            m_distance->setText(distanceText(shown->curve.values()[*position]));
        }
        return;
    }
    if (!position || profile == nullptr || *position >= profile->pyramid.size()) {
        return;
    }
    if (const double value = profile->pyramid.values()[*position]; std::isfinite(value)) {
        const bool isBound = !profile->result.complete && profile->result.spec.kind != ProfileKind::Sum;
        const QString bound = profile->readout == Readout::Distance ? QStringLiteral("≤ ") : QStringLiteral("≥ ");
        m_distance->setText((isBound ? bound : QString()) + readoutText(*profile, value));
    }
    if (!profile->result.profile.index.empty()) {
        const std::int64_t neighbour = profile->neighbourOf(*position);
        m_neighbour->setText(neighbour == noNeighbour
                                 ? tr("none")
                                 : momentText(profile->against ? profile->against->series : series, neighbour));
    }
}

} // namespace refrain::ui
