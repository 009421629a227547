// Assembles the panels, menus and commands. It has no behaviour of its own beyond being a window.
#pragma once

#include <QMainWindow>

namespace refrain::ui {

struct AppContext;
class ExportCommands;
class OpenCommands;
class ProjectCommands;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(AppContext& context);

protected:
    void closeEvent(QCloseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void buildMenus(const QMenu& steps);
    void showTitle();

    AppContext& m_context;
    OpenCommands* m_opening;
    ExportCommands* m_exporting;
    ProjectCommands* m_projects;
    QWidget* m_studyPanel;
};

} // namespace refrain::ui
