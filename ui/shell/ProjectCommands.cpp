#include "ui/shell/ProjectCommands.h"

#include "engine/project/Report.h"
#include "ui/context/AppContext.h"
#include "ui/shell/ExportCommands.h"

#include <QFileDialog>
#include <QMenu>

namespace refrain::ui {
namespace {

/// A shorter run is cheaper to repeat than to keep.
constexpr double leastKeptSeconds = 10;

TableOrigin originOf(const ProjectSource& source) {
    TableOrigin origin{.sample = source.sample, .stored = source};
    if (source.sample.empty()) {
        origin.draft =
            ImportDraft{source.path.empty() ? DataSource::fromMemory(source.pasted) : DataSource::fromPath(source.path),
                        source.options};
    }
    return origin;
}

} // namespace

ProjectCommands::ProjectCommands(AppContext& context, QWidget& window, const ExportCommands& exporting)
    : QObject(&window), m_context(context), m_window(window),
      m_recoveryMenu(new QMenu(tr("Reco&ver unsaved work"), &window)) {
    m_recoveryMenu->setObjectName("recovery");
    context.actions.handle(Command::SaveProject, this, [this] { m_path.isEmpty() ? askWhereToSave() : save(m_path); });
    context.actions.handle(Command::SaveProjectAs, this, &ProjectCommands::askWhereToSave);
    context.actions.handle(Command::ExportReport, this, [this, &exporting] {
        exporting.askWhere("report", {"html"}, [work = snapshot()](const QString&) -> Exporter::Writer {
            return [work](std::ostream& out, const std::stop_token& stop) {
                writeReport(out, work.project(), work.series->series, stop);
            };
        });
    });

    const auto complain = [&context](const QString& message) {
        context.log.add(Severity::Error, Topic::Opening, message);
    };
    connect(&context.loader, &SeriesLoader::projectRequested, this, [&context](const QString& path) {
        context.log.dismissAll(Topic::Opening);
        context.projectLoader.open(path);
    });
    connect(&context.loader, &SeriesLoader::started, &context.projectLoader, &JobLane::abandon);
    connect(&context.projectLoader, &ProjectLoader::loaded, this, &ProjectCommands::restore);
    connect(&context.projectLoader, &ProjectLoader::sourceMissing, this, &ProjectCommands::askForSource);
    connect(&context.projectLoader, &JobLane::ended, this, [complain](const JobOutcome& outcome) {
        if (outcome.state == JobState::Failed) {
            complain(fromUtf8(outcome.error));
        }
    });
    connect(&context.recovery, &Recovery::failed, this, [&context, complain](const QString& message) {
        context.log.dismissAll(Topic::Opening);
        complain(message);
    });
    connect(&context.recovery, &Recovery::copiesChanged, this, &ProjectCommands::listCopies);
    connect(&context.recovery, &Recovery::crashFound, this, [&context] {
        context.log.add(Severity::Notice, Topic::Export,
                        tr("Refrain ended unexpectedly. Your work is under File > Recover unsaved work."));
    });
    watchWork();
    listCopies();
}

void ProjectCommands::watchWork() {
    const Workspace& workspace = m_context.workspace;
    const auto beginAfresh = [this] {
        m_context.recovery.leave();
        m_path.clear();
        m_savingTo.clear();
        m_modified = false;
        for (const Command command : {Command::SaveProject, Command::SaveProjectAs, Command::ExportReport}) {
            m_context.actions[command]->setEnabled(m_context.workspace.series() != nullptr);
        }
        emit stateChanged();
    };
    // Another column drops the results too, so it is other work, and must not be saved over the first.
    connect(&workspace, &Workspace::seriesChanged, this, beginAfresh);
    connect(&workspace, &Workspace::annotationsChanged, this, [this] { noteChange(true); });
    connect(&workspace, &Workspace::answerKept, this, [this](QuestionKind kind) {
        if (kind != QuestionKind::Notes) {
            noteChange(kind == QuestionKind::Forecast);
        }
    });
    connect(&workspace, &Workspace::profileChanged, this, [this, &workspace] {
        if (workspace.profile() && workspace.profile()->state != ProfileState::Running) {
            noteChange(workspace.profile()->result.seconds >= leastKeptSeconds);
        }
    });
    // After a crash, the recovered project leads back to the checkpoint.
    connect(&m_context.runner, &ProfileRunner::checkpointed, this, [this] { noteChange(true); });
    connect(&m_context.exporter, &Exporter::written, this, [this](const QString& path) {
        if (path == m_savingTo) {
            m_path = std::exchange(m_savingTo, {});
            m_modified = m_changedSinceSave;
            if (!m_modified) {
                m_context.recovery.discard();
            }
            m_context.recentFiles.add(path);
            emit stateChanged();
        }
    });
    beginAfresh();
}

void ProjectCommands::noteChange(bool worthKeeping) {
    if (!m_restoring && m_context.workspace.series() &&
        (worthKeeping || m_modified || !m_path.isEmpty() || !m_savingTo.isEmpty())) {
        m_modified = m_changedSinceSave = true;
        m_context.recovery.keep(snapshot());
        emit stateChanged();
    }
}

WorkSnapshot ProjectCommands::snapshot() const {
    const Workspace& workspace = m_context.workspace;
    WorkSnapshot work{workspace.series(),           m_context.loader.tableOrigin(),
                      m_context.reference.series(), m_context.referenceLoader.tableOrigin(),
                      workspace.profile(),          {}};
    if (work.reference && work.reference->table == work.series->table) {
        work.referenceOrigin = work.origin;
    }
    if (work.profile && (work.profile->state == ProfileState::Running ||
                         (work.profile->against && work.profile->against != work.reference))) {
        work.profile = nullptr;
    }
    work.rest.window = m_context.runner.choices().window;
    work.rest.readout = m_context.runner.choices().readout;
    work.rest.annotations = workspace.annotations();
    work.rest.annotations.picking.top = m_context.runner.top();
    for (const auto& [name, kind] : questionNames) {
        if (const std::shared_ptr<const AnswerData> kept = workspace.keptAnswer(kind);
            kept && kind != QuestionKind::Notes) {
            work.rest.answers.push_back(kept->answer);
        }
    }
    return work;
}

void ProjectCommands::askWhereToSave() {
    const std::optional<ImportDraft>& origin = m_context.loader.origin();
    const QFileInfo source(origin && !origin->source.path().empty() ? origin->source.path() : "untitled");
    auto* dialog =
        new QFileDialog(&m_window, tr("Save the project"), m_path.isEmpty() ? source.path() : QFileInfo(m_path).path(),
                        tr("Refrain projects (*.refrain)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("refrain");
    dialog->selectFile(m_path.isEmpty() ? source.baseName() + fromUtf8(projectExtension) : m_path);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        // With this ending it can replace no data file.
        save(path.endsWith(fromUtf8(projectExtension)) ? path : path + fromUtf8(projectExtension));
    });
    dialog->open();
}

void ProjectCommands::save(const QString& path) {
    if (!m_context.workspace.series()) {
        return;
    }
    m_savingTo = path;
    m_changedSinceSave = false;
    m_context.log.dismissAll(Topic::Export);
    m_context.exporter.write(
        path, [work = snapshot(), target = QFileInfo(path).filesystemFilePath()](
                  std::ostream& out, const std::stop_token&) { writeProject(out, work.project(), target); });
}

void ProjectCommands::restore(const LoadedProject& loaded) {
    const Project& project = loaded.opened.project;
    m_restoring = true;
    m_context.loader.adopt(loaded.series, originOf(project.source));
    if (loaded.reference) {
        m_context.referenceLoader.adopt(loaded.reference, originOf(*project.reference));
    }
    RunChoices choices{project.window, m_context.runner.choices().device, {}, Precision::Double, project.readout};
    if (loaded.profile) {
        choices.window = loaded.profile->result.window;
        choices.spec = loaded.profile->result.spec;
        choices.precision = loaded.profile->result.plan.variant.precision();
    }
    m_context.runner.restore(choices, project.annotations.picking.top);
    m_context.workspace.setAnnotations(project.annotations);
    m_context.workspace.setProfile(loaded.profile);
    for (const std::shared_ptr<const AnswerData>& answer : loaded.answers) {
        m_context.workspace.setAnswer(answer);
    }
    m_restoring = false;

    m_context.log.dismissAll(Topic::OpenFile);
    for (const auto* notices : {&loaded.opened.notices, &loaded.series->table->notices}) {
        for (const std::string& notice : *notices) {
            m_context.log.add(Severity::Notice, Topic::OpenFile, fromUtf8(notice));
        }
    }
    const bool recovered = QFileInfo(loaded.path).absoluteDir() == QDir(Recovery::folder());
    if (recovered) {
        m_context.recovery.resume(loaded.path);
    } else {
        m_path = QFileInfo(loaded.path).absoluteFilePath();
        m_context.recentFiles.add(m_path);
    }
    m_modified = recovered || loaded.opened.changed;
    emit stateChanged();
    if (loaded.unfinished) {
        resume(*loaded.unfinished);
    }
}

void ProjectCommands::resume(const CheckpointHeader& unfinished) {
    const JobIdentity& job = unfinished.identity;
    if (const auto& profile = m_context.workspace.profile(); profile && profile->state == ProfileState::Complete) {
        m_context.log.add(Severity::Notice, Topic::OpenFile,
                          tr("A %1 profile of this series with a window of %2 is %3% done. Run it to go on from there.")
                              .arg(fromUtf8(nameOf(job.spec.kind)))
                              .arg(job.window)
                              .arg(static_cast<int>(100 * unfinished.shareDone)));
        return;
    }
    ProfileRunner& runner = m_context.runner;
    runner.restore({job.window, runner.choices().device, job.spec, job.precision, runner.choices().readout},
                   runner.top());
    runner.run();
}

void ProjectCommands::askForSource(const QString& path, const QString& message) {
    m_context.log.add(Severity::Error, Topic::Opening, message);
    auto* dialog = new QFileDialog(&m_window, tr("Where is the project's data now?"), QFileInfo(path).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this, path](const QString& source) {
        m_context.log.dismissAll(Topic::Opening);
        m_context.projectLoader.open(path, source);
    });
    dialog->open();
}

void ProjectCommands::listCopies() {
    for (QAction* action : m_recoveryMenu->actions()) {
        m_recoveryMenu->removeAction(action);
        action->deleteLater(); // It may be the one that was just triggered.
    }
    for (const QString& copy : m_context.recovery.copies()) {
        connect(m_recoveryMenu->addAction(plainMenuText(QFileInfo(copy).completeBaseName().section(u'.', 0, -3))),
                &QAction::triggered, this, [this, copy] { m_context.loader.openFile(copy); });
    }
    m_recoveryMenu->addSeparator();
    connect(m_recoveryMenu->addAction(tr("Delete these copies")), &QAction::triggered, &m_context.recovery,
            &Recovery::deleteCopies);
    m_recoveryMenu->setEnabled(!m_context.recovery.copies().isEmpty());
}

} // namespace refrain::ui
