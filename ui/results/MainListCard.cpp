#include "ui/results/MainListCard.h"

#include "engine/analyses/Analyses.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Boxes.h"
#include "ui/panels/Widgets.h"
#include "ui/results/FindingsTable.h"
#include "ui/text/ProfileText.h"

#include <QComboBox>
#include <QSpinBox>

namespace refrain::ui {
namespace {

constexpr int longestMainList = 100;

/// The profile's discords, in the place of an anomaly list that there will not be.
bool standsInForAnomalies(const ResultData* list) {
    return list != nullptr && !list->partial && hasTab(list->analysis);
}

} // namespace

MainListCard::MainListCard(AppContext& context, FindingKind which)
    : m_context(context), m_which(which), m_title(headingLabel({})), m_note(fillingLabel({})),
      m_table(which == FindingKind::Repeat ? new FindingsTable(context.theme, "motifs", tr("Motifs"))
                                           : new FindingsTable(context.theme, "anomalies", tr("Anomalies"))),
      m_detail(remarkLabel(m_table->objectName() + "Detail")) {
    const bool isMotifs = which == FindingKind::Repeat;
    setProperty("card", true);
    m_title->setObjectName(m_table->objectName() + "Title");
    m_note->setObjectName(m_table->objectName() + "Note");
    m_note->setFont(scaledFont(font(), 0.9));

    QLayout* heading = hBox({m_title, {m_note, 1}}, {{8, isMotifs ? 0 : 5, 4, isMotifs ? 0 : 5}, 10});
    if (isMotifs) {
        heading->addWidget(makeRankingChooser());
        heading->addWidget(makeTopChooser());
    }
    setLayout(vBox({heading, {m_table, 1}, m_detail}, {{5, 5, 5, 4}, 0}));

    Workspace& workspace = context.workspace;
    QAction* similar = context.actions.analysis("similar");
    m_table->addActions({similar, context.actions[Command::EditNote],
                         context.actions[isMotifs ? Command::DismissMotif : Command::MaskRows],
                         context.actions[Command::KeepEvents], context.actions[Command::LabelEvents],
                         context.actions[Command::AcceptEvents], context.actions[Command::RejectEvents]});
    connect(m_table, &QTableView::activated, similar, &QAction::trigger);
    // The arrow keys then go on from the row that M or A has selected.
    connect(context.actions[isMotifs ? Command::NextMotif : Command::NextAnomaly], &QAction::triggered, m_table,
            qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);
    connect(m_table, &FindingsTable::chosen, this,
            [&workspace, which](int row) { workspace.select(Selection{which, row}); });
    connect(&workspace, &Workspace::listChanged, this, [this](FindingKind changed) {
        if (changed == m_which) {
            showList();
        }
    });
    connect(&workspace, &Workspace::selectionChanged, this, &MainListCard::showSelection);
    connect(&workspace, &Workspace::profileChanged, this, &MainListCard::showStanding);
    connect(&context.document, &StudyDocument::changed, this, &MainListCard::showStanding);
    connect(&context.runner, &ProfileRunner::busyChanged, this, &MainListCard::showStanding);
    connect(&context.lists, &ListPicker::busyChanged, this, &MainListCard::showStanding);
    showList();
}

QWidget* MainListCard::makeRankingChooser() {
    QComboBox* ranking =
        comboBox("motifRanking", tr("Sets of any length, sets as long as the window, or the profile's closest pairs"));
    ranking->addItems({tr("Any length"), tr("At window"), tr("Pairs")});
    connect(ranking, &QComboBox::activated, this, [this](int item) {
        if (!m_context.document.isEmpty()) {
            m_context.document.change(tr("the ranking of motifs"), [item](Study& study) {
                Settings& settings = study.currentSeries().settings;
                settings.set(setting::anyLength, item == 0);
                settings.set(setting::sets, item == 1);
                if (item == 2) { // Pairs are of one column.
                    settings.set(setting::columns, std::nullopt);
                    settings.set(setting::allColumns, std::nullopt);
                }
            });
        }
    });
    connect(&m_context.document, &StudyDocument::changed, ranking, [this, ranking] {
        const Settings settings = m_context.document.currentSettings();
        ranking->setCurrentIndex(settings.has(setting::anyLength) ? 0
                                                                  : (mainList(m_which).isPickedWith(settings) ? 2 : 1));
    });
    return ranking;
}

QWidget* MainListCard::makeTopChooser() {
    auto* top = new QSpinBox;
    top->setObjectName("top");
    top->setAccessibleName(tr("Findings to list"));
    top->setToolTip(tr("How many findings to list and export"));
    top->setPrefix(tr("Top "));
    top->setRange(1, longestMainList);
    top->setValue(usualTop);
    top->setKeyboardTracking(false);
    connect(top, &QSpinBox::valueChanged, this, [this](int count) {
        if (!m_context.document.isEmpty()) {
            const auto edit = [count](Study& study) {
                study.currentSeries().settings.set(setting::top, std::int64_t{count});
            };
            m_context.document.change(tr("the length of the lists"), edit, {}, true);
        }
    });
    connect(&m_context.document, &StudyDocument::changed, top, [this, top] {
        const QSignalBlocker quiet(top);
        top->setValue(m_context.workspace.annotations().picking.top);
    });
    return top;
}

void MainListCard::showList() {
    m_table->setResult(m_context.workspace.list(m_which), m_context.workspace.profile());
    showStanding();
    showSelection();
}

void MainListCard::showStanding() {
    const Workspace& workspace = m_context.workspace;
    const bool isMotifs = m_which == FindingKind::Repeat;
    const ResultData* list = workspace.list(m_which).get();
    const ProfileData* profile = workspace.profile().get();
    const bool partial = profile != nullptr && profile->state == ProfileState::Partial;
    const bool approximate = profile != nullptr && profile->isApproximate();
    const bool isFirstLook = list != nullptr && list->partial;
    const bool wasStopped = standsInForAnomalies(list) && profile != nullptr && isOrdinaryProfile(profile->result);
    const FindingOptions& picking = workspace.annotations().picking;
    const std::optional<SeriesDef> normal = m_context.document.currentSettings().find<SeriesDef>(setting::normalFile);
    const bool areDiscords =
        standsInForAnomalies(list) || (isFirstLook && profile != nullptr && !isOrdinaryJob(profile->result));
    m_title->setText(isMotifs ? tr("Motifs") : areDiscords ? tr("Discords") : tr("Anomalies"));
    if (approximate) {
        const QString precision = precisionLabel(*profile).toLower();
        m_note->setText(partial ? tr("%1 and partial").arg(precision) : precision);
    } else if (isFirstLook && list->result->approximate) {
        m_note->setText(tr("from a draft"));
    } else if (partial) {
        m_note->setText(tr("from a partial profile"));
    } else if (isFirstLook || wasStopped) {
        m_note->setText(isFirstLook ? (isMotifs ? tr("a first list") : tr("a first list, still being checked"))
                                    : tr("press Run to rank the anomalies"));
    } else if (picking.mask != Mask() || (isMotifs && !picking.dismissed.empty())) {
        m_note->setText(picking.mask != Mask() ? tr("some are masked") : tr("some are dismissed"));
    } else if (profile != nullptr && profile->against) {
        m_note->setText(isMotifs ? tr("shapes that both have") : tr("shapes that the other lacks"));
    } else if (normal && !isMotifs && !standsInForAnomalies(list)) {
        m_note->setText(tr("unlike %1").arg(nameText(m_context.document.study().source(normal->source).name())));
    } else if (standsInForAnomalies(list)) {
        m_note->setText(tr("of this kind of profile"));
    } else {
        m_note->setText(isMotifs ? QString() : tr("what is unusual, and why"));
    }
    restyle(*m_note, "tone", partial || approximate || isFirstLook || wasStopped ? "warning" : "muted");
    m_table->setPlaceholder(whyEmpty());
}

/// Under the list stand the selected finding's reasons or, with none selected, what there is to say of the whole list.
void MainListCard::showSelection() {
    const std::optional<Selection> selection = m_context.workspace.selection();
    const ResultData* list = m_context.workspace.list(m_which).get();
    const bool isSelected =
        selection && selection->list == m_which && list != nullptr && selection->rank < std::ssize(list->findings());
    m_table->markRow(isSelected ? selection->rank : -1);
    QStringList sentences;
    if (list != nullptr) {
        sentences = textsOf(isSelected ? list->findings()[selection->rank].reasons : list->result->notices);
    }
    // The strongest reasons come first, and the row's tooltip has them all.
    const QString onsets =
        isSelected ? fromUtf8(onsetsSentence(list->series->series, list->findings()[selection->rank])) : QString();
    m_detail->setText(sentences.mid(0, onsets.isEmpty() ? 2 : 1).join(u' ') + onsets);
    m_detail->setVisible(!sentences.isEmpty());
}

QString MainListCard::whyEmpty() const {
    const ResultData* list = m_context.workspace.list(m_which).get();
    if (list == nullptr) {
        return m_context.runner.isBusy() || m_context.lists.isBusy() ? tr("Ranked when the run ends.")
                                                                     : tr("Nothing yet.");
    }
    const ProfileSpec& spec = list->result->spec;
    if (m_which == FindingKind::Repeat ? hasMotifs(spec) : hasDiscords(spec)) {
        return tr("None with this window.");
    }
    return spec.kind == ProfileKind::KNearest ? tr("A threshold drops the distances that would show them.")
                                              : tr("This kind of profile has none.");
}

} // namespace refrain::ui
