// The study at a glance: its series, and every analysis that can be run on them.
#pragma once

#include <QFrame>

class QListWidget;

namespace refrain::ui {

struct AppContext;

class StudyPanel : public QFrame {
    Q_OBJECT

public:
    explicit StudyPanel(AppContext& context);

private:
    void listSeries();
    void markAnalyses();
    void chooseSeries(int row);

    AppContext& m_context;
    QListWidget* m_series;
    QListWidget* m_analyses;
};

} // namespace refrain::ui
