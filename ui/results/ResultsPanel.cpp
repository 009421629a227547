#include "ui/results/ResultsPanel.h"

#include "engine/analyses/Analyses.h"
#include "ui/charts/ShapePlot.h"
#include "ui/charts/SummaryMap.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Boxes.h"
#include "ui/panels/Widgets.h"
#include "ui/results/AnalysisCard.h"
#include "ui/results/EventsCard.h"
#include "ui/results/MainListCard.h"

#include <QGridLayout>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

namespace refrain::ui {

ResultsPanel::ResultsPanel(AppContext& context)
    : m_context(context), m_tabs(new QTabBar), m_shapePlot(new ShapePlot(context.workspace, context.theme)),
      m_summaryMap(makeSummaryMap(context.workspace, context.theme)) {
    m_tabs->setObjectName("resultTabs");
    m_tabs->setAccessibleName(tr("Open results"));
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setElideMode(Qt::ElideRight);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    m_tabs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QWidget* motifs = new MainListCard(context, FindingKind::Repeat);
    QWidget* anomalies = new MainListCard(context, FindingKind::Anomaly);
    QWidget* summary = inCard(m_summaryMap);
    QWidget* analysis = new AnalysisCard(context);
    QWidget* events = new EventsCard(context);
    setLayout(
        vBox({m_tabs, {motifs, 9}, {anomalies, 16}, {summary, 28}, {analysis, 25}, {events, 30}, {makeShapes(), 11}},
             {QMargins(), 8}));

    // A summary has no lists, and its heat map takes their place.
    const auto arrange = [=, this] {
        const Workspace& workspace = m_context.workspace;
        const bool showsLists = workspace.tab() == nullptr;
        const bool isSummary = showsLists && workspace.profile() && workspace.profile()->isSummary();
        motifs->setVisible(showsLists && !isSummary);
        anomalies->setVisible(showsLists && !isSummary);
        analysis->setVisible(!showsLists && !workspace.showsEvents());
        events->setVisible(workspace.showsEvents());
        summary->setVisible(isSummary);
        const int line = fontMetrics().height();
        const int widest = isSummary ? 35 : (workspace.showsEvents() ? 33 : 19);
        setMinimumWidth(std::clamp(window()->width() - 58 * line, 19 * line, widest * line));
    };
    connect(&context.workspace, &Workspace::seriesChanged, this, arrange);
    connect(&context.workspace, &Workspace::tabChanged, this, arrange);
    connect(&context.workspace, &Workspace::profileChanged, this, [this, arrange] {
        if (m_context.workspace.profile()) {
            arrange();
        }
    });
    connect(&context.workspace, &Workspace::tabChanged, this, &ResultsPanel::listTabs);
    connect(&context.document, &StudyDocument::changed, this, &ResultsPanel::listTabs);
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        m_context.workspace.showTab(findAnalysis(m_tabs->tabData(index).toString().toStdString()));
    });
    context.actions.handle(Command::NextTab, this,
                           [this] { m_tabs->setCurrentIndex((m_tabs->currentIndex() + 1) % m_tabs->count()); });
    // Away from the text fields, which would swallow the single-key shortcuts.
    connect(&context.workspace, &Workspace::tabChanged, this, [=, this] {
        const Workspace& workspace = m_context.workspace;
        (workspace.showsEvents()      ? events
         : workspace.tab() != nullptr ? analysis
                                      : anomalies)
            ->findChild<QTableView*>()
            ->setFocus();
    });
    arrange();
    listTabs();
}

void ResultsPanel::listTabs() {
    std::vector<const Analysis*> open{nullptr};
    for (const OpenAnalysis& each : m_context.document.study().analyses) {
        if (const Analysis& analysis = analysisNamed(each.id); hasTab(analysis)) {
            open.push_back(&analysis);
        }
    }
    const QSignalBlocker quiet(m_tabs);
    while (m_tabs->count() > std::ssize(open)) {
        m_tabs->removeTab(m_tabs->count() - 1);
    }
    for (int index = 0; index < std::ssize(open); ++index) {
        if (index == m_tabs->count()) {
            m_tabs->addTab({});
        }
        const Analysis* analysis = open[index];
        m_tabs->setTabText(index, analysis != nullptr ? fromUtf8(analysis->title) : tr("Findings"));
        m_tabs->setTabToolTip(index, analysis != nullptr ? fromUtf8(analysis->title) : tr("Motifs and anomalies"));
        m_tabs->setTabData(index, analysis != nullptr ? fromUtf8(analysis->id) : QString());
        if (analysis == m_context.workspace.tab()) {
            m_tabs->setCurrentIndex(index);
        }
    }
    m_tabs->setVisible(open.size() > 1);
    m_context.actions[Command::NextTab]->setEnabled(open.size() > 1);
}

QWidget* ResultsPanel::makeShapes() {
    QLayout* steps = hBox({toolButton(m_context.actions[Command::PreviousOccurrence]),
                           toolButton(m_context.actions[Command::NextOccurrence])},
                          {{0, 2, 4, 0}, 0});

    // The buttons lie over the corner of the plot, level with its heading.
    auto* layout = new QGridLayout;
    layout->setContentsMargins(0, 3, 0, 3);
    layout->addWidget(m_shapePlot, 0, 0);
    layout->addLayout(steps, 0, 0, Qt::AlignTop | Qt::AlignRight);
    return card(layout);
}

} // namespace refrain::ui
