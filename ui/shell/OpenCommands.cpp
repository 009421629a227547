#include "ui/shell/OpenCommands.h"

#include "ui/context/AppContext.h"
#include "ui/models/Formatting.h"
#include "ui/panels/ImportDialog.h"

#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenu>
#include <QMimeData>

namespace refrain::ui {
namespace {

/// Empty unless the data names a file on this computer.
QString localFileIn(const QMimeData& data) {
    return data.urls().value(0).toLocalFile();
}

} // namespace

OpenCommands::OpenCommands(AppContext& context, QWidget& window)
    : QObject(&window), m_context(context), m_window(window), m_recentMenu(new QMenu(tr("Open &recent"), &window)) {
    window.setAcceptDrops(true);
    window.installEventFilter(this);
    m_recentMenu->setObjectName("recentFiles");
    m_recentMenu->setToolTipsVisible(true);

    context.actions.handle(Command::Open, this, [this] { browse(m_context.loader, tr("Open a time series")); });
    context.actions.handle(Command::OpenReference, this,
                           [this] { browse(m_context.referenceLoader, tr("Choose the series to compare with")); });
    context.actions.handle(Command::OpenPattern, this,
                           [this] { browse(m_context.patternLoader, tr("Choose the pattern to look for")); });
    context.actions.handle(Command::Paste, this, [this] { openMimeData(QGuiApplication::clipboard()->mimeData()); });
    context.actions.handle(Command::ImportOptions, this, &OpenCommands::reviewOpenTable);
    context.actions.handle(Command::Close, this, [&context] {
        context.loader.stop();
        context.projectLoader.abandon();
        context.workspace.setSeries(nullptr);
    });

    const auto updateEnabled = [&context] {
        const bool open = context.workspace.series() != nullptr;
        context.actions[Command::Close]->setEnabled(open);
        context.actions[Command::OpenPattern]->setEnabled(open);
        context.actions[Command::ImportOptions]->setEnabled(open && context.loader.origin());
    };
    connect(&context.workspace, &Workspace::seriesChanged, this, updateEnabled);
    connect(&context.loader, &SeriesLoader::opened, this, &OpenCommands::remember);
    for (SeriesLoader* loader : {&context.loader, &context.referenceLoader, &context.patternLoader}) {
        connect(loader, &SeriesLoader::reviewNeeded, this,
                [this, loader](const ImportDraft& draft) { review(*loader, draft); });
    }
    connect(&context.referenceLoader, &SeriesLoader::opened, this,
            [&context] { context.actions[Command::ProfileOptions]->setChecked(true); });
    connect(&context.recentFiles, &RecentFiles::changed, this, &OpenCommands::listRecentFiles);
    updateEnabled();
    listRecentFiles();
}

bool OpenCommands::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) {
        return QObject::eventFilter(watched, event);
    }
    auto* drop = static_cast<QDropEvent*>(event);
    const QMimeData* data = drop->mimeData();
    if (data->hasUrls() ? !localFileIn(*data).isEmpty() : data->hasText()) {
        // Never a move, which would have the file manager delete the file.
        drop->setDropAction(Qt::CopyAction);
        drop->accept();
        if (event->type() == QEvent::Drop) {
            openMimeData(data);
        }
    }
    return true;
}

void OpenCommands::browse(SeriesLoader& loader, const QString& title) {
    auto* dialog = new QFileDialog(&m_window, title, QFileInfo(RecentFiles::paths().value(0)).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilters({&loader == &m_context.loader
                                ? tr("Data and projects (*.csv *.tsv *.txt *.dat *.gz *.npy *.refrain)")
                                : tr("Data files (*.csv *.tsv *.txt *.dat *.gz *.npy)"),
                            tr("All files (*)")});
    connect(dialog, &QFileDialog::fileSelected, this, [&loader](const QString& path) { loader.openFile(path); });
    dialog->open();
}

void OpenCommands::openMimeData(const QMimeData* data) {
    if (const QString path = data != nullptr ? localFileIn(*data) : QString(); !path.isEmpty()) {
        m_context.loader.openFile(path);
    } else if (const QString text = data != nullptr ? data->text() : QString(); !text.isEmpty()) {
        m_context.loader.openText(text);
    } else {
        m_context.log.dismissAll(Topic::Opening);
        m_context.log.add(Severity::Error, Topic::Opening,
                          tr("There is nothing to paste. Copy some cells in a spreadsheet, then paste again."));
    }
}

void OpenCommands::review(SeriesLoader& loader, const ImportDraft& draft) {
    auto* dialog = new ImportDialog(draft, m_context.theme, &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [&loader, dialog] { loader.openReviewed(dialog->draft()); });
    if (!draft.error.isEmpty()) {
        // Also outside the dialog, so that the reason is still there after Cancel.
        m_context.log.add(Severity::Error, Topic::Opening, draft.error);
    }
    dialog->open();
}

void OpenCommands::reviewOpenTable() {
    // Stay with the column and window in use, unless other options could change what they mean.
    ImportDraft draft = *m_context.loader.origin();
    const Series& series = m_context.workspace.series()->series;
    const ProfileData* profile = m_context.workspace.profile().get();
    draft.choices = {.column = fromUtf8(series.table().columns[series.column()].name),
                     .window = profile != nullptr ? std::optional(profile->result.window) : std::nullopt};
    review(m_context.loader, draft);
}

void OpenCommands::remember() {
    const std::optional<ImportDraft>& origin = m_context.loader.origin();
    if (origin && !origin->source.path().empty()) {
        m_context.recentFiles.add(QFileInfo(origin->source.path()).absoluteFilePath());
    }
}

void OpenCommands::listRecentFiles() {
    for (QAction* action : m_recentMenu->actions()) {
        m_recentMenu->removeAction(action);
        action->deleteLater(); // It may be the one that was just triggered.
    }
    const QStringList paths = RecentFiles::paths();
    for (const QString& path : paths) {
        QAction* action = m_recentMenu->addAction(plainMenuText(QFileInfo(path).fileName()));
        action->setToolTip(plainToolTip(path));
        connect(action, &QAction::triggered, this, [this, path] { m_context.loader.openFile(path); });
    }
    m_recentMenu->addSeparator();
    connect(m_recentMenu->addAction(tr("Clear the list")), &QAction::triggered, &m_context.recentFiles,
            &RecentFiles::clear);
    m_recentMenu->setEnabled(!paths.isEmpty());
}

} // namespace refrain::ui
