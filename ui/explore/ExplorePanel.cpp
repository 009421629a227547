#include "ui/explore/ExplorePanel.h"

#include "ui/charts/CurvePlot.h"
#include "ui/context/AppContext.h"
#include "ui/explore/Explorer.h"
#include "ui/explore/QuestionControls.h"
#include "ui/models/EntriesModel.h"
#include "ui/panels/Widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QTableView>
#include <QToolButton>

#include <cmath>

namespace refrain::ui {
namespace {

constexpr qsizetype longestDetail = 600;

CurvePlot::Content lossContent(const std::vector<LossPoint>& loss) {
    CurvePlot::Content content{
        .heading = {ExplorePanel::tr("Loss"), ExplorePanel::tr("by step · line: validation · dots: training")}};
    for (const LossPoint& point : loss) {
        if (const double line = std::isnan(point.validation) ? point.training : point.validation; std::isfinite(line)) {
            content.curve << QPointF(point.step, line);
        }
        if (std::isfinite(point.training)) {
            content.dots << QPointF(point.step, point.training);
        }
    }
    return content;
}

} // namespace

ExplorePanel::ExplorePanel(AppContext& context, QMenu* questions)
    : m_context(context), m_title(pushButton({}, "exploreTitle")), m_again(pushButton({}, "askAgain")),
      m_summary(mutedLabel()), m_loss(new CurvePlot(context.theme, "lossPlot")), m_table(new QTableView),
      m_detail(plainLabel()) {
    setProperty("card", true);
    setObjectName("explore");
    auto* controls = new QuestionControls(context);
    m_explorer = new Explorer(context, *controls);
    m_title->setProperty("link", true);
    m_title->setFont(scaledFont(font(), 1, true));
    m_title->setMenu(questions);
    m_again->setProperty("link", true);
    m_again->setProperty("slim", true);
    m_summary->setObjectName("exploreSummary");
    m_detail->setObjectName("entryDetail");
    for (QLabel* label : {m_summary, m_detail}) {
        label->setWordWrap(true);
        label->setFont(scaledFont(font(), 0.9));
        label->setContentsMargins(8, 0, 4, 0);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    makeTable();

    auto* heading = new QHBoxLayout;
    heading->setSpacing(0);
    heading->addWidget(m_title);
    heading->addStretch(1);
    heading->addWidget(m_again);
    heading->addWidget(toolButton(context.actions[Command::ExportAnswer]));
    heading->addWidget(toolButton(context.actions[Command::CloseExplore]));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(5, 5, 5, 8);
    layout->addLayout(heading);
    layout->addWidget(controls);
    layout->addWidget(m_summary);
    layout->addWidget(m_loss, 1);
    layout->addWidget(m_table, 1);
    layout->addWidget(m_detail);

    Workspace& workspace = context.workspace;
    context.actions.handle(Command::CloseExplore, this, [&workspace] { workspace.explore(std::nullopt); });
    connect(m_again, &QPushButton::clicked, this, [this] { m_explorer->ask(true); });
    connect(&workspace, &Workspace::answerChanged, this, &ExplorePanel::showAnswer);
    connect(&workspace, &Workspace::exploringChanged, this, &ExplorePanel::showSummary);
    connect(&context.questions, &JobLane::busyChanged, this, &ExplorePanel::showSummary);
    connect(m_explorer, &Explorer::obstacleChanged, this, &ExplorePanel::showSummary);
    showAnswer();
}

void ExplorePanel::makeTable() {
    m_table->setObjectName("entries");
    m_table->setAccessibleName(tr("Findings"));
    m_table->setModel(new EntriesModel(m_context.workspace, m_table));
    styleAsList(*m_table, EntriesModel::Start);
    m_table->horizontalHeader()->setResizeContentsPrecision(50);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { choose(index.row()); });
    connect(m_table, &QTableView::clicked, this, [this](const QModelIndex& index) { choose(index.row()); });
    connect(m_table, &QTableView::activated, this, [this](const QModelIndex& index) {
        if (m_context.workspace.exploring() == QuestionKind::Windows) {
            m_context.runner.runWith(m_context.workspace.answer()->answer->entries[index.row()].length);
        }
    });
}

void ExplorePanel::showSummary() {
    const Workspace& workspace = m_context.workspace;
    const AnswerData* shown = workspace.answer().get();
    const bool busy = m_context.questions.isBusy();
    QString summary = withoutFlags(m_explorer->obstacle());
    if (summary.isEmpty() && shown != nullptr && !shown->partial) {
        summary = fromUtf8(shown->answer->summary);
        if (shown->kind() == QuestionKind::Forecast && !workspace.annotations().normal) {
            summary += tr(" Shift+drag marks a range to learn from.");
        }
        for (const std::string& notice : shown->answer->notices) {
            summary += u' ' + withoutFlags(fromUtf8(notice));
        }
    }
    m_summary->setText(summary.isEmpty() && busy ? tr("Working…") : summary.left(2 * longestDetail));
    const bool trains = workspace.exploring() == QuestionKind::Forecast;
    m_title->setText(workspace.exploring() ? fromUtf8(titleOf(*workspace.exploring())) : QString());
    m_again->setText(trains ? tr("Train again") : tr("Run again"));
    m_again->setVisible(!busy && (trains || m_explorer->obstacle() == Explorer::tr("Stopped.")));
    m_loss->setVisible(trains);
    m_context.actions[Command::CloseExplore]->setEnabled(workspace.exploring().has_value());
}

void ExplorePanel::showAnswer() {
    Workspace& workspace = m_context.workspace;
    const AnswerData* shown = workspace.answer().get();
    m_loss->setContent(lossContent(shown != nullptr ? shown->answer->loss : std::vector<LossPoint>()));
    m_detail->hide();
    showSummary();
    if (workspace.exploring()) {
        // These two are about all their entries together.
        const bool together = shown != nullptr && !shown->answer->entries.empty() &&
                              (shown->kind() == QuestionKind::Similar || shown->kind() == QuestionKind::Chain);
        workspace.setHighlight(together ? std::optional(shown->highlightOf(0)) : std::nullopt, Reveal::No);
    }
}

void ExplorePanel::choose(int row) {
    if (const std::shared_ptr<const AnswerData> shown = m_context.workspace.answer(); shown && row >= 0) {
        m_detail->setText(fromUtf8(shown->answer->entries[row].detail).left(longestDetail));
        m_detail->setVisible(!m_detail->text().isEmpty());
        m_context.workspace.setHighlight(shown->highlightOf(row));
    }
}

} // namespace refrain::ui
