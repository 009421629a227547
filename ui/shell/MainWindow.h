// Assembles the panels, menus and commands. It has no behaviour of its own beyond being a window.
#pragma once

#include <QMainWindow>

namespace refrain::ui {

struct AppContext;
class ExportCommands;
class OpenCommands;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(AppContext& context);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void buildMenus();
    void showTitle();

    AppContext& m_context;
    OpenCommands* m_opening;
    ExportCommands* m_exporting;
};

} // namespace refrain::ui
