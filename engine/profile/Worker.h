// One device's part in a job: takes pairs from the dispatcher, runs them, and hands in what it finds. When the device
// runs out of memory it goes on in tiles, and when it fails, on the CPU.
#pragma once

#include "engine/profile/Dispatcher.h"
#include "engine/profile/Excerpt.h"
#include "engine/profile/RoundPace.h"
#include "engine/profile/WorkerMemory.h"

#include <chrono>
#include <functional>

namespace refrain {

using JoinOpener = std::function<std::unique_ptr<kernels::Join>(const kernels::JoinProblem&, const ProfilePlan&,
                                                                const kernels::JoinOptions&)>;

struct WorkerSetup {
    kernels::JoinProblem problem;
    ProfilePlan plan;
    int threads = 0;
    std::int64_t memoryLimit = 0;
    bool shared = false;    ///< There are other workers.
    bool resumable = false; ///< What is handed in after a stop may be built on.
    std::chrono::duration<double> handInInterval{30};
    bool wantsDraft = false; ///< Someone is shown the best so far.
    JoinOpener open = {};    ///< Empty for kernels::openJoin.
};

/// Both are called on the worker's thread. A device that fails in one is dealt with as anywhere else.
struct WorkerHooks {
    std::function<void()> betweenRounds = [] {};
    std::function<void()> atEnd = [] {};
};

class Worker {
public:
    Worker(Dispatcher& dispatcher, WorkerSetup setup, std::stop_token stop);

    /// Returns once the job is over, or after a stop.
    void run(const WorkerHooks& hooks = {});

    void handIn();

    /// For use after run(). If the device fails now, its last rounds are given back.
    void handInIfPossible();

    /// Lets the others do what this worker holds.
    void resign(const std::string& notice);

    /// Null while the worker is doing tiles.
    [[nodiscard]] kernels::Join* wholeJoin() const { return m_excerpt ? nullptr : m_join.get(); }

    /// Whether wholeJoin() holds all that the job has found.
    [[nodiscard]] bool seesAll() const { return wholeJoin() != nullptr && m_seesAll; }

    [[nodiscard]] const ProfilePlan& plan() const { return m_setup.plan; }

    /// plan(), with the variant that the job's data chose.
    [[nodiscard]] ProfilePlan planAsRun() const;

private:
    using Clock = std::chrono::steady_clock;

    void workOnWhole(const WorkerHooks& hooks);
    void workOnTiles(const WorkerHooks& hooks);
    Patches awaitWork(const std::function<Patches()>& take, const WorkerHooks& hooks);
    void open(const kernels::JoinProblem& problem);
    [[nodiscard]] kernels::Rival rivalWithRoom(const kernels::JoinProblem& problem) const;
    void close();
    [[nodiscard]] RoundSize roundSize() const;
    JobPhase runRound(Patches round, const WorkerHooks& hooks);
    void trySettling(const Patches& tile, const WorkerHooks& hooks);
    bool settle(Patches round, std::int64_t pairs, kernels::Range rows, const WorkerHooks& hooks);
    JobPhase report(std::int64_t pairs, const WorkerHooks& hooks);
    void exchangeIfDue();
    [[nodiscard]] kernels::PathCounts paths() const;
    bool retrySmaller();
    void moveToCpu(const kernels::DeviceError& error);

    Dispatcher& m_dispatcher;
    WorkerSetup m_setup;
    std::stop_token m_stop;
    WorkerMemory m_memory;
    int m_id;
    bool m_hasShrunk = false;
    Clock::time_point m_start = Clock::now();
    Clock::time_point m_lastHandIn = m_start;
    Clock::time_point m_lastExchange = m_start;
    std::chrono::duration<double> m_exchangeCost{0};
    kernels::PathCounts m_closedPaths;
    std::optional<ProfilePlan> m_rival;

    // These belong to the open join.
    std::unique_ptr<Excerpt> m_excerpt;
    std::unique_ptr<kernels::Join> m_join;
    std::optional<PendingPairs> m_tileLeft;
    Patches m_running;
    RoundPace m_pace{1};
    std::int64_t m_pairsRun = 0;
    std::vector<double> m_sumsHandedIn;
    bool m_hasNews = false;
    bool m_seesAll = false;
};

} // namespace refrain
