#include "ui/panels/FolderView.h"

#include "engine/analyses/Analyses.h"
#include "ui/charts/TracePainter.h"
#include "ui/context/AppContext.h"
#include "ui/models/FolderModel.h"
#include "ui/panels/Boxes.h"
#include "ui/panels/Widgets.h"
#include "ui/text/Formatting.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTableView>

namespace refrain::ui {
namespace {

class SketchDelegate : public QStyledItemDelegate {
public:
    SketchDelegate(const Theme& theme, FolderModel& model)
        : QStyledItemDelegate(&model), m_theme(theme), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const FileSummary& file = m_model.summary(index.row());
        const MinMaxPyramid sketch(file.shownSketch());
        const QRectF area = option.rect.adjusted(4, 3, -8, -3);
        if (file.isOdd()) {
            painter->fillRect(area, withAlpha(m_theme.colors().anomaly, 0.12));
        }
        if (file.isConfident() || (file.anomaly && !file.isOdd())) {
            const double perRow = area.width() / static_cast<double>(file.rows);
            painter->fillRect(QRectF(area.left() + perRow * static_cast<double>(file.anomaly->position), area.top(),
                                     std::max(perRow * static_cast<double>(file.anomaly->length), 3.0), area.height()),
                              withAlpha(file.isConfident() ? m_theme.colors().anomaly : m_theme.colors().muted, 0.22));
        }
        if (sketch.size() > 1) {
            paintTrace(*painter, sketch,
                       {area, {0, static_cast<double>(sketch.size() - 1)}, valueRangeFor(sketch.extent())},
                       {.color = m_theme.colors().series, .width = 1});
        }
    }

private:
    const Theme& m_theme;
    const FolderModel& m_model;
};

} // namespace

FolderView::FolderView(AppContext& context)
    : m_context(context), m_model(new FolderModel(this)), m_title(headingLabel({}, 1.15)),
      m_standing(fillingLabel("folderStanding", "muted")), m_allColumns(new QCheckBox(tr("All columns together"))),
      m_normal(comboBox("folderNormal", tr("A recording that is the normal for all the others"))),
      m_table(new QTableView) {
    setObjectName("folderView");
    setProperty("card", true);
    const int line = fontMetrics().height();
    m_table->setObjectName("folderFiles");
    m_table->setAccessibleName(tr("Files"));
    m_table->setModel(m_model);
    m_table->setItemDelegateForColumn(FolderModel::Sketch, new SketchDelegate(context.theme, *m_model));
    styleAsList(*m_table, FolderModel::Why);
    m_table->setTextElideMode(Qt::ElideRight);
    m_table->verticalHeader()->setDefaultSectionSize(2 * line + 4);
    m_table->horizontalHeader()->setMaximumSectionSize(30 * line);
    m_table->horizontalHeader()->setResizeContentsPrecision(50);
    for (const int field : {FolderModel::Sketch, FolderModel::FirstSeenIn}) {
        m_table->horizontalHeader()->setSectionResizeMode(field, QHeaderView::Interactive);
        m_table->setColumnWidth(field, 14 * line);
    }
    m_table->viewport()->setCursor(Qt::PointingHandCursor);
    setFocusProxy(m_table);

    setLayout(vBox({makeHeading(), {m_table, 1}}, {{5, 8, 5, 5}}));

    for (const auto signal : {&QTableView::clicked, &QTableView::activated}) {
        connect(m_table, signal, this, [this](const QModelIndex& index) { openFile(index.row()); });
    }
    connect(&context.folder, &FolderRunner::changed, this, &FolderView::showFiles);
    connect(&context.folder, &FolderRunner::busyChanged, this, &FolderView::showFiles);
    connect(&context.loader, &SeriesLoader::opened, this, [this](const Source&, const StartingChoices& choices) {
        m_reveals = choices.fromFolder;
        m_context.actions[Command::ShowFolder]->setChecked(false);
        revealTopAnomaly();
    });
    connect(&context.workspace, &Workspace::listChanged, this, &FolderView::revealTopAnomaly, Qt::QueuedConnection);
}

