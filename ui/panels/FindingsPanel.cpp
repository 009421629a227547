#include "ui/panels/FindingsPanel.h"

#include "ui/charts/ShapePlot.h"
#include "ui/charts/SummaryMap.h"
#include "ui/context/AppContext.h"
#include "ui/explore/ExplorePanel.h"
#include "ui/models/FindingsModel.h"
#include "ui/panels/Widgets.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QSpinBox>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QToolButton>

namespace refrain::ui {
namespace {

constexpr int longestList = 100;

/// Writes the rank in the colour that the plots use for this kind of finding.
class RankDelegate : public QStyledItemDelegate {
public:
    RankDelegate(const Theme& theme, FindingKind kind, QObject* parent)
        : QStyledItemDelegate(parent), m_theme(theme), m_kind(kind) {}

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->font.setBold(true);
        option->palette.setColor(QPalette::Text,
                                 m_kind == FindingKind::Motif ? m_theme.colors().motif : m_theme.colors().anomaly);
    }

private:
    const Theme& m_theme;
    FindingKind m_kind;
};

/// Keeps its selected row and the workspace's selection the same.
class FindingsTable : public QTableView {
public:
    FindingsTable(AppContext& context, FindingKind kind) : m_context(context), m_kind(kind) {
        QTableView::setModel(new FindingsModel(context.workspace, kind, this));
        setItemDelegateForColumn(FindingsModel::Rank, new RankDelegate(context.theme, kind, this));
        styleAsList(*this, FindingsModel::Start);

        // A click on the row that is already selected brings it back into view.
        connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) { choose(index.row()); });
        connect(this, &QTableView::activated, context.actions[Command::ExploreSimilar], &QAction::trigger);
        setContextMenuPolicy(Qt::ActionsContextMenu);
        for (const Command command : {Command::ExploreSimilar, Command::EditNote,
                                      kind == FindingKind::Motif ? Command::DismissMotif : Command::MaskRows}) {
            addAction(context.actions[command]);
        }
        connect(&context.workspace, &Workspace::selectionChanged, this, [this] { follow(); });
        connect(&context.runner, &ProfileRunner::busyChanged, viewport(), qOverload<>(&QWidget::update));
    }

    [[nodiscard]] QSize sizeHint() const override { return {26 * fontMetrics().height(), 6 * fontMetrics().height()}; }

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override {
        QTableView::selectionChanged(selected, deselected);
        if (!m_following) {
            choose(selected.isEmpty() ? -1 : selected.first().top());
        }
    }

    void paintEvent(QPaintEvent* event) override {
        QTableView::paintEvent(event);
        if (model()->rowCount() == 0) {
            QPainter painter(viewport());
            painter.setPen(m_context.theme.colors().muted);
            painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, whyEmpty());
        }
    }

private:
    [[nodiscard]] QString whyEmpty() const {
        const Findings* findings = m_context.workspace.findings().get();
        if (findings == nullptr) {
            return m_context.runner.isBusy() ? FindingsPanel::tr("Ranked when the run ends.")
                                             : FindingsPanel::tr("Nothing yet.");
        }
        if (m_kind == FindingKind::Motif ? hasMotifs(findings->spec) : hasDiscords(findings->spec)) {
            return FindingsPanel::tr("None with this window.");
        }
        return findings->spec.kind == ProfileKind::KNearest
                   ? FindingsPanel::tr("A threshold drops the distances that would show them.")
                   : FindingsPanel::tr("This kind of profile has none.");
    }

    void choose(int row) { m_context.workspace.select(Selection{m_kind, row}); }

    void follow() {
        const std::optional<Selection> selection = m_context.workspace.selection();
        m_following = true;
        if (selection && selection->kind == m_kind) {
            selectionModel()->setCurrentIndex(model()->index(selection->rank, 0),
                                              QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        } else {
            selectionModel()->clear();
        }
        m_following = false;
    }

    AppContext& m_context;
    FindingKind m_kind;
    bool m_following = false;
};

} // namespace

