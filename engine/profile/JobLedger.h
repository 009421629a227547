// The one record of a job: what is left, who holds what, and all that has been found.
#pragma once

#include "engine/profile/Dispatcher.h"

#include <functional>
#include <mutex>

namespace refrain {

/// A job as far as it has come. `profile` covers every pair that is not in `left`. If `left` lists whole rows, the
/// others are settled.
struct JobProgress {
    std::optional<kernels::Profile> profile;
    Patches left;
};

/// A job is done once every pair has been run, or every row settled. Each worker gets what should finish it sooner.
class JobLedger final : public Dispatcher {
public:
    /// Borrows the problem's values. Tiles and runs of whole rows are kept small enough to go round `workers`.
    JobLedger(const kernels::JoinProblem& problem, JobProgress start, int workers);

    int enlist() override;
    Patches takeRound(int worker, const RoundSize& size) override;
    Patches takeTile(int worker, std::int64_t longestSide) override;
    JobPhase advance(int worker, std::int64_t pairs, const kernels::PathCounts& paths) override;
    void handIn(int worker, WorkReport report) override;
    void giveBack(int worker, const std::string& notice) override;
    std::optional<kernels::Profile> known() override;

    /// No more work goes out.
    void close();

    /// Counts those that are done but not handed in, so it falls when a worker fails.
    [[nodiscard]] std::int64_t pairsDone() const;

    [[nodiscard]] std::int64_t reportCount() const;
    [[nodiscard]] kernels::PathCounts paths() const;
    std::vector<std::string> takeNotices();

    /// Nothing is handed in while `use` runs. It is not called before anything has been.
    void inspect(const std::function<void(const kernels::Profile&, const Patches& left)>& use) const;

private:
    /// In pairs, by each of the two ways.
    struct Done {
        std::int64_t run = 0;
        std::int64_t settled = 0;
    };

    struct Account {
        Patches held;
        Done notHandedIn;
        bool goesByRows = false; ///< In its last round.
        kernels::PathCounts paths;
    };

    Patches lend(int worker, Patches patches);
    [[nodiscard]] bool isSettled() const;
    [[nodiscard]] bool holdsAny(bool rows) const;
    void putBack(const Patches& patches);

    kernels::JoinProblem m_problem;
    kernels::JoinExtent m_extent;
    std::int64_t m_longestSide;
    std::int64_t m_mostRows;

    /// Merging and saving take long, so they have a lock of their own, which is taken first.
    mutable std::mutex m_profileMutex;
    std::optional<kernels::Profile> m_profile;

    mutable std::mutex m_mutex;
    PendingPairs m_pending;
    std::vector<kernels::Range> m_pendingRows;
    std::vector<Account> m_accounts;
    Done m_done;
    std::int64_t m_reportCount = 0;
    std::vector<std::string> m_notices;
    bool m_closed = false;
};

} // namespace refrain
