// Takes the place of the two lists while a question is being explored: its choices, its summary and its entries.
#pragma once

#include <QFrame>

class QLabel;
class QMenu;
class QPushButton;
class QTableView;
class QToolButton;

namespace refrain::ui {

struct AppContext;
class CurvePlot;
class Explorer;

class ExplorePanel : public QFrame {
    Q_OBJECT

public:
    /// `questions` offers the other kinds.
    ExplorePanel(AppContext& context, QMenu* questions);

private:
    void makeTable();
    void showSummary();
    void showAnswer();
    void choose(int row);

    AppContext& m_context;
    Explorer* m_explorer = nullptr;
    QPushButton* m_title;
    QPushButton* m_again;
    QLabel* m_summary;
    CurvePlot* m_loss;
    QTableView* m_table;
    QLabel* m_detail;
};

} // namespace refrain::ui
