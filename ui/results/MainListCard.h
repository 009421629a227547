// One of the two main lists, with a word on how far it can be trusted.
#pragma once

#include "ui/models/Workspace.h"

#include <QFrame>

class QLabel;

namespace refrain::ui {

struct AppContext;
class FindingsTable;

class MainListCard : public QFrame {
    Q_OBJECT

public:
    MainListCard(AppContext& context, FindingKind which);

private:
    QWidget* makeRankingChooser();
    QWidget* makeTopChooser();
    QWidget* makeKindChooser();
    QWidget* makeAllButton();
    void showList();
    void showStanding();
    void showSelection();
    [[nodiscard]] QString whyEmpty() const;

    AppContext& m_context;
    FindingKind m_which;
    QLabel* m_title;
    QLabel* m_note;
    FindingsTable* m_table;
    QLabel* m_detail;
};

} // namespace refrain::ui
