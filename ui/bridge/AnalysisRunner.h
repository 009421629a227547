// Keeps the result of each open analysis in step with the study: one at a time, the tab in front first.
#pragma once

#include "ui/bridge/JobLane.h"
#include "ui/bridge/StudyDocument.h"

#include <map>

namespace refrain::ui {

class ProfileRunner;

class AnalysisRunner : public QObject {
    Q_OBJECT

public:
    enum class State {
        Waiting, ///< For its turn, or for the profile.
        Running,
        Done,
        LacksInput, ///< It needs rows or a second series, and has neither.
        Held,       ///< The series is so long that it runs only when asked.
        Stopped,
        Failed,
    };

    AnalysisRunner(StudyDocument& document, Workspace& workspace, const ProfileRunner& profiles);

    /// Of an open analysis.
    [[nodiscard]] State stateOf(const Analysis& analysis) const;
    [[nodiscard]] QString errorOf(const Analysis& analysis) const;

    /// Lets one that is held or stopped run. With `afresh` it also forgets its result and its model.
    void request(const Analysis& analysis, bool afresh = false);

    /// The running one, and all that wait.
    void stop();

    /// Null when none is.
    [[nodiscard]] const Analysis* running() const { return m_lane.isBusy() ? m_running : nullptr; }
    [[nodiscard]] bool isBusy() const { return m_lane.isBusy(); }

signals:
    void stateChanged();
    void progressed(const refrain::Progress& progress);
    void noticed(const QString& notice);

private:
    struct Tab {
        std::shared_ptr<const SeriesData> series; ///< All down to the events decide its result.
        std::vector<std::shared_ptr<const SeriesData>> others;
        std::shared_ptr<const SeriesData> other;
        Recipe recipe;
        std::vector<ListedNote> notes;
        std::vector<ListedEvent> events;

        State state = State::Waiting;
        bool requested = false;
        bool afresh = false;
        QString error;
        std::shared_ptr<const ResultData> data;
    };

    void followStudy();
    void followTab(const Analysis& analysis, Tab& tab);
    void schedule();
    [[nodiscard]] bool isKept(const Analysis& analysis, const Tab& tab) const;
    [[nodiscard]] bool mayStart(const Analysis& analysis, Tab& tab) const;
    void start(const Analysis& analysis);
    void finish(const JobOutcome& outcome);
    void show();

    StudyDocument& m_document;
    Workspace& m_workspace;
    const ProfileRunner& m_profiles;
    std::map<const Analysis*, Tab> m_tabs;
    const Analysis* m_running = nullptr;
    JobLane m_lane;
};

/// Whether it has a tab of its own, as all but the two main lists do.
bool hasTab(const Analysis& analysis);

} // namespace refrain::ui
