// Every way to open something: the dialog, recent files, drag and drop, paste, and the import options.
#pragma once

#include <QObject>

class QMenu;
class QMimeData;

namespace refrain::ui {

struct AppContext;
struct ImportDraft;
struct StartingChoices;

class OpenCommands : public QObject {
    Q_OBJECT

public:
    /// Belongs to `window`, and makes it accept drops.
    OpenCommands(AppContext& context, QWidget& window);

    [[nodiscard]] QMenu* recentMenu() const { return m_recentMenu; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void browse(const StartingChoices& choices);
    void browseForFolder();
    void openMimeData(const QMimeData* data);
    void review(const ImportDraft& draft);
    void listRecentFiles();

    AppContext& m_context;
    QWidget& m_window;
    QMenu* m_recentMenu;
};

} // namespace refrain::ui
