// Decides, as a join runs, whether the screen is still cheaper than walking every pair in FP64.
#pragma once

#include <algorithm>

namespace refrain::kernels {

/// Costs are in units of one walked pair.
class PathChooser {
public:
    /// `credit` is what the screen may lose before it is dropped. The first rounds are costly on either path, since
    /// most windows still find better neighbours.
    explicit PathChooser(double credit) : m_credit(credit) {}

    [[nodiscard]] bool prefersScreen() const { return m_pairsDone >= m_retryAt; }

    /// While the screen is on trial again, it should be given little.
    [[nodiscard]] bool isOnTrial() const { return m_retryAt > 0 && m_debt > 0; }

    [[nodiscard]] double pairsDone() const { return m_pairsDone; }

    void walked(double pairs) { m_pairsDone += pairs; }

    void screened(double pairs, double cost) {
        m_pairsDone += pairs;
        m_debt = std::max(0.0, m_debt + cost - pairs);
        if (m_debt > m_credit) {
            // Hits thin out as the thresholds tighten, so try again when the work done has doubled.
            m_retryAt = 2 * m_pairsDone;
            m_debt = m_credit;
        }
    }

private:
    double m_credit;
    double m_debt = 0;
    double m_pairsDone = 0;
    double m_retryAt = 0;
};

} // namespace refrain::kernels
