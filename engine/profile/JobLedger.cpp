#include "engine/profile/JobLedger.h"

#include "engine/profile/EmptyProfile.h"
#include "engine/profile/MergeProfiles.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace refrain {
namespace {

/// With several workers, each should get about four tiles or more.
std::int64_t sideToShare(const kernels::JoinExtent& extent, int workers) {
    const double tilePairs = static_cast<double>(extent.pairs()) / (4.0 * workers);
    return workers > 1 ? static_cast<std::int64_t>(std::sqrt(tilePairs)) + 1 : kernels::longestSeries;
}

} // namespace

JobLedger::JobLedger(const kernels::JoinProblem& problem, JobProgress start, int workers)
    : m_problem(problem), m_extent(extentOf(problem)), m_longestSide(sideToShare(m_extent, workers)),
      m_mostRows(m_extent.whole.rows.end / (2 * workers - 1) + 1), m_profile(std::move(start.profile)),
      m_pending(m_extent, {}) {
    if (!start.left.empty() && std::ranges::none_of(start.left, isWholeRows)) {
        start.left.push_back(wholeRows(m_extent.whole.rows));
    }
    putBack(start.left);
    const std::int64_t all = m_extent.pairs();
    const std::int64_t pairsLeft = pairsIn(m_extent, m_pending.patches());
    m_done = {all - pairsLeft, all - (pairsIn(m_extent, start.left) - pairsLeft)};
}

void JobLedger::putBack(const Patches& patches) {
    m_pending.putBack(patches);
    for (const kernels::Patch& patch : patches) {
        if (const kernels::Range rows = patch.rows.within(m_extent.whole.rows); isWholeRows(patch) && !rows.empty()) {
            m_pendingRows.push_back(rows);
        }
    }
}

int JobLedger::enlist() {
    const std::lock_guard lock(m_mutex);
    m_accounts.emplace_back();
    return static_cast<int>(m_accounts.size()) - 1;
}

Patches JobLedger::takeRound(int worker, const RoundSize& size) {
    const std::lock_guard lock(m_mutex);
    if (m_closed || isSettled()) {
        return {};
    }
    const auto all = static_cast<double>(m_extent.pairs());
    bool& byRows = m_accounts.at(worker).goesByRows;
    byRows = size.wholeRows > 0 &&
             size.relativeCost * (all - static_cast<double>(m_done.settled)) <= all - static_cast<double>(m_done.run);
    if (!byRows || m_pendingRows.empty()) {
        return byRows ? Patches() : lend(worker, m_pending.takeRound(size));
    }
    kernels::Range& rows = m_pendingRows.back();
    const kernels::Range taken = rows.within({rows.begin, rows.begin + std::min(size.wholeRows, m_mostRows)});
    if (rows.begin = taken.end; rows.empty()) {
        m_pendingRows.pop_back();
    }
    return lend(worker, {wholeRows(taken)});
}

Patches JobLedger::takeTile(int worker, std::int64_t longestSide) {
    const std::lock_guard lock(m_mutex);
    m_accounts.at(worker).goesByRows = false;
    return m_closed || isSettled() ? Patches() : lend(worker, m_pending.takeTile(std::min(longestSide, m_longestSide)));
}

Patches JobLedger::lend(int worker, Patches patches) {
    Patches& held = m_accounts.at(worker).held;
    held.insert(held.end(), patches.begin(), patches.end());
    return patches;
}

JobPhase JobLedger::advance(int worker, std::int64_t pairs, const kernels::PathCounts& paths) {
    const std::lock_guard lock(m_mutex);
    Account& account = m_accounts.at(worker);
    const auto way = account.goesByRows ? &Done::settled : &Done::run;
    account.notHandedIn.*way += pairs;
    m_done.*way += pairs;
    account.paths = paths;
    return m_closed || isSettled() ? JobPhase::Over : JobPhase::Open;
}

void JobLedger::handIn(int worker, WorkReport report) {
    const std::lock_guard profileLock(m_profileMutex);
    if (!m_profile && !report.excerpt && report.profile.sum.empty()) {
        m_profile = std::move(report.profile);
    } else {
        mergeProfiles(m_profile ? *m_profile : m_profile.emplace(emptyProfile(m_problem)), report.profile,
                      report.excerpt.value_or(kernels::Placements()));
    }
    const std::lock_guard lock(m_mutex);
    Account& account = m_accounts.at(worker);
    account.held = std::move(report.unfinished);
    // Rows that are only partly searched would be given back whole.
    account.notHandedIn = {0, std::ranges::any_of(account.held, isWholeRows) ? account.notHandedIn.settled : 0};
    ++m_reportCount;
}

void JobLedger::giveBack(int worker, const std::string& notice) {
    const std::lock_guard lock(m_mutex);
    Account& account = m_accounts.at(worker);
    putBack(std::exchange(account.held, {}));
    const Done lost = std::exchange(account.notHandedIn, {});
    m_done = {m_done.run - lost.run, m_done.settled - lost.settled};
    if (!notice.empty()) {
        m_notices.push_back(notice);
    }
}

std::optional<kernels::Profile> JobLedger::known() {
    const std::lock_guard profileLock(m_profileMutex);
    return m_profile;
}

void JobLedger::close() {
    const std::lock_guard lock(m_mutex);
    m_closed = true;
}

bool JobLedger::isSettled() const {
    return (m_pending.empty() && !holdsAny(false)) || (m_pendingRows.empty() && !holdsAny(true));
}

bool JobLedger::holdsAny(bool rows) const {
    return std::ranges::any_of(m_accounts, [=](const Account& account) {
        return std::ranges::any_of(account.held, [=](const kernels::Patch& held) { return isWholeRows(held) == rows; });
    });
}

std::int64_t JobLedger::pairsDone() const {
    const std::lock_guard lock(m_mutex);
    return std::min(std::max(m_done.run, m_done.settled), m_extent.pairs());
}

std::int64_t JobLedger::reportCount() const {
    const std::lock_guard lock(m_mutex);
    return m_reportCount;
}

kernels::PathCounts JobLedger::paths() const {
    const std::lock_guard lock(m_mutex);
    kernels::PathCounts total;
    for (const Account& account : m_accounts) {
        total += account.paths;
    }
    return total;
}

std::vector<std::string> JobLedger::takeNotices() {
    const std::lock_guard lock(m_mutex);
    return std::exchange(m_notices, {});
}

void JobLedger::inspect(const std::function<void(const kernels::Profile&, const Patches&)>& use) const {
    const std::lock_guard profileLock(m_profileMutex);
    if (!m_profile) {
        return;
    }
    std::unique_lock lock(m_mutex);
    Patches left = m_pending.patches();
    std::ranges::transform(m_pendingRows, std::back_inserter(left), wholeRows);
    for (const Account& account : m_accounts) {
        left.insert(left.end(), account.held.begin(), account.held.end());
    }
    if (isSettled()) {
        left.clear();
    }
    lock.unlock();
    use(*m_profile, coalesced(std::move(left)));
}

} // namespace refrain
