#include "engine/profile/RoundSchedule.h"

#include <algorithm>
#include <random>

namespace refrain {

using kernels::Range;

RoundSchedule::RoundSchedule(const kernels::Join& join)
    : m_join(join), m_totalPairs(join.pairsIn(join.rows(), join.diagonals())) {
    const Range diagonals = join.diagonals();
    const std::int64_t width = join.bandWidth();
    // Bands line up with the diagonal nearest to the main one, so that the partial bands are the short ones.
    const std::int64_t anchor = diagonals.end <= 0 ? diagonals.end - width : std::max<std::int64_t>(diagonals.begin, 0);
    for (std::int64_t d = anchor; d < diagonals.end && !diagonals.empty(); d += width) {
        m_bands.push_back(diagonals.within({d, d + width}));
    }
    for (std::int64_t d = anchor; d > diagonals.begin; d -= width) {
        m_bands.push_back(diagonals.within({d - width, d}));
    }
    if (!m_bands.empty()) {
        // The first band stays first: it reaches the most windows, and in a self-join holds many of the best
        // neighbours.
        std::shuffle(m_bands.begin() + 1, m_bands.end(), std::mt19937(static_cast<unsigned>(m_bands.size())));
    }
}

kernels::WorkUnit RoundSchedule::nextRound(double mostPairs) {
    const Range rows = m_join.rows();
    const Range first = m_bands[m_nextBand];
    if (m_nextRow > 0 || static_cast<double>(m_join.pairsIn(rows, first)) > 2 * mostPairs) {
        const auto rowCount = static_cast<std::int64_t>(mostPairs / static_cast<double>(first.size())) + 1;
        const Range part = rows.within({m_nextRow, m_nextRow + rowCount});
        m_pairsDealt += m_join.pairsIn(part, first);
        m_nextRow = part.end < rows.end ? part.end : 0;
        m_nextBand += m_nextRow == 0 ? 1 : 0;
        return {part, {first}};
    }
    const double wanted = std::min(mostPairs, static_cast<double>(m_pairsDealt + m_join.paths().scoutedPairs) / 2);
    kernels::WorkUnit round{rows, {}};
    std::int64_t pairs = 0;
    do {
        round.diagonals.push_back(m_bands[m_nextBand++]);
        pairs += m_join.pairsIn(rows, round.diagonals.back());
    } while (!isDone() && static_cast<double>(pairs) < wanted);
    m_pairsDealt += pairs;
    return round;
}

} // namespace refrain
