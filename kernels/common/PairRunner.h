// Runs a join's pairs: through the sieve while that pays, and otherwise on the diagonal kernel.
#pragma once

#include "kernels/common/PathChooser.h"
#include "kernels/common/Scout.h"
#include "kernels/common/Walker.h"

#include <deque>
#include <optional>
#include <stop_token>
#include <vector>

namespace refrain::kernels {

class PairRunner {
public:
    /// Prepares the screen.
    PairRunner(Executor& executor, const JoinShape& shape, const Variant& variant, const SeriesSurvey& rows,
               const SeriesSurvey& columns, std::stop_token stop);

    /// Gives every window a first neighbour unless a draft has. It comes before any run, and only its first call
    /// counts.
    void begin(bool isDrafted);

    [[nodiscard]] std::int64_t bandWidth() const { return m_screener ? m_traits.screenWidth : m_traits.walkWidth; }

    void run(const WorkUnit& unit);

    /// Whether the screen ignores any window.
    [[nodiscard]] bool leavesOut() const { return leftOutShare() > 0; }

    /// Of running a pair, in the units of ExecutorTraits, were there no hits.
    [[nodiscard]] double leastPairCost() const;

    /// With the hits of tiles that are scattered over the matrix.
    [[nodiscard]] double sampledPairCost();

    /// The ledger has gained neighbours from elsewhere.
    void refreshSoon() { m_refreshAt = 0; }

    [[nodiscard]] PathCounts paths() const;

private:
    [[nodiscard]] double leftOutShare() const;
    [[nodiscard]] int guessesPerWindow() const;
    [[nodiscard]] std::deque<Patch> bandsOf(const WorkUnit& unit) const;
    [[nodiscard]] double scoutedPairs() const { return m_scout ? m_scout->pairs() : m_draftedPairs; }
    void screen(const std::vector<Patch>& slice);
    void scoutAhead(double exactCostPerPair);
    std::int64_t walkLeftOut(const std::vector<Patch>& slice);
    std::int64_t redo(std::vector<Tile>& unfinished);

    Executor& m_executor;
    const ExecutorTraits& m_traits;
    const JoinShape& m_shape;
    std::stop_token m_stop;
    int m_window;
    int m_stride;
    Walker m_walker;
    PathChooser m_chooser;
    ScreenCoverage m_coverage;
    std::optional<Screener> m_screener;
    std::optional<Scout> m_scout;
    double m_draftedPairs = 0; ///< Those that would have tightened the thresholds as much as the draft did.
    double m_refreshAt = 0;
    bool m_hasBegun = false;
    PathCounts m_paths;
};

} // namespace refrain::kernels
