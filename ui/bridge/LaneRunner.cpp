#include "ui/bridge/LaneRunner.h"

#include "ui/bridge/BackgroundDelete.h"

namespace refrain::ui {

LaneRunner::LaneRunner(Workspace& workspace) : m_workspace(workspace) {
    connect(&workspace, &Workspace::seriesChanged, this, &LaneRunner::follow);
}

void LaneRunner::setShown(bool shown) {
    m_isShown = shown;
    follow();
}

void LaneRunner::toggle(std::size_t column) {
    const Table& table = *m_workspace.series()->table;
    for (const std::size_t shown : columns()) {
        m_labels.insert(table.label(shown));
    }
    if (m_labels.erase(table.label(column)) == 0) {
        m_labels.insert(table.label(column));
    }
    follow();
}

std::vector<std::size_t> LaneRunner::columns() const {
    constexpr std::size_t usualLanes = 12;
    const Table& table = *m_workspace.series()->table;
    std::vector<std::size_t> columns = table.numericColumns();
    const auto isChosen = [&](std::size_t column) { return m_labels.contains(table.label(column)); };
    if (std::ranges::any_of(columns, isChosen)) {
        std::erase_if(columns, std::not_fn(isChosen));
    } else {
        columns.resize(std::min(columns.size(), usualLanes));
    }
    return columns;
}

void LaneRunner::follow() {
    if (!m_isShown || !m_workspace.series()) {
        m_lane.abandon();
        m_workspace.setLanes(nullptr);
        return;
    }
    m_lane.start([this, table = m_workspace.series()->table, columns = columns()](const JobContext& job) {
        Lanes made{table, columns, {}};
        for (const std::size_t column : columns) {
            made.values.push_back(std::make_shared<const MinMaxPyramid>(table->columns[column].values, job.stop()));
        }
        job.deliver([this, lanes = makeSharedOffThread<Lanes>(std::move(made))] { m_workspace.setLanes(lanes); });
    });
}

} // namespace refrain::ui
