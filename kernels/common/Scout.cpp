#include "kernels/common/Scout.h"

#include "kernels/common/CellGaps.h"
#include "kernels/common/Interruption.h"
#include "kernels/common/Slices.h"

#include <bit>
#include <cmath>
#include <utility>

namespace refrain::kernels {
namespace {

/// Each pass multiplies the candidates that a window has seen by about this.
constexpr double growthPerPass = 4;

} // namespace

Scout::Scout(Executor& executor, Screener screener, const JoinShape& shape, std::stop_token stop)
    : m_executor(executor), m_screener(screener), m_shape(shape), m_stop(std::move(stop)),
      m_width(executor.traits().screenWidth),
      m_pairsPerBand(static_cast<double>(m_width * shape.rowCount) / (shape.symmetric ? 2 : 1)),
      m_leastApart(static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(shape.view.window / 512, 1, 64))))),
      m_recordsPerPass(4.0 * shape.view.neighbours * static_cast<double>(shape.rowCount)) {}

bool Scout::suits(const ExecutorTraits& traits, const JoinShape& shape) {
    // A screen that cannot thin follows the thresholds of a Summary as they fall, and needs no scout for them.
    if (shape.view.kind == ProfileKind::Summary && !traits.thinsColumns) {
        return false;
    }
    return std::min(shape.columnCount, shape.diagonals.size()) >= 8 * std::int64_t{traits.screenWidth};
}

void Scout::open(HitHandling handling) {
    m_handling = handling;
    if (m_shape.view.kind == ProfileKind::Summary) {
        sampleCells();
        return;
    }
    const Range allowed = m_shape.diagonals;
    if (m_executor.traits().thinsColumns && handling == HitHandling::Refine) {
        // A whole band would be too large a step from the first guess. Thinned columns do not ask, so the last rows
        // of a self-join need the lower triangle.
        const Range both = m_shape.symmetric ? Range{1 - allowed.end, allowed.end} : allowed;
        const std::int64_t nearest =
            allowed.end <= 0 ? allowed.end - m_width : std::max<std::int64_t>(allowed.begin, 0);
        for (auto apart = static_cast<int>(m_width / 8); apart > 2 * m_leastApart; apart /= 8) {
            pass(bands(both, nearest, 1), apart);
        }
    }
    const double share = static_cast<double>(m_shape.columnCount) / static_cast<double>(m_width) / 64;
    do {
        widen(std::max(2 * m_pairsPerBand, (growthPerPass - 1) * m_pairs));
    } while (growthPerPass * m_pairs <= std::min(share, 16.0) * m_pairsPerBand);
}

void Scout::keepAhead(double pairsDone, double exactCostPerPair) {
    if (m_shape.view.kind == ProfileKind::Summary) {
        return;
    }
    const double allPairs = m_pairsPerBand * static_cast<double>(m_shape.columnCount) / static_cast<double>(m_width);
    const double bare = m_executor.traits().screenPairCost;
    const double known = m_pairs + pairsDone;
    // Hits thin out in proportion to the pairs known. A scouted pair does about half as much for that as an exact one.
    const double worthKnowing = known * (exactCostPerPair - bare) / (2 * std::max(bare, m_costPerPair / growthPerPass));
    const double more = std::min({worthKnowing - known, (growthPerPass - 1) * known, allPairs - known});
    if (more > known / 2 && pairsDone < allPairs / 4) {
        widen(more);
    }
}

std::deque<Patch> Scout::bands(Range diagonals, std::int64_t anchor, double perWindow) const {
    const auto spacing =
        std::max(m_width, static_cast<std::int64_t>(static_cast<double>(m_shape.columnCount) / perWindow));
    std::deque<Patch> found;
    for (std::int64_t d = anchor - ((anchor - diagonals.begin) / spacing + 1) * spacing; d < diagonals.end;
         d += spacing) {
        const Range band = diagonals.within({d, d + m_width});
        const Patch patch = Patch{{0, m_shape.rowCount}, band}.trimmed(m_shape.columnCount);
        if (!band.empty() && !patch.rows.empty()) {
            found.push_back(patch);
        }
    }
    return found;
}

void Scout::sampleCells() {
    const auto height = static_cast<std::int64_t>(cellHeightOf(m_shape.view));
    const double bandsPerWindow = static_cast<double>(m_shape.columnCount) / cellWidthOf(m_shape.view);
    for (const auto& [apart, share] : {std::pair{256, 32}, {32, 32}, {4, 16}, {1, 4}}) {
        const std::int64_t rows = std::max<std::int64_t>(height / share, tileRowMultiple);
        std::deque<Patch> patches;
        for (const Patch& band : bands(m_shape.diagonals, nextAnchor(), bandsPerWindow)) {
            for (std::int64_t row = band.rows.begin; row < band.rows.end; row += std::max<std::int64_t>(height, 2048)) {
                patches.push_back({band.rows.within({row, row + rows}), band.diagonals});
            }
        }
        m_pairs += areaOf(patches);
        pass(std::move(patches), apart);
    }
}

/// Steps of the golden ratio keep the passes off one another's bands.
std::int64_t Scout::nextAnchor() {
    m_phase = std::fmod(m_phase + 0.6180339887498949, 1);
    return m_shape.diagonals.begin + static_cast<std::int64_t>(m_phase * static_cast<double>(m_shape.diagonals.size()));
}

void Scout::widen(double morePairs) {
    pass(bands(m_shape.diagonals, nextAnchor(), morePairs / m_pairsPerBand), m_leastApart);
    m_pairs += morePairs;
}

void Scout::pass(std::deque<Patch> pending, int columnsApart) {
    const double area = std::max(areaOf(pending), 1.0);
    double cost = 0;
    double records = 1;
    m_executor.refreshLimits({.scouting = true, .columnsApart = columnsApart});
    m_screener.expectRecords(1.5 * m_recordsPerPass / area);
    while (!pending.empty()) {
        throwIfStopped(m_stop);
        const ScreenedSlice done = m_screener.screen(takeSlice(pending, m_screener.slicePairs()), 8, m_handling);
        cost += done.cost;
        records += static_cast<double>(done.queueRecordsUsed);
    }
    m_costPerPair = cost / area;
    m_recordsPerPass = records;
}

} // namespace refrain::kernels
