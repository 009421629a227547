// Saving, opening and recovering projects, and the report.
#pragma once

#include "ui/bridge/ProjectStore.h"

class QMenu;

namespace refrain::ui {

struct AppContext;

class ProjectCommands : public QObject {
    Q_OBJECT

public:
    /// Belongs to `window`.
    ProjectCommands(AppContext& context, QWidget& window);

    [[nodiscard]] QMenu* recoveryMenu() const { return m_recoveryMenu; }
    [[nodiscard]] bool isModified() const { return m_modified; }

signals:
    void stateChanged();

private:
    void watchWork();
    void noteChange(bool worthKeeping);
    void askWhereToSave();
    void restore(const LoadedProject& loaded);
    /// Unless that would replace a finished profile.
    void resume(const CheckpointHeader& unfinished);
    void askForSource(const QString& path, const QString& message);
    void listCopies();

    AppContext& m_context;
    QWidget& m_window;
    QMenu* m_recoveryMenu;
    bool m_modified = false;
    bool m_restoring = false;
    bool m_changedSinceSave = false;
};

} // namespace refrain::ui
