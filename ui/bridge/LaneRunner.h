#pragma once

// Keeps the lanes that the analyst asked for ready for drawing, whichever table is on show.

#include "ui/bridge/JobLane.h"
#include "ui/models/Workspace.h"

#include <set>
#include <string>

namespace refrain::ui {

class LaneRunner : public QObject {
public:
    explicit LaneRunner(Workspace& workspace);

    void setShown(bool shown);
    /// Adds the column to the lanes, or takes it away. The choice holds for every table with such a column.
    void toggle(std::size_t column);
    /// Those that were chosen or, if the table has none of them, its first numeric ones. A series must be on show.
    [[nodiscard]] std::vector<std::size_t> columns() const;
    [[nodiscard]] bool isBusy() const { return m_lane.isBusy(); }

private:
    void follow();

    Workspace& m_workspace;
    bool m_isShown = false;
    std::set<std::string> m_labels;
    JobLane m_lane;
};

} // namespace refrain::ui
