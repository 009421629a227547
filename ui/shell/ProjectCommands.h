// Saving, opening and recovering projects, and the report.
#pragma once

#include "ui/bridge/ProjectLoader.h"
#include "ui/bridge/WorkSnapshot.h"

class QMenu;

namespace refrain::ui {

struct AppContext;
class ExportCommands;

class ProjectCommands : public QObject {
    Q_OBJECT

public:
    /// Belongs to `window`.
    ProjectCommands(AppContext& context, QWidget& window, const ExportCommands& exporting);

    [[nodiscard]] QMenu* recoveryMenu() const { return m_recoveryMenu; }

    /// Empty until the work has been saved.
    [[nodiscard]] const QString& path() const { return m_path; }
    [[nodiscard]] bool isModified() const { return m_modified; }

signals:
    void stateChanged();

private:
    [[nodiscard]] WorkSnapshot snapshot() const;
    void watchWork();
    void noteChange(bool worthKeeping);
    void askWhereToSave();
    void save(const QString& path);
    void restore(const LoadedProject& loaded);
    /// Unless that would replace a finished profile.
    void resume(const CheckpointHeader& unfinished);
    void askForSource(const QString& path, const QString& message);
    void listCopies();

    AppContext& m_context;
    QWidget& m_window;
    QMenu* m_recoveryMenu;
    QString m_path;
    bool m_modified = false;
    bool m_restoring = false;
    QString m_savingTo; ///< Empty unless a save of the present work is under way.
    bool m_changedSinceSave = false;
};

} // namespace refrain::ui