QLayout* FolderView::makeHeading() {
    m_title->setMaximumWidth(20 * fontMetrics().height());
    m_allColumns->setObjectName("folderAllColumns");
    m_normal->setMaximumWidth(14 * fontMetrics().height());
    QPushButton* join = pushButton(tr("Join end to end"), "joinFolder");
    join->setToolTip(tr("Open all the files as one series"));
    QPushButton* save = pushButton(tr("Export…"), "exportFolder");

    connect(m_allColumns, &QCheckBox::clicked, this, &FolderView::surveyAgain);
    connect(m_normal, &QComboBox::activated, this, &FolderView::surveyAgain);
    connect(save, &QPushButton::clicked, this, &FolderView::exportWanted);
    connect(join, &QPushButton::clicked, this, [this] {
        const QStringList& files = m_context.folder.files();
        m_context.loader.openFile(files.first(), {.purpose = Purpose::Add,
                                                  .joined = files.mid(1),
                                                  .fromFolder = true,
                                                  .allColumns = m_allColumns->isChecked()});
    });
    connect(&m_context.folder, &FolderRunner::busyChanged, this,
            [this, save] { save->setEnabled(!m_context.folder.isBusy() && !m_context.folder.ranked().empty()); });
    connect(&m_context.folder, &FolderRunner::changed, this,
            [this, join] { join->setEnabled(m_context.folder.files().size() > 1); });
    return hBox({m_title, {m_standing, 1}, m_allColumns, mutedLabel(tr("Normal")), m_normal, join, save},
                {{8, 0, 4, 0}, 10});
}

void FolderView::showFiles() {
    const FolderRunner& folder = m_context.folder;
    const QDir place(folder.choices().folder);
    const int current = m_table->currentIndex().row();
    const std::string selected = current >= 0 ? m_model->summary(current).file : std::string();
    m_model->setFiles(place.path(), folder.ranked());
    if (const auto same = std::ranges::find(folder.ranked(), selected, &FileSummary::file);
        same != folder.ranked().end()) {
        m_table->selectRow(static_cast<int>(same - folder.ranked().begin()));
    }

    m_title->setText(place.dirName());
    m_allColumns->setChecked(folder.choices().allColumns);
    if (m_normal->count() != folder.files().size() + 1) {
        m_normal->clear();
        m_normal->addItem(tr("None"), QString());
        for (const QString& file : folder.files()) {
            m_normal->addItem(place.relativeFilePath(file), file);
        }
    }
    m_normal->setCurrentIndex(std::max(m_normal->findData(folder.choices().normal), 0));

    const std::int64_t wanted = folder.files().size() - (folder.choices().normal.isEmpty() ? 0 : 1);
    const std::int64_t done = std::ssize(folder.ranked());
    const auto confident = std::ranges::count_if(folder.ranked(), &FileSummary::isConfident);
    const QString count =
        done == wanted ? countText(done, tr("file"), tr("files")) : tr("%1 of %2 files").arg(done).arg(wanted);
    const auto odd = std::ranges::count_if(folder.ranked(), &FileSummary::isOdd);
    m_standing->setText(tr("%1 · %2 with a confident anomaly").arg(count).arg(confident) +
                        (odd > 0 ? tr(" · %1 unlike the rest").arg(odd) : QString()));
}

void FolderView::surveyAgain() {
    m_context.folder.survey(
        {m_context.folder.choices().folder, m_allColumns->isChecked(), m_normal->currentData().toString()});
}

void FolderView::openFile(int row) {
    m_context.workspace.showTab(nullptr);
    m_context.loader.openFile(fromUtf8(m_model->summary(row).file), {.purpose = Purpose::Add,
                                                                     .fromFolder = true,
                                                                     .allColumns = m_allColumns->isChecked(),
                                                                     .normal = m_context.folder.normal()});
}

/// Once the list has settled, unless the analyst has chosen something else by then.
void FolderView::revealTopAnomaly() {
    Workspace& workspace = m_context.workspace;
    const ResultData* list = workspace.list(FindingKind::Anomaly).get();
    if (list != nullptr && !list->partial && list->analysis.mainList && std::exchange(m_reveals, false) &&
        !workspace.highlight() && workspace.tab() == nullptr) {
        workspace.select(Selection{FindingKind::Anomaly, 0});
    }
}

} // namespace refrain::ui
