#include "engine/profile/ProfileJob.h"

#include "engine/profile/CheckpointKeeper.h"
#include "engine/profile/DefaultVariant.h"
#include "engine/profile/EmptyProfile.h"
#include "engine/profile/GpuStart.h"
#include "engine/profile/JobLedger.h"
#include "engine/profile/JobReporter.h"
#include "engine/profile/MergeProfiles.h"
#include "engine/profile/Planner.h"

#include <fmt/format.h>

#include <future>
#include <thread>

namespace refrain {
namespace {

/// A launcher kills a stopped job after about a second, so other machines get only this long before the first save.
constexpr std::chrono::milliseconds waitForRemoteWorkers{300};

WorkerSetup setupOf(const ProfileRequest& request, const std::vector<ProfilePlan>& plans, std::size_t worker,
                    bool shared) {
    const auto onCpu = [](const ProfilePlan& plan) { return plan.device.kind == kernels::DeviceKind::Cpu; };
    const auto cpuWorkers = static_cast<int>(std::ranges::count_if(plans, onCpu));
    WorkerSetup setup{problemOf(request),      plans[worker], request.threads,
                      request.job.memoryLimit, shared,        shared || request.job.checkpoints};
    if (request.threads == 0 && cpuWorkers > 1) {
        setup.threads = std::max(kernels::cpuDevice().cores / cpuWorkers, 1);
    }
    if (request.job.checkpoints) {
        setup.handInInterval = std::min(setup.handInInterval, request.job.checkpoints->options().interval);
    }
    return setup;
}

void reportAbsence(Dispatcher& dispatcher, const std::exception& error) {
    dispatcher.giveBack(dispatcher.enlist(),
                        fmt::format("A worker could not start, so the others do its part. {}", error.what()));
}

void runHelper(Dispatcher& dispatcher, const WorkerSetup& setup, const std::stop_token& stop) {
    std::optional<Worker> worker;
    try {
        worker.emplace(dispatcher, setup, stop).run();
        worker->handInIfPossible();
        worker->resign("");
    } catch (const std::exception& error) {
        worker ? worker->resign(fmt::format("The worker on {} has left, so the others do its part. {}",
                                            setup.plan.device.id, error.what()))
               : reportAbsence(dispatcher, error);
    }
}

ProfileResult unfinishedResult(const ProfileRequest& request, const std::vector<ProfilePlan>& plans,
                               const JobTeam& team) {
    ProfileResult result;
    result.window = request.window;
    result.selfJoin = !request.against;
    result.spec = request.spec;
    result.complete = false;
    result.workers = static_cast<int>(plans.size()) + team.remoteWorkers;
    return result;
}

class ProfileJob {
public:
    ProfileJob(const ProfileRequest& request, const JobTeam& team, const std::vector<ProfilePlan>& plans,
               const ProfileObserver& observer, const std::stop_token& stop)
        : m_request(request), m_observer(observer), m_stop(stop), m_problem(problemOf(request)),
          m_totalPairs(extentOf(m_problem).pairs()), m_result(unfinishedResult(request, plans, team)),
          m_reporter(observer, m_result.notices),
          m_keeper(request, plans.front().variant.precision(),
                   [this](const std::string& text) { m_reporter.notice(text); }),
          m_ledger(m_problem, m_keeper.resume(), m_result.workers), m_lead(m_ledger, setupFor(team, plans, 0), stop) {
        for (std::size_t worker = 1; worker < plans.size(); ++worker) {
            m_helpers.emplace_back([this, setup = setupFor(team, plans, worker)](const std::stop_token& dismissed) {
                runHelper(m_ledger, setup, dismissed);
            });
        }
        if (team.serveRemote) {
            m_remote = std::async(std::launch::async, team.serveRemote, std::ref<Dispatcher>(m_ledger));
        }
    }

    ~ProfileJob() { m_ledger.close(); }

    ProfileJob(const ProfileJob&) = delete;
    ProfileJob& operator=(const ProfileJob&) = delete;

    ProfileResult run() {
        try {
            m_lead.run({[this] { betweenRounds(); }, [this] { finish(); }});
        } catch (const std::exception&) {
            dismissHelpers();
            saveAfterStop(false);
            throw;
        }
        dismissHelpers();
        if (m_result.complete) {
            awaitRemoteWorkers();
        } else {
            keepPartialResult();
        }
        passOnNotices();
        return std::move(summedUp());
    }

private:
    ProfileResult& summedUp() {
        m_result.plan = m_lead.planAsRun();
        m_result.paths = m_ledger.paths();
        m_result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count();
        return m_result;
    }

    [[nodiscard]] WorkerSetup setupFor(const JobTeam& team, const std::vector<ProfilePlan>& plans,
                                       std::size_t worker) const {
        WorkerSetup setup = setupOf(m_request, plans, worker, m_result.workers > 1);
        setup.wantsDraft = worker == 0 && m_observer.onSnapshot;
        setup.open = team.open;
        return setup;
    }

    void betweenRounds() {
        passOnNotices();
        const std::int64_t pairsDone = m_ledger.pairsDone();
        if (pairsDone < m_totalPairs) {
            m_reporter.offerSnapshot([this] { return bestSoFar(); });
            if (m_keeper.isDue()) {
                m_lead.handIn();
                save(m_stop);
            }
        }
        m_reporter.progress(pairsDone, m_totalPairs);
    }

    void passOnNotices() {
        for (const std::string& notice : m_ledger.takeNotices()) {
            m_reporter.notice(notice);
        }
    }

