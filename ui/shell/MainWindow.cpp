#include "ui/shell/MainWindow.h"

#include "engine/analyses/Analyses.h"
#include "ui/charts/ChannelsPlot.h"
#include "ui/charts/HeatMap.h"
#include "ui/charts/ProfilePlot.h"
#include "ui/charts/ResultPlot.h"
#include "ui/charts/ScorePlot.h"
#include "ui/charts/SeriesPlot.h"
#include "ui/charts/ShapePlot.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Boxes.h"
#include "ui/panels/ControlBar.h"
#include "ui/panels/FolderView.h"
#include "ui/panels/MessageBar.h"
#include "ui/panels/PlotsPanel.h"
#include "ui/panels/ProfileBar.h"
#include "ui/panels/SourceBar.h"
#include "ui/panels/StatusPanel.h"
#include "ui/panels/StudyPanel.h"
#include "ui/panels/WelcomeView.h"
#include "ui/panels/Widgets.h"
#include "ui/results/ResultsPanel.h"
#include "ui/shell/Commands.h"
#include "ui/shell/ProjectCommands.h"
#include "ui/text/Formatting.h"

#include <QFileInfo>
#include <QMenuBar>
#include <QSplitter>
#include <QStackedWidget>

namespace refrain::ui {
namespace {

constexpr auto geometrySetting = "window/geometry";
constexpr int gutter = 8;

} // namespace

MainWindow::MainWindow(AppContext& context) : m_context(context) {
    QMenu* recent = connectOpenCommands(context, *this);
    m_projects = new ProjectCommands(context, *this);
    m_studyPanel = makeStudyPanel(context);
    auto* plots = new PlotsPanel(context);
    auto* results = new ResultsPanel(context);
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(gutter);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(plots);
    splitter->addWidget(results);
    splitter->setStretchFactor(0, 1);
    QWidget* analysis = widgetOf(hBox({m_studyPanel, {splitter, 1}}, {QMargins(), gutter}));

    QWidget* welcome = makeWelcomeView(context);
    auto* pages = new QStackedWidget;
    pages->addWidget(welcome);
    pages->addWidget(analysis);
    auto* folder = new FolderView(context);
    pages->addWidget(folder);
    connect(folder, &FolderView::exportWanted, this, [this] { exportFolder(m_context, *this); });

    setCentralWidget(widgetOf(vBox({makeMessageBar(context), {pages, 1}}, {{gutter, gutter, gutter, gutter}, gutter})));
    setStatusBar(new StatusPanel(context));

    QMenu* exports = connectExportCommands(context, *this,
                                           {{Command::ExportSeriesPlot, plots->seriesPlot(), "series"},
                                            {Command::ExportScorePlot, plots->scorePlot(), "score"},
                                            {Command::ExportProfilePlot, plots->profilePlot(), "profile"},
                                            {Command::ExportSummaryPlot, results->summaryMap(), "summary"},
                                            {Command::ExportShapePlot, results->shapePlot(), "shapes"},
                                            {Command::ExportResultPlot, plots->resultPlot(), "curve"},
                                            {Command::ExportChannelsPlot, plots->channelsPlot(), "channels"}});
    connectEditCommands(context, *this);
    connectEventCommands(context, *this);
    connectSourceCommands(context, *this);
    connectAnalysisCommands(context, *this);
    connectViewCommands(context, *this);
    connectTuningCommands(context, *this);
    connectHelpCommands(context, *this);
    context.actions.handle(Command::Quit, this, &QWidget::close);
    auto* source = new SourceBar(context);
    buildMenus(recent, exports, *source->stepsMenu());
    auto* options = new ProfileBar(context);
    for (QToolBar* bar : std::initializer_list<QToolBar*>{new ControlBar(context, exports), options, source}) {
        bar->setMovable(false);
        bar->setContextMenuPolicy(Qt::PreventContextMenu);
        addToolBar(bar);
        addToolBarBreak();
    }

    const auto followSeries = [=, this] {
        const bool showsFolder = m_context.actions[Command::ShowFolder]->isChecked();
        pages->setCurrentWidget(showsFolder ? folder : m_context.workspace.series() ? analysis : welcome);
        if (pages->currentWidget() != analysis) {
            pages->currentWidget()->setFocus();
        }
        showTitle();
    };
    connect(&context.workspace, &Workspace::seriesChanged, this, followSeries);
    connect(context.actions[Command::ShowFolder], &QAction::toggled, this, followSeries);
    connect(m_projects, &ProjectCommands::stateChanged, this, &MainWindow::showTitle);
    followSeries();
    // Away from the text fields, which would swallow the single-key shortcuts.
    connect(&context.loader, &SeriesLoader::opened, plots, qOverload<>(&QWidget::setFocus));

    setWindowIcon(context.theme.icon("refrain"));
    if (!restoreGeometry(QSettings().value(geometrySetting).toByteArray())) {
        resize(fittingScreen(*this, {1360, 820}));
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    QSettings().setValue(geometrySetting, saveGeometry());
    QMainWindow::closeEvent(event);
}

/// A narrow window needs the room for its plots, and the menus offer the same.
void MainWindow::resizeEvent(QResizeEvent* event) {
    m_studyPanel->setVisible(width() >= 68 * fontMetrics().height());
    QMainWindow::resizeEvent(event);
}

void MainWindow::buildMenus(QMenu* recent, QMenu* exports, const QMenu& steps) {
    const auto addGroup = [this](QMenu* menu, std::initializer_list<Command> commands) {
        menu->addSeparator();
        for (const Command command : commands) {
            menu->addAction(m_context.actions[command]);
        }
    };
    QMenu* file = menuBar()->addMenu(tr("&File"));
    addGroup(file, {Command::Open, Command::OpenFolder});
    file->addMenu(recent);
    file->addMenu(m_projects->recoveryMenu());
    file->addAction(m_context.actions[Command::Paste]);
    addGroup(file, {Command::Reload, Command::Follow, Command::ShowFolder});
    addGroup(file, {Command::AddFile, Command::RemoveSeries, Command::OpenReference, Command::OpenPattern,
                    Command::ImportOptions});
    addGroup(file, {Command::SaveProject, Command::SaveProjectAs});
    file->addMenu(exports);
    addGroup(file, {Command::Close, Command::Quit});

    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    addGroup(edit, {Command::Undo, Command::Redo});
    addGroup(edit, {Command::MarkRows, Command::ExtendMarkLeft, Command::ExtendMarkRight});
    addGroup(edit, {Command::EditNote, Command::DismissMotif, Command::MarkNormal, Command::OpenNormal});
    addGroup(edit, {Command::MaskRows, Command::MaskOptions, Command::ClearMasks});

    QMenu* prepare = menuBar()->addMenu(tr("&Prepare"));
    prepare->addActions(steps.actions());
    addGroup(prepare, {Command::SetClock, Command::JoinFiles});

    QMenu* analysis = menuBar()->addMenu(tr("&Analysis"));
    addGroup(analysis, {Command::Run, Command::Stop, Command::ProfileOptions, Command::RunOnOpening});
    addGroup(analysis,
             {Command::NextMotif, Command::NextAnomaly, Command::PreviousOccurrence, Command::NextOccurrence});
    addGroup(analysis, {Command::Tune, Command::TuneForSeries, Command::TuningPanel});

    QMenu* explore = menuBar()->addMenu(tr("E&xplore"));
    for (const Analysis& each : allAnalyses()) {
        if (hasTab(each)) {
            explore->addAction(m_context.actions.analysis(each.id));
        }
    }
    addGroup(explore, {Command::ShowLists, Command::NextTab, Command::CloseAnalysis});

    QMenu* events = menuBar()->addMenu(tr("Eve&nts"));
    addGroup(events, {Command::KeepEvents, Command::ImportEvents});
    addGroup(events, {Command::LabelEvents, Command::LabelKind, Command::AcceptEvents, Command::RejectEvents,
                      Command::ReopenEvents, Command::RemoveEvents});

    QMenu* view = menuBar()->addMenu(tr("&View"));
    addGroup(view, {Command::ZoomIn, Command::ZoomOut, Command::ZoomAll});
    addGroup(view, {Command::PanLeft, Command::PanRight, Command::Back});
    addGroup(view, {Command::ShowLanes, Command::OverlayLanes, Command::NextList});
    addGroup(view, {Command::DarkTheme, Command::Messages});

    addGroup(menuBar()->addMenu(tr("&Help")), {Command::Manual, Command::Shortcuts, Command::About});
}

void MainWindow::showTitle() {
    QString title = QStringLiteral("Refrain");
    if (const SeriesData* shown = m_context.workspace.series().get()) {
        // Qt takes a single "[*]" for the place of the unsaved-changes mark.
        QString name = m_context.projects.path().isEmpty() ? nameText(shown->table->sourceName)
                                                           : QFileInfo(m_context.projects.path()).fileName();
        title.prepend(name.replace("[*]", "[*][*]") + (m_projects->isModified() ? tr(" (unsaved)") : QString()) +
                      QStringLiteral(" – "));
    }
    setWindowTitle(title);
}

} // namespace refrain::ui
