// A matrix summary as a heat map. A click highlights the nearest pair of windows in that cell.
#pragma once

#include "ui/charts/HeatMap.h"

namespace refrain::ui {

class Workspace;

class SummaryMap : public HeatMap {
    Q_OBJECT

public:
    SummaryMap(Workspace& workspace, const Theme& theme);

private:
    void showProfile();
    void jumpTo(QPoint cell);

    Workspace& m_workspace;
};

} // namespace refrain::ui
