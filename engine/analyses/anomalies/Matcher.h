// How far each window is from the others, in time that grows as n log n. Every window is compared with a random sample
// of the others, and those that stay farthest with ever larger ones.
#pragma once

#include "engine/analyses/anomalies/Comparer.h"

#include <array>

namespace refrain::anomalies {

class Matcher {
public:
    /// Borrows `windows` and `task`. Each round of matching compares about `maxPairs`.
    Matcher(const Windows& windows, double maxPairs, const Task& task);

    /// By shape, and by plain distance.
    [[nodiscard]] std::array<Matched, 2> matchAll(bool amongNormal) const;

    [[nodiscard]] double usualSpread() const { return m_usualSpread; }

private:
    class Starts;

    [[nodiscard]] std::array<Matched, 2> matchOn(DeviceChoice device, const Starts& starts) const;
    void matchWithGroups(Comparer& comparer, const Starts& starts, std::int64_t count) const;
    void lookAgain(Comparer& comparer, const Starts& starts, std::int64_t count, std::int64_t windows) const;

    const Windows& m_windows;
    const Task& m_task;
    double m_maxPairs;
    double m_usualSpread = 0;
    std::vector<std::int32_t> m_judged; ///< The windows that get a distance.
};

} // namespace refrain::anomalies
