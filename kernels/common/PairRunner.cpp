#include "kernels/common/PairRunner.h"

#include "kernels/common/CellGaps.h"
#include "kernels/common/FirstGuess.h"
#include "kernels/common/Interruption.h"
#include "kernels/common/Slices.h"

#include <utility>

namespace refrain::kernels {
namespace {

/// Left-out windows come in short runs, with many ties, so they are slow to walk.
constexpr double leftOutCost = 2;

double shareOf(const std::vector<Range>& runs, std::int64_t count, int window) {
    std::int64_t rows = 0;
    for (const Range& run : runs) {
        rows += run.size() + window / 2; // Starting a run's diagonals costs as much as some more rows.
    }
    return static_cast<double>(rows) / static_cast<double>(count);
}

/// In a small cell too many of the pairs are among the best.
bool isSelective(const JoinView& join) {
    constexpr double fewestPairsInCell = 0x1p19;
    return join.kind != ProfileKind::Summary || cellHeightOf(join) * cellWidthOf(join) >= fewestPairsInCell;
}

/// Calls `function` on the part of each run, of an ordered list, that lies in `range`.
template <typename Function>
void forEachOverlap(const std::vector<Range>& runs, Range range, const Function& function) {
    auto run = std::ranges::upper_bound(runs, range.begin, {}, &Range::end);
    for (; run != runs.end() && run->begin < range.end; ++run) {
        function(run->within(range));
    }
}

} // namespace

PairRunner::PairRunner(Executor& executor, const JoinShape& shape, const Variant& variant, const SeriesSurvey& rows,
                       const SeriesSurvey& columns, std::stop_token stop)
    : m_executor(executor), m_traits(executor.traits()), m_shape(shape), m_stop(std::move(stop)),
      m_window(shape.view.window), m_stride(variant.stride),
      m_walker(executor, shape, variant.precision() != Precision::Single || variant.stride > 0, m_stop),
      m_chooser(64.0 * shape.view.neighbours * static_cast<double>(shape.rowCount) *
                    (m_traits.hitCost + m_traits.directSumCost(m_window) / 4),
                m_traits.followedPairCost > 0 && variant.exact, m_window) {
    // With fewer samples than this a core says nothing about its windows.
    if (m_stride > 0 && m_window >= 2 * m_stride && isSelective(shape.view)) {
        m_coverage = executor.prepareScreen(rows, columns);
        if (leftOutShare() < 0.9) {
            m_screener.emplace(executor, m_window, m_stride, m_coverage.runLength);
        }
    }
}

void PairRunner::begin(bool isDrafted) {
    if (std::exchange(m_hasBegun, true)) {
        return;
    }
    // The last of several drafted neighbours is too far off to do without a scout.
    if (isDrafted && m_shape.view.neighbours == 1) {
        m_draftedPairs = static_cast<double>(m_shape.extent().pairs()) / 16;
        return;
    }
    if (m_screener && Scout::suits(m_traits, m_shape)) {
        m_scout.emplace(m_executor, *m_screener, m_shape, m_stop);
    }
    if (m_shape.view.kind != ProfileKind::Sum) {
        m_executor.guess(guessesPerWindow());
    }
    if (m_scout) {
        m_scout->open(m_chooser.hitHandling());
    }
}

void PairRunner::run(const WorkUnit& unit) {
    std::deque<Patch> pending = bandsOf(unit);
    while (!pending.empty()) {
        throwIfStopped(m_stop);
        if (m_screener && m_chooser.prefersScreen()) {
            screen(takeSlice(pending, m_chooser.allowance(m_screener->slicePairs())));
        } else {
            const std::vector<Patch> slice = takeSlice(pending, m_walker.batchPairs());
            const std::int64_t pairs = m_walker.walk(slice, Orientation::Normal);
            m_paths.diagonalPairs += pairs;
            m_chooser.walked(static_cast<double>(pairs));
        }
    }
}

double PairRunner::leastPairCost() const {
    return m_screener ? m_traits.screenPairCost + leftOutCost * leftOutShare() : 1;
}

double PairRunner::sampledPairCost() {
    if (!m_screener) {
        return 1;
    }
    constexpr std::int64_t height = 512;
    const std::int64_t count = std::max<std::int64_t>(m_traits.parallelScreens / 4, 64);
    std::vector<Patch> sample;
    for (std::int64_t at = 0; at < count; ++at) {
        const std::int64_t row = (2 * at + 1) * m_shape.rowCount / (2 * count);
        const double place = std::fmod(0.6180339887498949 * static_cast<double>(at + 1), 1);
        const auto column = static_cast<std::int64_t>(place * static_cast<double>(m_shape.columnCount));
        const bool isMirrored = m_shape.symmetric && column < row;
        const std::int64_t first = isMirrored ? column : row;
        const std::int64_t diagonal = isMirrored ? row - column : column - row;
        const Patch patch = Patch{{first, first + height}, {diagonal, diagonal + bandWidth()}}
                                .within(m_shape.extent().whole)
                                .trimmed(m_shape.columnCount);
        if (patch.pairs(m_shape.columnCount) > 0) {
            sample.push_back(patch);
        }
    }
    if (sample.empty()) {
        return 1;
    }
    m_executor.refreshLimits({});
    const ScreenedSlice done = m_screener->screen(sample, 1, m_chooser.hitHandling());
    double cost = done.cost;
    for (const Tile& tile : done.unfinished) {
        cost += static_cast<double>(tile.rowEnd - tile.rowBegin) * (tile.diagonalEnd - tile.diagonalBegin);
    }
    // The thresholds go on falling, and the hits with them.
    const double screened = std::min(1.0, (cost / areaOf(sample) + m_traits.screenPairCost) / 2);
    return std::min(1.5, screened + leftOutCost * leftOutShare());
}

double PairRunner::leftOutShare() const {
    return shareOf(m_coverage.leftOutRows, m_shape.rowCount, m_window) +
           shareOf(m_coverage.leftOutColumns, m_shape.columnCount, m_window);
}

PathCounts PairRunner::paths() const {
    PathCounts counts = m_paths;
    counts.scoutedPairs = static_cast<std::int64_t>(scoutedPairs());
    return counts;
}

int PairRunner::guessesPerWindow() const {
    const JoinView& join = m_shape.view;
    if (join.kind != ProfileKind::Summary || !m_screener) {
        return m_scout && m_traits.thinsColumns ? 2 : 6;
    }
    // A cell without a guess would let every pair through the screen.
    constexpr double guessesPerCell = 16;
    const double cellsMet = static_cast<double>(m_shape.columnCount) / cellWidthOf(join);
    return static_cast<int>(
        std::clamp(guessesPerCell * cellsMet * guessedRows(m_window) / cellHeightOf(join), 6.0, 4096.0));
}

std::deque<Patch> PairRunner::bandsOf(const WorkUnit& unit) const {
    std::deque<Patch> bands;
    for (const Range& asked : unit.diagonals) {
        const Range allowed = asked.within(m_shape.diagonals);
        for (std::int64_t d = allowed.begin; d < allowed.end; d += bandWidth()) {
            const Patch band =
                Patch{unit.rows.within({0, m_shape.rowCount}), allowed.within({d, d + bandWidth()})}.trimmed(
                    m_shape.columnCount);
            if (!band.rows.empty()) {
                bands.push_back(band);
            }
        }
    }
    return bands;
}

void PairRunner::screen(const std::vector<Patch>& slice) {
    // Refreshing is a pass over the whole series, and gains little until the thresholds have had time to move.
    const double known = m_chooser.pairsDone() + scoutedPairs();
    if (known >= m_refreshAt) {
        m_executor.refreshLimits({});
        m_refreshAt = m_shape.view.kind == ProfileKind::Summary // Its tiles look up their own thresholds.
                          ? std::numeric_limits<double>::infinity()
                          : std::max(1.1 * known, 64.0 * static_cast<double>(m_shape.rowCount));
    }
    // Each band of a Summary may be the first in its cells.
    const bool early = m_shape.view.kind == ProfileKind::Summary ||
                       known < 4096.0 * m_shape.view.neighbours * static_cast<double>(m_shape.rowCount);
    ScreenedSlice done = m_screener->screen(slice, early ? 8 : 1, m_chooser.hitHandling());
    std::int64_t pairs = 0;
    for (const Patch& band : slice) {
        pairs += band.pairs(m_shape.columnCount);
    }
    const std::int64_t leftOut = walkLeftOut(slice);
    const std::int64_t redone = redo(done.unfinished);
    const std::int64_t walked = std::min(pairs, leftOut + redone + done.followedPairs);
    m_paths.sievePairs += pairs - walked;
    m_paths.diagonalPairs += walked;
    m_paths.followedPairs += std::min(walked, done.followedPairs);
    m_paths.screenHits += done.hits;
    m_paths.directSums += done.directSums;
    m_paths.redoneTiles += std::ssize(done.unfinished);
    m_paths.worstBoundUse = std::max(m_paths.worstBoundUse, done.worstBoundUse);

    const double sumCost = m_traits.directSumCost(m_window) * static_cast<double>(done.directSums);
    const bool streaky = redone > 0 || sumCost > done.cost / 2;
    m_chooser.screened(static_cast<double>(pairs), done.cost + static_cast<double>(leftOut + redone), streaky);
    // Streaks are not thinned by tighter thresholds.
    if (m_scout && m_chooser.prefersScreen() && !m_chooser.isOnTrial() &&
        m_chooser.hitHandling() == HitHandling::Refine && !streaky) {
        scoutAhead((done.cost + static_cast<double>(redone)) / areaOf(slice));
    }
}

void PairRunner::scoutAhead(double exactCostPerPair) {
    const double refreshAt = std::exchange(m_refreshAt, 0); // A scout's limits must never screen for real.
    const double before = m_scout->pairs();
    m_scout->keepAhead(m_chooser.pairsDone(), exactCostPerPair);
    if (m_scout->pairs() == before) {
        m_refreshAt = refreshAt;
    } else {
        m_screener->expectRecords(m_screener->recordsPerPair() * 0.75);
    }
}

/// Walks the pairs of the slice in which either window is one that the screen ignores.
std::int64_t PairRunner::walkLeftOut(const std::vector<Patch>& slice) {
    std::vector<Patch> alongRows;
    std::vector<Patch> alongColumns;
    for (const Patch& band : slice) {
        const Range columns{band.rows.begin + band.diagonals.begin, band.rows.end + band.diagonals.end - 1};
        const Range mirrored{1 - band.diagonals.end, 1 - band.diagonals.begin};
        forEachOverlap(m_coverage.leftOutRows, band.rows,
                       [&](Range run) { alongRows.push_back({run, band.diagonals}); });
        forEachOverlap(m_coverage.leftOutColumns, columns, [&](Range run) { alongColumns.push_back({run, mirrored}); });
    }
    return m_walker.walk(alongRows, Orientation::Normal) + m_walker.walk(alongColumns, Orientation::Transposed);
}

std::int64_t PairRunner::redo(std::vector<Tile>& unfinished) {
    std::ranges::sort(unfinished, {}, [](const Tile& tile) { return std::pair(tile.diagonalBegin, tile.rowBegin); });
    std::vector<Patch> patches;
    for (const Tile& tile : unfinished) {
        const Range diagonalsLeft{tile.diagonalBegin, tile.diagonalEnd};
        const Range rowsLeft =
            Range{0, m_shape.rowCount}.within({tile.rowBegin - m_stride + 1, tile.rowEnd + m_traits.screenStagger});
        if (!patches.empty() && patches.back().diagonals == diagonalsLeft &&
            rowsLeft.begin <= patches.back().rows.end) {
            patches.back().rows.end = std::max(patches.back().rows.end, rowsLeft.end);
        } else {
            patches.push_back({rowsLeft, diagonalsLeft});
        }
    }
    return m_walker.walk(patches, Orientation::Normal);
}

} // namespace refrain::kernels
