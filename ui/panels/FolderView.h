#pragma once

// The page of an open folder: its files, ranked by their top anomaly. A click opens one at that anomaly.

#include <QFrame>

class QCheckBox;
class QComboBox;
class QLabel;
class QTableView;

namespace refrain::ui {

struct AppContext;
class FolderModel;

class FolderView : public QFrame {
    Q_OBJECT

public:
    explicit FolderView(AppContext& context);

signals:
    void exportWanted();

private:
    QLayout* makeHeading();
    void showFiles();
    void surveyAgain();
    void openFile(int row);
    void revealTopAnomaly();

    AppContext& m_context;
    FolderModel* m_model;
    QLabel* m_title;
    QLabel* m_standing;
    QCheckBox* m_allColumns;
    QComboBox* m_normal;
    QTableView* m_table;

    bool m_reveals = false;
};

} // namespace refrain::ui
