// Tells a job's observer how it is going.
#pragma once

#include "engine/profile/ComputeProfile.h"
#include "engine/profile/RoundPace.h"

namespace refrain {

class JobReporter {
public:
    /// Notices that the observer does not take go to `notices`.
    JobReporter(const ProfileObserver& observer, std::vector<std::string>& notices)
        : m_observer(observer), m_notices(notices) {}

    void notice(const std::string& text) const;

    /// Reports only a step forward.
    void progress(std::int64_t pairsDone, std::int64_t totalPairs);

    /// Takes snapshots no more often than asked, and never spends over a tenth of the time on them.
    void offerSnapshot(const std::function<Profile()>& take);

private:
    using Clock = std::chrono::steady_clock;

    struct Mark {
        Clock::time_point time;
        std::int64_t pairs = 0;
    };

    const ProfileObserver& m_observer;
    std::vector<std::string>& m_notices;
    Clock::time_point m_snapshotDue;
    RoundPace m_pace{1};
    std::optional<Mark> m_first;
    Mark m_last;
};

} // namespace refrain
