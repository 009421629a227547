// Decides, as a join runs, how the screen's hits are handled, and whether it is still cheaper than walking every pair.
#pragma once

#include "kernels/common/Executor.h"

#include <algorithm>

namespace refrain::kernels {

/// Costs are in units of one walked pair. Hits thin out as the thresholds tighten, so a way that lost is tried again
/// each time the work done has doubled.
class PathChooser {
public:
    /// `credit` is what the screen may lose before it is dropped. The first rounds are costly on either path, since
    /// most windows still find better neighbours.
    PathChooser(double credit, bool canFollow, int window)
        : m_credit(credit), m_comparesHandlings(canFollow && window < alwaysFollowedWindow),
          m_follows(canFollow && !m_comparesHandlings) {}

    [[nodiscard]] bool prefersScreen() const { return m_pairsDone >= m_retryAt; }
    [[nodiscard]] HitHandling hitHandling() const { return m_follows ? HitHandling::Follow : HitHandling::Refine; }
    [[nodiscard]] bool isOnTrial() const { return (m_retryAt > 0 && m_debt > 0) || m_costToBeat > 0; }
    [[nodiscard]] double pairsDone() const { return m_pairsDone; }

    /// How many of the pairs `wanted` the next slice may have. A way that is on trial is given few.
    [[nodiscard]] double allowance(double wanted) const {
        return isOnTrial() ? std::min(wanted, m_pairsDone / 16) : wanted;
    }

    void walked(double pairs) { m_pairsDone += pairs; }

    /// `streaky` says that tiles flooded, or that direct sums were most of the cost.
    void screened(double pairs, double cost, bool streaky) {
        m_pairsDone += pairs;
        m_debt = std::max(0.0, m_debt + cost - pairs);
        compareHandlings(cost / std::max(pairs, 1.0), streaky);
        if (m_debt > m_credit) {
            m_retryAt = m_costToBeat > 0 ? m_pairsDone : 2 * m_pairsDone;
            m_debt = m_credit;
        }
    }

private:
    /// A lone hit then costs nearly as much as following it does.
    static constexpr int alwaysFollowedWindow = 2048;

    void compareHandlings(double costPerPair, bool streaky) {
        constexpr double cheapEnough = 0.15;
        if (m_costToBeat > 0) {
            const bool clearLoss = costPerPair > 3 * m_costToBeat;
            m_follows = costPerPair < m_costToBeat ? m_follows : !m_follows;
            m_costToBeat = 0;
            m_compareAt = (clearLoss ? 8 : 2) * m_pairsDone;
        } else if (m_comparesHandlings && m_pairsDone >= m_compareAt &&
                   (m_follows || (streaky && costPerPair > cheapEnough))) {
            m_follows = !m_follows;
            m_costToBeat = costPerPair;
        }
    }

    double m_credit;
    bool m_comparesHandlings;
    bool m_follows;
    double m_debt = 0;
    double m_pairsDone = 0;
    double m_retryAt = 0;
    double m_costToBeat = 0; ///< Of the other handling, while this one is on trial.
    double m_compareAt = 0;
};

} // namespace refrain::kernels
