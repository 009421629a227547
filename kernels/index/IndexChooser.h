// Decides whether a join builds an index: at once, where a sample of its windows promises a gain, or later, when
// running the pairs has proved so slow that trying costs little beside it.
#pragma once

#include "kernels/common/Executor.h"
#include "kernels/index/Axes.h"

namespace refrain::kernels::index {

/// A scan with the usual hits, beside one with none.
inline constexpr double usualScanFactor = 1.25;

/// Of the hits that a scan's sample foretells. The others go as the thresholds tighten.
inline constexpr double lastingHitShare = 0.125;

/// Costs are in the units of ExecutorTraits.
class IndexChooser {
public:
    IndexChooser(const ExecutorTraits& traits, const JoinShape& shape, int stride)
        : m_pairs(static_cast<double>(shape.extent().pairs())), m_costPerSecond(traits.walkedPairsPerSecond),
          m_screenCost(m_pairs * (stride > 0 ? traits.screenPairCost : 1)),
          m_leastRunCost(m_screenCost +
                         leastHits * shape.view.neighbours * traits.hitCost * static_cast<double>(shape.rowCount)),
          m_earlyPairs(std::max(m_pairs / 32, 4096.0 * static_cast<double>(shape.rowCount))),
          m_draftCost(traits.leastDraftCost + traits.draftCost * shape.view.neighbours *
                                                  (1 + shape.view.window / 1024.0) *
                                                  static_cast<double>(shape.rowCount + shape.columnCount) / 2),
          m_window(shape.view.window), m_neighbours(shape.view.neighbours) {}

    [[nodiscard]] double leastRunCost() const { return m_leastRunCost; }

    /// False for a job that is over before any draft would be, or whose window is too long for more than a draft.
    [[nodiscard]] bool mightGain() const {
        return m_neighbours <= mostNeighboursSearched &&
               (m_window <= longestSearched ? m_draftCost < m_pairs + m_leastRunCost : isCheap());
    }

    [[nodiscard]] bool triesAtOnce(const Axes& axes, bool wantsDraft) const {
        // The tree can skip pairs only if its boxes hold much of the windows' shapes.
        const bool isPromising = axes.shareOn(boxAxes) >= 0.55 && axes.shareOn(mostAxes) >= 0.9;
        if (!isPromising) {
            return wantsDraft && m_draftCost <= harmlessShare * m_leastRunCost;
        }
        // The shorter the window, the more near neighbours it has, and the farther the sieve is from its least cost.
        if (m_window <= usualAxes + 1) {
            return m_draftCost <= 5 * m_leastRunCost;
        }
        return isCheap() || (m_window <= mostAxes + 1 && m_draftCost <= 1.5 * m_screenCost);
    }

    /// Spikes and steps flood the sieve with hits, which its least cost does not show.
    [[nodiscard]] bool triesScan(double leastScanCost, double leastRunCost, bool isSpiky) const {
        return m_draftCost + leastScanCost < leastRunCost || (isSpiky && m_draftCost <= 1.5 * leastRunCost);
    }

    /// Whether a draft that was made for a scan is worth a sample of the search.
    [[nodiscard]] bool searchesBesideScan() const { return m_window <= mostAxes + 1 || isCheap(); }

    /// No sample of the sieve says more.
    [[nodiscard]] double mostRunCost() const { return 1.5 * m_pairs + m_leastRunCost; }

    /// A search that has cost this much has met what its sample missed, and leaves the job to the pairs.
    [[nodiscard]] double searchBudget() const { return m_pairs + 4 * m_leastRunCost; }

    /// Called after each unit, with all the pairs run so far and the unit's time.
    void ran(double pairsDone, double seconds) {
        m_recentPairs = m_recentPairs / 2 + (pairsDone - m_pairsDone);
        m_recentSeconds = m_recentSeconds / 2 + seconds;
        m_pairsDone = pairsDone;
    }

    /// Of all the pairs, at twice the pace of the last units: it is still rising, and may include other jobs' time.
    [[nodiscard]] double runCost() const { return m_recentSeconds * m_costPerSecond / m_recentPairs * m_pairs / 2; }

    [[nodiscard]] bool triesNow(const Axes& axes) const {
        // Nothing speeds up noise, whose axes all hold the same share. And the first rounds are slow on any series.
        const bool hasShape = axes.shareOn(mostAxes) >= 0.5 && axes.shareOn(boxAxes) >= 1.5 * boxAxes / m_window;
        return m_window <= longestSearched && m_pairsDone > m_earlyPairs && hasShape &&
               m_draftCost <= harmlessShare * runCost() * (1 - m_pairsDone / m_pairs);
    }

private:
    /// Then the draft repays itself as the sieve's first guess.
    [[nodiscard]] bool isCheap() const { return m_draftCost <= 0.3 * m_leastRunCost; }

    static constexpr int mostNeighboursSearched = 32; ///< Beyond, keeping the lists is most of the work.
    static constexpr int longestSearched = 8 * mostAxes;
    static constexpr double leastHits = 10; ///< For each neighbour, as its threshold falls.
    static constexpr double harmlessShare = 0.1;

    double m_pairs;
    double m_costPerSecond;
    double m_screenCost;
    double m_leastRunCost;
    double m_earlyPairs;
    double m_draftCost;
    int m_window;
    int m_neighbours;
    double m_pairsDone = 0;
    double m_recentPairs = 0;
    double m_recentSeconds = 0;
};

} // namespace refrain::kernels::index
