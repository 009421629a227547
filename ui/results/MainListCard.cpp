#include "ui/results/MainListCard.h"

#include "engine/analyses/Analyses.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Boxes.h"
#include "ui/panels/Widgets.h"
#include "ui/results/FindingsTable.h"
#include "ui/text/ProfileText.h"

#include <QComboBox>
#include <QPushButton>
#include <QSpinBox>

namespace refrain::ui {
namespace {

constexpr int longestMainList = 100;

/// The profile's discords, in the place of an anomaly list that there will not be.
bool standsInForAnomalies(const ResultData* list) {
    return list != nullptr && !list->partial && hasTab(list->analysis);
}

/// How many confident anomalies Top has cut off.
std::int64_t cutFrom(const ResultData* list) {
    return list != nullptr
               ? cellOr(list->result->cells, "confident_anomalies", std::int64_t{0}) - std::ssize(list->findings())
               : 0;
}

QString usualNoteOn(const ResultData* anomalies) {
    if (anomalies == nullptr) {
        return MainListCard::tr("what is unusual, and why");
    }
    if (!anomalies->scores) {
        return MainListCard::tr("press Run to score every row");
    }
    const std::int64_t confident = cellOr(anomalies->result->cells, "confident_anomalies", std::int64_t{0});
    return confident > 0 ? MainListCard::tr("%1 confident").arg(countText(confident))
                         : MainListCard::tr("none is confident");
}

QString captionOfKind(const Finding& kind, const ResultData& list) {
    QString words = fromUtf8(kind.label + ' ' + cellOr(kind.cells, "what", std::string()));
    if (kind.column && list.result->channels.size() > 1) {
        words = MainListCard::tr("%1 in %2").arg(words, nameText(list.series->table->label(*kind.column)));
    }
    return QStringLiteral("%1 (%2)").arg(words, countText(std::ssize(kind.matches) + 1));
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
    }
    heading->addWidget(isMotifs ? makeTopChooser() : makeAllButton());
    QBoxLayout* rows = vBox({heading, {m_table, 1}, m_detail}, {{5, 5, 5, 4}, 0});
    if (!isMotifs) {
        rows->insertWidget(1, makeKindChooser());
    }
    setLayout(rows);

