// The ranked motifs and anomalies, and the shapes of the one that is selected.
#pragma once

#include "ui/models/Workspace.h"

#include <QWidget>

class QMenu;

namespace refrain::ui {

struct AppContext;
class ShapePlot;
class SummaryMap;

class FindingsPanel : public QWidget {
    Q_OBJECT

public:
    FindingsPanel(AppContext& context, QMenu* exploreMenu);

    [[nodiscard]] ShapePlot& shapePlot() const { return *m_shapePlot; }
    [[nodiscard]] SummaryMap& summaryMap() const { return *m_summaryMap; }

private:
    QWidget* makeList(FindingKind kind);
    QWidget* makeTopChooser();
    QWidget* makeShapes();

    AppContext& m_context;
    QMenu* m_exploreMenu;
    ShapePlot* m_shapePlot;
    SummaryMap* m_summaryMap;
};

} // namespace refrain::ui
