#include "engine/profile/ComputeProfile.h"

#include "engine/profile/EmptyProfile.h"
#include "engine/profile/Planner.h"
#include "engine/profile/RoundPace.h"
#include "engine/profile/RoundSchedule.h"
#include "kernels/api/Join.h"

#include <algorithm>

namespace refrain {
namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Hands out snapshots no more often than asked, and never spends over a tenth of the time on them.
class SnapshotTimer {
public:
    explicit SnapshotTimer(const ProfileObserver& observer) : m_observer(observer) {}

    void offer(kernels::Join& join) {
        const Clock::time_point start = Clock::now();
        if (!m_observer.onSnapshot || start < m_due) {
            return;
        }
        m_observer.onSnapshot(join.bestSoFar());
        const Clock::duration interval = m_observer.snapshotInterval;
        m_due = start + (interval.count() > 0 ? std::max(interval, 10 * (Clock::now() - start)) : interval);
    }

private:
    const ProfileObserver& m_observer;
    Clock::time_point m_due;
};

void runRounds(kernels::Join& join, const ProfileObserver& observer) {
    RoundSchedule schedule(join);
    RoundPace pace(join.bandWidth());
    SnapshotTimer snapshots(observer);
    const auto total = static_cast<double>(schedule.totalPairs());
    while (!schedule.isDone()) {
        const Clock::time_point start = Clock::now();
        const std::int64_t pairsBefore = schedule.pairsDealt();
        join.run(schedule.nextRound(pace.mostPairs()));
        if (!schedule.isDone()) {
            snapshots.offer(join);
        }
        pace.record(static_cast<double>(schedule.pairsDealt() - pairsBefore), secondsSince(start));
        if (observer.onProgress) {
            const auto dealt = static_cast<double>(schedule.pairsDealt());
            observer.onProgress({dealt / total, pace.secondsFor(total - dealt)});
        }
    }
}

} // namespace

ProfileResult computeProfile(const ProfileRequest& request, const ProfileObserver& observer,
                             const std::stop_token& stop) {
    const Clock::time_point start = Clock::now();
    ProfileResult result;
    result.window = request.window;
    result.selfJoin = !request.against;
    result.spec = request.spec;
    result.plan = planProfile(request);
    if (observer.onPlanned) {
        observer.onPlanned(result.plan);
    }
    std::unique_ptr<kernels::Join> join;
    try {
        join = kernels::openJoin({request.series, request.against, request.window, request.spec}, result.plan.device,
                                 result.plan.variant, {request.threads, 0, stop, result.plan.blockSize});
        runRounds(*join, observer);
        result.profile = join->finish();
        if (auto notice = noticeOfNoNeighbours(request, result.profile)) {
            result.notices.push_back(std::move(*notice));
        }
    } catch (const kernels::Interrupted&) {
        result.complete = false;
        result.profile = join ? join->bestSoFar() : emptyProfile(request);
    }
    if (join) {
        result.paths = join->paths();
        join.reset();
    }
    result.seconds = secondsSince(start);
    return result;
}

} // namespace refrain