    Workspace& workspace = context.workspace;
    QAction* similar = context.actions.analysis("similar");
    m_table->addActions({similar, context.actions[Command::EditNote],
                         context.actions[isMotifs ? Command::DismissMotif : Command::MaskRows],
                         context.actions[Command::KeepEvents], context.actions[Command::LabelEvents],
                         context.actions[Command::AcceptEvents], context.actions[Command::RejectEvents]});
    if (!isMotifs) {
        m_table->insertAction(context.actions[Command::AcceptEvents], context.actions[Command::LabelKind]);
        connect(&workspace, &Workspace::annotationsChanged, this,
                [this] { m_table->findings().setEvents(m_context.workspace.annotations().events); });
        connect(&workspace, &Workspace::kindChanged, this, [this] {
            m_table->findings().narrowToKind(m_context.workspace.kind());
            showSelection();
        });
    }
    connect(m_table, &QTableView::activated, similar, &QAction::trigger);
    // The arrow keys then go on from the row that M or A has selected.
    connect(context.actions[isMotifs ? Command::NextMotif : Command::NextAnomaly], &QAction::triggered, m_table,
            qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);
    connect(m_table, &FindingsTable::chosen, this, [this](int row) {
        m_context.workspace.select(
            Selection{m_which, row >= 0 ? static_cast<int>(m_table->findings().placeAt(row)) : -1});
    });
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
    top->setToolTip(
        tr("How many findings to list and export. Until you choose, every confident anomaly is listed too."));
    top->setPrefix(tr("Top "));
    top->setRange(1, longestMainList);
    top->setValue(usualTop);
    top->setKeyboardTracking(false);
    connect(top, &QSpinBox::valueChanged, this, [this](int count) {
        if (!m_context.document.isEmpty()) {
            const auto edit = [count](Study& study) {
                study.currentSeries().settings.set(setting::top, std::int64_t{count});
                study.currentSeries().settings.set(setting::topIsGiven, true);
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

QWidget* MainListCard::makeAllButton() {
    QPushButton* all = linkButton(tr("Show all"), "allAnomalies");
    all->setToolTip(tr("List every confident anomaly, whatever Top says"));
    all->hide();
    connect(all, &QPushButton::clicked, this, [this] {
        m_context.document.change(tr("the length of the lists"),
                                  [](Study& study) { study.currentSeries().settings.set(setting::topIsGiven, false); });
    });
    connect(&m_context.workspace, &Workspace::listChanged, all,
            [this, all] { all->setVisible(cutFrom(m_context.workspace.list(m_which).get()) > 0); });
    return all;
}

/// It is there only while some anomalies are alike.
QWidget* MainListCard::makeKindChooser() {
    constexpr std::size_t maxKindsOffered = 100;
    Workspace& workspace = m_context.workspace;
    QComboBox* kinds =
        comboBox("anomalyKinds", tr("Like anomalies, with their number. Choose a kind to see it alone."));
    kinds->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QAction* labelKind = m_context.actions[Command::LabelKind];
    QPushButton* label = linkButton(tr("Label kind…"), "labelKind", labelKind);
    label->setEnabled(false);
    connect(labelKind, &QAction::enabledChanged, label, &QWidget::setEnabled);
    QWidget* row = widgetOf(hBox({{kinds, 1}, label}, {{6, 0, 4, 3}, 10}));
    row->hide();
    connect(kinds, &QComboBox::activated, this, [this, kinds] {
        m_context.workspace.chooseKind(kinds->currentData().toString().toStdString());
        m_table->setFocus(); // Or the chooser would swallow the single-key shortcuts.
    });
    connect(&workspace, &Workspace::kindChanged, kinds,
            [&workspace, kinds] { kinds->setCurrentIndex(std::max(kinds->findData(fromUtf8(workspace.kind())), 0)); });
    connect(&workspace, &Workspace::listChanged, kinds, [this, kinds, row, maxKindsOffered](FindingKind changed) {
        if (changed != m_which) {
            return;
        }
        const ResultData* list = m_context.workspace.list(m_which).get();
        const std::span<const Finding> all = list != nullptr ? list->result->kinds() : std::span<const Finding>();
        kinds->clear();
        kinds->addItem(all.size() == 1 ? tr("All anomalies") : tr("All %1 kinds").arg(countText(std::ssize(all))));
        for (std::size_t at = 0; list != nullptr && at < std::min(all.size(), maxKindsOffered); ++at) {
            kinds->addItem(captionOfKind(all[at], *list), fromUtf8(all[at].label));
        }
        row->setVisible(!all.empty() && !all.front().matches.empty());
    });
    return row;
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
    } else if (cutFrom(list) > 0) {
        m_note->setText(tr("%1 more are confident").arg(countText(cutFrom(list))));
    } else if (picking.mask != Mask() || (isMotifs && !picking.dismissed.empty())) {
        m_note->setText(picking.mask != Mask() ? tr("some are masked") : tr("some are dismissed"));
    } else if (profile != nullptr && profile->against) {
        m_note->setText(isMotifs ? tr("shapes that both have") : tr("shapes that the other lacks"));
    } else if (normal && !isMotifs && !standsInForAnomalies(list)) {
        m_note->setText(tr("unlike %1").arg(nameText(m_context.document.study().source(normal->source).name())));
    } else if (standsInForAnomalies(list)) {
        m_note->setText(tr("of this kind of profile"));
    } else {
        m_note->setText(isMotifs ? QString() : usualNoteOn(list));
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
    m_table->markRow(isSelected ? m_table->findings().rowOf(selection->rank) : -1);
    QStringList sentences;
    if (list != nullptr) {
        sentences = textsOf(isSelected ? list->findings()[selection->rank].reasons : list->result->notices);
    }
    // An anomaly's first reason says what happened, and the row's tooltip has them all.
    const QString onsets =
        isSelected ? fromUtf8(onsetsSentence(list->series->series, list->findings()[selection->rank])) : QString();
    m_detail->setText(sentences.mid(0, isSelected && m_which == FindingKind::Anomaly ? 1 : 2).join(u' ') + onsets);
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