    void save(const std::stop_token& stop = {}) {
        if (m_keeper.save(m_ledger, stop) && m_observer.onCheckpoint) {
            m_observer.onCheckpoint();
        }
    }

    [[nodiscard]] Profile asAsked(Profile profile) const {
        if (m_request.spec.kind == ProfileKind::NearestDistance) {
            profile.index = std::vector<std::int64_t>();
        }
        return profile;
    }

    Profile bestSoFar() {
        if (m_lead.seesAll()) {
            return asAsked(m_lead.wholeJoin()->bestSoFar());
        }
        m_lead.handIn();
        return handedIn();
    }

    Profile handedIn() {
        std::optional<Profile> known = m_ledger.known();
        return asAsked(known ? std::move(*known) : emptyProfile(m_problem));
    }

    void finish() {
        m_reporter.progress(m_totalPairs, m_totalPairs);
        if (m_keeper.keepsFinishedJob()) {
            m_lead.handIn();
            save(m_stop);
        }
        m_result.profile = asAsked(m_lead.seesAll() ? m_lead.wholeJoin()->finish() : measureMergedProfile());
        m_result.complete = true;
        if (auto notice = noticeOfNoNeighbours(m_request, m_result.profile)) {
            m_result.notices.push_back(std::move(*notice));
        }
    }

    /// One join of the whole problem computes each distance directly, and adds the pairs with constant windows.
    Profile measureMergedProfile() {
        m_lead.handIn();
        const bool isSum = m_problem.spec.kind == ProfileKind::Sum;
        kernels::Join* join = isSum ? nullptr : m_lead.wholeJoin();
        std::unique_ptr<kernels::Join> own;
        if (join == nullptr) {
            // The variant for the shortest window has no screen to prepare.
            const kernels::Variant& plainest =
                defaultVariant(kernels::cpuDevice(), m_problem.spec, Precision::Double, shortestWindow);
            own = openJoin(m_problem, kernels::cpuDevice(), plainest, {m_request.threads, 0, m_stop});
            join = own.get();
        }
        Profile measured = isSum ? join->finish() : Profile();
        m_ledger.inspect([&](const Profile& merged, const Patches&) {
            isSum ? mergeProfiles(measured, merged) : join->adopt(merged);
        });
        return isSum ? std::move(measured) : join->finish();
    }

    void dismissHelpers() {
        m_ledger.close();
        for (std::jthread& helper : m_helpers) {
            helper.request_stop();
        }
        m_helpers.clear();
        if (m_remote.valid()) {
            m_remote.wait_for(waitForRemoteWorkers);
        }
    }

    void awaitRemoteWorkers() {
        if (m_remote.valid()) {
            m_remote.get();
        }
    }

    void keepPartialResult() {
        try {
            m_result.profile = m_observer.wantsPartialResult ? bestSoFar() : Profile();
        } catch (const kernels::DeviceError& error) {
            m_lead.resign(error.cause());
            m_result.profile = handedIn();
        }
        const bool answersFirst = m_observer.onStopped && m_keeper.keepsStoppedJob(shareDone(), true);
        if (answersFirst) {
            m_observer.onStopped(summedUp());
        }
        saveAfterStop(answersFirst);
    }

    [[nodiscard]] double shareDone() const {
        return static_cast<double>(m_ledger.pairsDone()) / static_cast<double>(std::max<std::int64_t>(m_totalPairs, 1));
    }

    void saveAfterStop(bool isAnswered) {
        if (m_keeper.keepsStoppedJob(shareDone(), isAnswered)) {
            m_lead.handInIfPossible();
            save();
            awaitRemoteWorkers();
            save();
        }
        m_keeper.sayWhatIsKept();
    }

    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    const ProfileRequest& m_request;
    const ProfileObserver& m_observer;
    std::stop_token m_stop;
    kernels::JoinProblem m_problem;
    std::int64_t m_totalPairs;
    ProfileResult m_result;
    JobReporter m_reporter;
    CheckpointKeeper m_keeper;
    JobLedger m_ledger;
    Worker m_lead;
    std::vector<std::jthread> m_helpers;
    std::future<void> m_remote;
};

} // namespace

ProfileResult leadProfileJob(const ProfileRequest& request, const JobTeam& team, const ProfileObserver& observer,
                             const std::stop_token& stop) {
    const auto start = std::chrono::steady_clock::now();
    const std::vector<ProfilePlan> plans = team.plans.empty() ? planWorkers(request) : team.plans;
    if (observer.onPlanned) {
        observer.onPlanned(plans.front());
    }
    // Planning, and giving back the devices' memory, count too.
    ProfileResult result = ProfileJob(request, team, plans, observer, stop).run();
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (request.device == DeviceChoice::Auto && request.variant.empty()) {
        countCpuWork(result.seconds);
    }
    return result;
}

void helpWithProfileJob(const ProfileRequest& request, Dispatcher& leader, const std::stop_token& stop) {
    std::vector<ProfilePlan> plans;
    try {
        plans = planWorkers(request);
    } catch (const std::exception& error) {
        reportAbsence(leader, error);
    }
    std::vector<std::jthread> helpers;
    helpers.reserve(plans.size());
    for (std::size_t worker = 0; worker < plans.size(); ++worker) {
        helpers.emplace_back([&, setup = setupOf(request, plans, worker, true)] { runHelper(leader, setup, stop); });
    }
}

ProfileResult computeProfile(const ProfileRequest& request, const ProfileObserver& observer,
                             const std::stop_token& stop) {
    return leadProfileJob(request, {}, observer, stop);
}

} // namespace refrain
