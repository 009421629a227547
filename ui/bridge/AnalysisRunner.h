// Keeps the result of each open analysis in step with the study. The main lists run side by side once the profile is
// there. The tabs run one at a time, the one in front first.
#pragma once

#include "ui/bridge/JobLane.h"
#include "ui/bridge/StudyDocument.h"

#include <QElapsedTimer>

#include <map>

namespace refrain::ui {

class ProfileRunner;

/// Its failures are those of the main lists. A tab shows its own error.
class AnalysisRunner : public Runner {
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

    /// Those that run, and all that wait.
    void stop();

    /// Its latest result on the series on show. May be null, a partial one, or from before the settings changed.
    [[nodiscard]] std::shared_ptr<const ResultData> resultOf(const Analysis& analysis) const;

    /// Null when none does.
    [[nodiscard]] const Analysis* runningTab() const;
    [[nodiscard]] bool isBusy() const { return runningTab() != nullptr || isRanking(); }
    [[nodiscard]] bool isRanking() const;

    /// Of one that runs, with the time left at its pace so far.
    [[nodiscard]] Progress progressOf(const Analysis& analysis) const;

    /// An estimate for the main lists that run, and for those that will once the profile on show is complete.
    [[nodiscard]] double secondsToRank() const;

signals:
    void stateChanged();

private:
    struct Run {
        std::shared_ptr<const SeriesData> series; ///< All down to the events decide its result.
        std::vector<std::shared_ptr<const SeriesData>> others;
        std::shared_ptr<const SeriesData> other;
        std::shared_ptr<const ProfileResult> profile; ///< Of a main list: the one on show, if it can build on that.
        Recipe recipe;
        std::vector<ListedNote> notes;
        std::vector<ListedEvent> events;

        State state = State::Waiting;
        bool requested = false;
        bool afresh = false;
        QElapsedTimer clock; ///< Since it started.
        Progress progress;
        QString error;
        std::shared_ptr<const ResultData> data;
    };

    void followStudy();
    void followProfile();
    void abandonWhatIsNotWanted();
    void follow(const Analysis& analysis, Run& run);
    void schedule();
    [[nodiscard]] bool isKept(const Analysis& analysis, const Run& run) const;
    [[nodiscard]] bool mayStart(const Analysis& analysis, Run& run) const;
    void start(const Analysis& analysis);
    void finish(const Analysis& analysis, const JobOutcome& outcome);
    void show();

    StudyDocument& m_document;
    Workspace& m_workspace;
    const ProfileRunner& m_profiles;
    std::map<const Analysis*, Run> m_runs;
    std::map<const Analysis*, JobLane> m_lanes;
    bool m_hasRun = false; ///< A profile, since the study was opened.
};

/// Whether it has a tab of its own, as all do but the main lists and those that are made of others.
bool hasTab(const Analysis& analysis);

} // namespace refrain::ui