FindingsPanel::FindingsPanel(AppContext& context, QMenu* exploreMenu)
    : m_context(context), m_exploreMenu(exploreMenu), m_shapePlot(new ShapePlot(context.workspace, context.theme)),
      m_summaryMap(new SummaryMap(context.workspace, context.theme)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    QWidget* motifs = makeList(FindingKind::Motif);
    QWidget* anomalies = makeList(FindingKind::Anomaly);
    QWidget* summary = inCard(m_summaryMap);
    layout->addWidget(motifs, 6);
    layout->addWidget(anomalies, 6);
    layout->addWidget(summary, 16);
    auto* explore = new ExplorePanel(context, exploreMenu);
    layout->addWidget(explore, 14);
    layout->addWidget(makeShapes(), 7);

    // A summary has no lists, and its heat map takes their place.
    const auto arrange = [=, this] {
        const bool exploring = m_context.workspace.exploring().has_value();
        const bool isSummary =
            !exploring && m_context.workspace.profile() && m_context.workspace.profile()->isSummary();
        motifs->setVisible(!isSummary && !exploring);
        anomalies->setVisible(!isSummary && !exploring);
        explore->setVisible(exploring);
        summary->setVisible(isSummary);
        const int line = fontMetrics().height();
        setMinimumWidth(isSummary ? std::clamp(window()->width() - 48 * line, 19 * line, 35 * line) : 19 * line);
    };
    connect(&context.workspace, &Workspace::seriesChanged, this, arrange);
    connect(&context.workspace, &Workspace::exploringChanged, this, arrange);
    connect(&context.workspace, &Workspace::profileChanged, this, [this, arrange] {
        if (m_context.workspace.profile()) {
            arrange();
        }
    });
    arrange();
}

QWidget* FindingsPanel::makeList(FindingKind kind) {
    const bool isMotif = kind == FindingKind::Motif;
    const QString title = isMotif ? tr("Motifs") : tr("Anomalies");
    auto* table = new FindingsTable(m_context, kind);
    table->setObjectName(isMotif ? "motifs" : "anomalies");
    table->setAccessibleName(title);

    auto* note = new ElidedLabel;
    note->setObjectName(table->objectName() + "Note");
    note->setFont(scaledFont(font(), 0.9));
    note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    const auto showNote = [this, note, isMotif] {
        const ProfileData* profile = m_context.workspace.profile().get();
        const bool partial = profile != nullptr && profile->state == ProfileState::Partial;
        const bool approximate = profile != nullptr && profile->isApproximate();
        if (approximate) {
            note->setText(partial ? tr("approximate and partial") : tr("approximate"));
        } else if (partial) {
            note->setText(tr("from a partial profile"));
        } else if (const FindingOptions& picking = m_context.workspace.annotations().picking;
                   picking.mask != Mask() || (isMotif && !picking.dismissed.empty())) {
            note->setText(picking.mask != Mask() ? tr("some are masked") : tr("some are dismissed"));
        } else if (profile != nullptr && profile->against) {
            note->setText(isMotif ? tr("shapes that both have") : tr("shapes that the other lacks"));
        } else {
            note->setText(isMotif ? tr("shapes that repeat") : tr("shapes that do not"));
        }
        restyle(*note, "tone", partial || approximate ? "warning" : "muted");
    };
    connect(&m_context.workspace, &Workspace::profileChanged, this, showNote);
    connect(&m_context.workspace, &Workspace::annotationsChanged, this, showNote);
    showNote();

    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(8, isMotif ? 0 : 5, 4, isMotif ? 0 : 5);
    heading->setSpacing(10);
    heading->addWidget(headingLabel(title));
    heading->addWidget(note, 1);
    if (isMotif) {
        heading->addWidget(makeTopChooser());
    } else {
        QPushButton* explore = pushButton(tr("Explore"), "exploreButton");
        explore->setProperty("link", true);
        explore->setProperty("slim", true);
        explore->setMenu(m_exploreMenu);
        heading->addWidget(explore);
    }

    QFrame* frame = card();
    auto* layout = new QVBoxLayout(frame);
    layout->setContentsMargins(5, 5, 5, 4);
    layout->setSpacing(0);
    layout->addLayout(heading);
    layout->addWidget(table, 1);
    return frame;
}

QWidget* FindingsPanel::makeTopChooser() {
    auto* top = new QSpinBox;
    top->setObjectName("top");
    top->setAccessibleName(tr("Findings to list"));
    top->setToolTip(tr("How many motifs and anomalies to list and export"));
    top->setPrefix(tr("Top "));
    top->setRange(1, longestList);
    top->setValue(ProfileRunner::defaultTop);
    top->setKeyboardTracking(false);
    connect(top, &QSpinBox::valueChanged, &m_context.runner, &ProfileRunner::setTop);
    connect(&m_context.runner, &ProfileRunner::topChanged, top, [this, top] { top->setValue(m_context.runner.top()); });
    return top;
}

QWidget* FindingsPanel::makeShapes() {
    auto* steps = new QHBoxLayout;
    steps->setContentsMargins(0, 2, 4, 0);
    steps->setSpacing(0);
    steps->addWidget(toolButton(m_context.actions[Command::PreviousOccurrence]));
    steps->addWidget(toolButton(m_context.actions[Command::NextOccurrence]));

    // The buttons lie over the corner of the plot, level with its heading.
    QFrame* frame = card();
    auto* layout = new QGridLayout(frame);
    layout->setContentsMargins(0, 3, 0, 3);
    layout->addWidget(m_shapePlot, 0, 0);
    layout->addLayout(steps, 0, 0, Qt::AlignTop | Qt::AlignRight);
    return frame;
}

} // namespace refrain::ui
