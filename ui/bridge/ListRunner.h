// Keeps the two main lists up to date. Both are picked from the profile at once, and the anomalies then settle on the
// list that every detector gives. During a long run, a search finds the discords ahead of the profile.
#pragma once

#include "ui/bridge/JobLane.h"
#include "ui/bridge/StudyDocument.h"

namespace refrain::ui {

class ProfileRunner;

class ListRunner : public QObject {
    Q_OBJECT

public:
    ListRunner(StudyDocument& document, Workspace& workspace, const ProfileRunner& profiles);

    /// The profile's discords stay in place of the anomalies.
    void stop();

    [[nodiscard]] bool isBusy() const { return m_searchLane.isBusy() || m_pickLane.isBusy() || m_rankLane.isBusy(); }
    [[nodiscard]] bool isRanking() const { return m_rankLane.isBusy(); }

signals:
    void busyChanged();
    void progressed(const refrain::Progress& progress);
    void noticed(const QString& notice);
    void failed(const QString& message);

private:
    void follow();
    void searchAhead();
    void pick();
    [[nodiscard]] Recipe wantedAnomalies() const;
    void rank();
    void showAnomalies();

    StudyDocument& m_document;
    Workspace& m_workspace;
    const ProfileRunner& m_profiles;
    std::shared_ptr<const ProfileData> m_profile; ///< These two are what the lists were last picked from.
    FindingOptions m_picking;
    std::optional<Recipe> m_recipe; ///< Of the anomalies that are wanted. Absent when the profile can have none.
    std::shared_ptr<const ResultData> m_discords;
    std::shared_ptr<const ResultData> m_settled; ///< It may be a first list, or from before the settings changed.
    std::optional<FindingOptions> m_searched;    ///< What the search ahead of the present run was given.
    JobLane m_searchLane;
    JobLane m_pickLane;
    JobLane m_rankLane;
};

} // namespace refrain::ui
