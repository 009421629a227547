// How far each window is from the others, in time that grows as n log n. Every window is compared with a random sample
// of the others, and those that stay farthest with ever larger ones.
#pragma once

#include "engine/analyses/anomalies/Windows.h"
#include "engine/profile/Task.h"
#include "kernels/nearest/NearestSketch.h"

#include <array>

namespace refrain::anomalies {

class Matcher {
public:
    /// For each window. A distance is the root mean square over its sketch, and NaN where there is none.
    struct Found {
        std::vector<float> nearest;
        std::vector<std::int32_t> match; ///< Where that one starts, or -1.
        std::vector<float> farther;      ///< The distance to the nearest of a small sample, on average.
    };

    /// Borrows `windows` and `task`. Each round of matching compares about `maxPairs`.
    Matcher(const Windows& windows, double maxPairs, const Task& task);

    /// By shape, and by plain distance.
    [[nodiscard]] std::array<Found, 2> matchAll(bool amongNormal) const;

    [[nodiscard]] double usualSpread() const { return m_usualSpread; }

private:
    using Sketch = kernels::nearest::Sketch;
    class Starts;

    [[nodiscard]] Sketch sketchAt(std::int64_t start) const;
    [[nodiscard]] kernels::nearest::Block blockOf(std::span<const std::int32_t> windows) const;
    void matchWithGroups(const Starts& starts, std::int64_t count, std::array<Found, 2>& found) const;
    void lookAgain(const Starts& starts, std::int64_t count, std::int64_t windows, std::array<Found, 2>& found) const;

    const Windows& m_windows;
    const Task& m_task;
    double m_maxPairs;
    int m_points;
    std::vector<std::int64_t> m_edges; ///< Of the parts of a window that its points are the means of.
    std::vector<double> m_shares;      ///< 1 over their lengths.
    double m_usualSpread = 0;
    std::vector<std::int32_t> m_judged; ///< The windows that get a distance.
};

} // namespace refrain::anomalies
