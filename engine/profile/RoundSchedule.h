// Deals a join's diagonals out in rounds.
//
// Bands come in shuffled order, so that after any round every window has seen a fair sample of the series. Each round
// is half as large as all before it, which keeps the thresholds ahead of the hits, up to a limit in time.
#pragma once

#include "kernels/api/Join.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace refrain {

class RoundSchedule {
public:
    explicit RoundSchedule(const kernels::Join& join);

    [[nodiscard]] bool isDone() const { return m_nextBand == m_bands.size(); }
    [[nodiscard]] std::int64_t totalPairs() const { return m_totalPairs; }
    [[nodiscard]] std::int64_t pairsDealt() const { return m_pairsDealt; }

    /// At most about `mostPairs`. A band that alone is larger than that is dealt in ranges of rows.
    kernels::WorkUnit nextRound(double mostPairs);

private:
    const kernels::Join& m_join;
    std::vector<kernels::Range> m_bands;
    std::size_t m_nextBand = 0;
    std::int64_t m_nextRow = 0;
    std::int64_t m_totalPairs;
    std::int64_t m_pairsDealt = 0;
};

} // namespace refrain
