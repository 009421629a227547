// Assembles the panels, menus and commands. It has no behaviour of its own beyond being a window.
#pragma once

#include <QMainWindow>

namespace refrain::ui {

struct AppContext;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(AppContext& context);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void buildMenus(QMenu* recentMenu, QMenu* exportMenu);
    void showTitle();

    AppContext& m_context;
};

} // namespace refrain::ui
