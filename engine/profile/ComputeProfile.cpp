#include "engine/profile/ComputeProfile.h"

#include "engine/profile/Planner.h"
#include "engine/profile/RoundSchedule.h"
#include "kernels/api/Join.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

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
    constexpr double roundSeconds = 0.1;
    constexpr double pairsPerDiagonalAtFirst = 1 << 20;
    RoundSchedule schedule(join);
    SnapshotTimer snapshots(observer);
    const auto total = static_cast<double>(schedule.totalPairs());
    double mostPairs = pairsPerDiagonalAtFirst * static_cast<double>(join.bandWidth());
    double recentPairs = 0;
    double recentSeconds = 0;
    while (!schedule.isDone()) {
        const Clock::time_point start = Clock::now();
        const std::int64_t pairsBefore = schedule.pairsDealt();
        join.run(schedule.nextRound(mostPairs));
        if (!schedule.isDone()) {
            snapshots.offer(join);
        }
        // Early rounds are the slowest, so the pace is that of the last few.
        recentPairs = 0.7 * recentPairs + static_cast<double>(schedule.pairsDealt() - pairsBefore);
        recentSeconds = 0.7 * recentSeconds + std::max(secondsSince(start), 1e-6);
        const double pairsPerSecond = std::max(recentPairs / recentSeconds, 1e6);
        mostPairs = std::max(roundSeconds * pairsPerSecond, 16384.0 * static_cast<double>(join.bandWidth()));
        if (observer.onProgress) {
            const auto dealt = static_cast<double>(schedule.pairsDealt());
            observer.onProgress({dealt / total, (total - dealt) / pairsPerSecond});
        }
    }
}

std::optional<std::string> noticeOfNoNeighbours(const ProfileRequest& request, const Profile& profile) {
    if (std::ranges::any_of(profile.index, [](std::int64_t index) { return index != noNeighbour; })) {
        return std::nullopt;
    }
    const std::int64_t zone = kernels::exclusionZone(request.window);
    if (!request.against && std::ssize(profile.index) <= zone + 1) {
        return fmt::format("No window has a neighbour: with a window of {}, neighbours must start more than {} apart, "
                           "and the series has only {} values. Choose a shorter window.",
                           request.window, zone, request.series.size());
    }
    return fmt::format("No window has a neighbour: too few stretches of {} values are free of missing values. Choose a "
                       "shorter window, or fill the gaps.",
                       request.window);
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
        const std::size_t windows = request.series.size() - static_cast<std::size_t>(request.window) + 1;
        result.profile = join ? join->bestSoFar()
                              : Profile{std::vector(windows, std::numeric_limits<double>::infinity()),
                                        std::vector(windows, noNeighbour)};
    }
    if (join) {
        result.paths = join->paths();
        join.reset();
    }
    result.seconds = secondsSince(start);
    return result;
}

} // namespace refrain
