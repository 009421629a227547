// Keeps the two main lists up to date. Both are picked from the profile at once, and then settle on the motif sets and
// on the anomalies that every detector gives. During a long run, a search finds the discords ahead of the profile.
#pragma once

#include "ui/bridge/RankedList.h"

namespace refrain::ui {

class ProfileRunner;

class ListRunner : public QObject {
    Q_OBJECT

public:
    ListRunner(StudyDocument& document, Workspace& workspace, const ProfileRunner& profiles);

    /// What was picked from the profile stays in place of the lists.
    void stop();

    [[nodiscard]] bool isBusy() const { return m_searchLane.isBusy() || m_pickLane.isBusy() || isRanking(); }
    [[nodiscard]] bool isRanking() const { return m_sets.lane.isBusy() || m_anomalies.lane.isBusy(); }

signals:
    void busyChanged();
    void progressed(const refrain::Progress& progress);
    void noticed(const QString& notice);
    void failed(const QString& message);

private:
    void follow();
    void searchAhead();
    void pick();
    /// With `resumes`, also what was stopped.
    void rank(bool resumes);
    void show();

    StudyDocument& m_document;
    Workspace& m_workspace;
    const ProfileRunner& m_profiles;
    std::shared_ptr<const ProfileData> m_profile; ///< These two are what the lists were last picked from.
    FindingOptions m_picking;
    std::shared_ptr<const ResultData> m_pairs;
    std::shared_ptr<const ResultData> m_discords;
    std::optional<FindingOptions> m_searched; ///< What the search ahead of the present run was given.
    JobLane m_searchLane;
    JobLane m_pickLane;
    RankedList m_sets;
    RankedList m_anomalies;
};

} // namespace refrain::ui
