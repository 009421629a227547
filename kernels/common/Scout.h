// Finds good neighbours cheaply, ahead of the exact screen.
//
// The exact screen must let through everything that its bound cannot rule out, which is many times what improves a
// window, and most of that comes while the thresholds are loose. A scout screens a sample of the bands with limits that
// allow for nothing. It misses neighbours, so it only tightens the thresholds: its bands are screened again later.
#pragma once

#include "kernels/common/Screener.h"

#include <deque>
#include <stop_token>

namespace refrain::kernels {

class Scout {
public:
    Scout(Executor& executor, Screener screener, const JoinShape& shape, std::stop_token stop);

    /// A join of few bands has nothing to gain.
    static bool suits(const ExecutorTraits& traits, const JoinShape& shape);

    /// The passes that every join profits from.
    void open(HitHandling handling);

    /// Goes further if the exact screen, having done `pairsDone`, costs much more for a pair than scouting does.
    void keepAhead(double pairsDone, double exactCostPerPair);

    [[nodiscard]] double pairs() const { return m_pairs; }

private:
    /// Bands spread evenly over `diagonals`, so that every window meets about `perWindow` of them.
    [[nodiscard]] std::deque<Patch> bands(Range diagonals, std::int64_t anchor, double perWindow) const;
    /// Screens a growing part of every cell of a Summary.
    void sampleCells();
    std::int64_t nextAnchor();
    void widen(double morePairs);
    void pass(std::deque<Patch> pending, int columnsApart);

    Executor& m_executor;
    Screener m_screener;
    const JoinShape& m_shape;
    std::stop_token m_stop;
    std::int64_t m_width;
    double m_pairsPerBand; ///< In the bands that give every window one band's candidates.
    int m_leastApart;      ///< Long windows differ little from the next, and are costly to confirm.
    HitHandling m_handling = HitHandling::Refine;
    double m_pairs = 0;
    double m_costPerPair = 0;
    double m_recordsPerPass;
    double m_phase = 0;
};

} // namespace refrain::kernels
