#include "kernels/common/Screener.h"

#include "kernels/common/Slices.h"

namespace refrain::kernels {

Screener::Screener(Executor& executor, int window, int stride, int runLength)
    : m_executor(executor), m_window(window), m_stride(stride), m_runLength(runLength),
      m_pace(executor.traits().pace(4)) {}

/// Following keeps none of the screen's estimates, so a few tiles are refined as well, to compare theirs with the
/// truth.
double Screener::auditedBoundUse(const std::vector<Tile>& tiles, double patience) {
    constexpr std::size_t mostAudited = 4;
    std::vector<Tile> audited;
    for (std::size_t at = 0; at < tiles.size(); at += tiles.size() / mostAudited + 1) {
        audited.push_back(tiles[at]);
    }
    return m_executor.screen(audited, std::min(patience, 1.0), HitHandling::Refine).worstBoundUse;
}

double Screener::slicePairs() const {
    const auto queueRecords = static_cast<double>(m_executor.traits().queueRecords);
    return queueRecords > 0 ? std::min(m_pace.batch(), 0.8 * queueRecords / m_recordsPerPair) : m_pace.batch();
}

ScreenedSlice Screener::screen(const std::vector<Patch>& slice, double patience, HitHandling handling) {
    const ExecutorTraits& traits = m_executor.traits();
    const std::vector<Tile> tiles =
        screenTiles(slice, m_stride, traits.screenStagger, traits.parallelScreens, {m_window / 2, m_runLength});
    const double area = areaOf(slice);
    ScreenedSlice done;
    m_pace.time(area, [&] { static_cast<ScreenOutcome&>(done) = m_executor.screen(tiles, patience, handling); });
    const bool overflowed = done.queueRecordsUsed > traits.queueRecords;
    m_recordsPerPair = static_cast<double>(done.queueRecordsUsed + 1) / area * (overflowed ? 3 : 1);
    done.cost = traits.screenPairCost * area + traits.hitCost * static_cast<double>(done.hits) +
                traits.directSumCost(m_window) * static_cast<double>(done.directSums) +
                traits.followedPairCost * static_cast<double>(done.followedPairs);
    if (handling == HitHandling::Follow && !tiles.empty() && m_followedSlices++ % 32 == 0) {
        done.worstBoundUse = auditedBoundUse(tiles, patience);
    }
    if (handling == HitHandling::Follow) {
        done.cost += traits.directSampleCost * m_window * static_cast<double>(done.queueRecordsUsed);
    }
    return done;
}

} // namespace refrain::kernels
