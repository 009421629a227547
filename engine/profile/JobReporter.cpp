#include "engine/profile/JobReporter.h"

#include <algorithm>

namespace refrain {

void JobReporter::notice(const std::string& text) const {
    m_observer.onNotice ? m_observer.onNotice(text) : m_notices.push_back(text);
}

void JobReporter::progress(std::int64_t pairsDone, std::int64_t totalPairs) {
    if (!m_observer.onProgress || pairsDone <= m_last.pairs) {
        return;
    }
    const Mark now{Clock::now(), pairsDone};
    const auto secondsSince = [&](const Mark& mark) {
        return std::chrono::duration<double>(now.time - mark.time).count();
    };
    if (m_first) {
        m_pace.record(static_cast<double>(now.pairs - m_last.pairs), secondsSince(m_last));
    }
    const Mark first = m_first ? *m_first : m_first.emplace(now);
    m_last = now;
    // The slow start soon stops mattering, and the mean is then steadier than the last rounds.
    constexpr double steadyAfterSeconds = 20;
    const auto left = static_cast<double>(totalPairs - pairsDone);
    m_observer.onProgress({static_cast<double>(pairsDone) / static_cast<double>(totalPairs),
                           secondsSince(first) < steadyAfterSeconds
                               ? m_pace.secondsFor(left)
                               : secondsSince(first) * left / static_cast<double>(now.pairs - first.pairs)});
}

void JobReporter::offerSnapshot(const std::function<Profile()>& take) {
    const Clock::time_point start = Clock::now();
    if (!m_observer.onSnapshot || start < m_snapshotDue) {
        return;
    }
    m_observer.onSnapshot(take());
    const Clock::duration interval = m_observer.snapshotInterval;
    m_snapshotDue = start + (interval.count() > 0 ? std::max(interval, 10 * (Clock::now() - start)) : interval);
}

} // namespace refrain
