// Puts the two main lists on show. The pairs and discords of the profile stand in for them until their analyses are
// done, and for good where those cannot run. During a run they come from its draft, until a search has found the
// true discords ahead of the profile.
#pragma once

#include "ui/bridge/AnalysisRunner.h"

#include <array>
#include <memory>
#include <optional>

namespace refrain::ui {

class ListPicker : public Runner {
    Q_OBJECT

public:
    ListPicker(const StudyDocument& document, Workspace& workspace, const AnalysisRunner& analyses);

    void stop();

    /// Whether either list is still to change.
    [[nodiscard]] bool isBusy() const { return m_searchLane.isBusy() || m_pickLane.isBusy() || m_analyses.isRanking(); }

private:
    void follow();
    void searchAhead();
    void pick();
    void show();

    Workspace& m_workspace;
    const AnalysisRunner& m_analyses;

    std::shared_ptr<const ProfileData> m_profile; ///< These two are what the lists were last picked from.
    FindingOptions m_picking;
    std::array<std::shared_ptr<const ResultData>, 2> m_picked; ///< By FindingKind.
    std::optional<FindingOptions> m_searched;                  ///< What the search ahead of the present run was given.
    std::shared_ptr<const ResultData> m_ahead;                 ///< What it found.

    JobLane m_searchLane;
    JobLane m_pickLane;
};

} // namespace refrain::ui
