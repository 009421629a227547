#include "kernels/common/JoinDriver.h"

#include "kernels/common/CellGaps.h"
#include "kernels/common/ConstantWindows.h"
#include "kernels/common/FirstGuess.h"
#include "kernels/common/Interruption.h"
#include "kernels/common/PathChooser.h"
#include "kernels/common/Scout.h"
#include "kernels/common/Slices.h"
#include "kernels/common/Walker.h"

#include <deque>
#include <utility>

namespace refrain::kernels {
namespace {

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

/// Moves an executor's answer to the members that its kind uses.
void arrange(Profile& profile, const JoinView& join) {
    profile.neighbours = join.neighbours;
    if (join.kind == ProfileKind::Sum) {
        profile.sum = std::exchange(profile.distance, {});
    } else if (join.kind == ProfileKind::Summary) {
        MatrixSummary summary{join.summaryRows, join.summaryColumns, {}};
        for (std::size_t cell = 0; cell < profile.distance.size(); ++cell) {
            const std::int64_t pair = profile.index[cell];
            summary.cells.push_back({profile.distance[cell], pair >> 32U, pair < 0 ? noNeighbour : pair & 0xFFFFFFFF});
        }
        profile = {.summary = std::move(summary)};
    }
}

class JoinDriver final : public Join {
public:
    JoinDriver(const JoinProblem& problem, const Variant& variant, const JoinOptions& options,
               std::unique_ptr<Executor> executor)
        : m_executor(std::move(executor)), m_traits(m_executor->traits()), m_stop(options.stop), m_shape(problem),
          m_window(m_shape.view.window), m_stride(variant.stride),
          m_walker(*m_executor, m_shape, variant.exact || variant.stride > 0, m_stop),
          m_chooser(64.0 * m_shape.view.neighbours * static_cast<double>(m_shape.rowCount) *
                        (m_traits.hitCost + m_traits.directSumCost(m_window) / 4),
                    m_traits.followedPairCost > 0 && variant.exact, m_window) {
        const Metric metric = problem.spec.metric;
        const SeriesSurvey rowSurvey(problem.series, m_window, metric, options);
        const auto otherSurvey =
            problem.against ? std::make_unique<SeriesSurvey>(*problem.against, m_window, metric, options, &rowSurvey)
                            : nullptr;
        const SeriesSurvey& columnSurvey = otherSurvey ? *otherSurvey : rowSurvey;
        if (!problem.excerpt && (rowSurvey.hasConstantWindows() || columnSurvey.hasConstantWindows())) {
            m_rowKinds.assign(rowSurvey.kinds().begin(), rowSurvey.kinds().end());
            m_columnKinds.assign(columnSurvey.kinds().begin(), columnSurvey.kinds().end());
        }
        m_executor->prepareWindows(m_shape, rowSurvey, columnSurvey);
        // With fewer samples than this a core says nothing about its windows.
        if (m_stride > 0 && m_window >= 2 * m_stride && isSelective(m_shape.view)) {
            m_coverage = m_executor->prepareScreen(rowSurvey, columnSurvey);
            const double leftOut = shareOf(m_coverage.leftOutRows, m_shape.rowCount, m_window) +
                                   shareOf(m_coverage.leftOutColumns, m_shape.columnCount, m_window);
            if (leftOut < 0.9) {
                m_screener.emplace(*m_executor, m_window, m_stride, m_coverage.runLength);
            }
        }
        if (m_screener && Scout::suits(m_traits, m_shape)) {
            m_scout.emplace(*m_executor, *m_screener, m_shape, m_stop);
        }
        if (problem.spec.kind != ProfileKind::Sum) {
            m_executor->guess(guessesPerWindow());
        }
        if (m_scout) {
            m_scout->open(m_chooser.hitHandling());
        }
    }

    [[nodiscard]] Range rows() const override { return {0, m_shape.rowCount}; }
    [[nodiscard]] Range diagonals() const override { return m_shape.diagonals; }

    [[nodiscard]] std::int64_t bandWidth() const override {
        return m_screener ? m_traits.screenWidth : m_traits.walkWidth;
    }

    [[nodiscard]] std::int64_t pairsIn(Range someRows, Range someDiagonals) const override {
        return Patch{someRows.within(rows()), someDiagonals.within(diagonals())}.pairs(m_shape.columnCount);
    }

    void run(const WorkUnit& unit) override {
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

    void adopt(const Profile& found) override {
        if (m_shape.view.kind == ProfileKind::Summary) {
            adoptCells(found.summary);
            return;
        }
        if (found.index.empty() || m_shape.view.kind == ProfileKind::Sum) {
            return;
        }
        if (std::ssize(found.index) != m_shape.rowCount * m_shape.view.neighbours ||
            found.distance.size() != found.index.size()) {
            throw std::invalid_argument("That profile belongs to another join.");
        }
        m_executor->adopt(found.distance, found.index);
        m_refreshAt = 0;
    }

    [[nodiscard]] Profile bestSoFar() override { return answer(false); }
    [[nodiscard]] Profile finish() override { return answer(true); }

    [[nodiscard]] PathCounts paths() const override {
        PathCounts counts = m_paths;
        counts.scoutedPairs = static_cast<std::int64_t>(scoutedPairs());
        return counts;
    }

private:
    [[nodiscard]] int guessesPerWindow() const {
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

    void adoptCells(const MatrixSummary& summary) {
        if (summary.cells.empty()) {
            return;
        }
        if (summary.rows != m_shape.view.summaryRows || summary.columns != m_shape.view.summaryColumns ||
            std::ssize(summary.cells) != std::int64_t{summary.rows} * summary.columns) {
            throw std::invalid_argument("That summary belongs to another join.");
        }
        std::vector<double> distances;
        std::vector<std::int64_t> pairs;
        for (const MatrixSummary::Cell& cell : summary.cells) {
            const bool exists = cell.position >= 0 && cell.position < m_shape.rowCount && cell.index >= 0 &&
                                cell.index < m_shape.columnCount;
            distances.push_back(cell.distance);
            pairs.push_back(exists ? (cell.position << 32U) + cell.index : noNeighbour);
        }
        m_executor->adopt(distances, pairs);
    }

    [[nodiscard]] Profile answer(bool direct) {
        Profile profile = m_executor->answer(direct);
        arrange(profile, m_shape.view);
        if (!m_rowKinds.empty()) {
            addConstantPairs(profile, m_shape, m_rowKinds, m_columnKinds);
        }
        return profile;
    }

    [[nodiscard]] std::deque<Patch> bandsOf(const WorkUnit& unit) const {
        std::deque<Patch> bands;
        for (const Range& asked : unit.diagonals) {
            const Range allowed = asked.within(diagonals());
            for (std::int64_t d = allowed.begin; d < allowed.end; d += bandWidth()) {
                const Patch band =
                    Patch{unit.rows.within(rows()), allowed.within({d, d + bandWidth()})}.trimmed(m_shape.columnCount);
                if (!band.rows.empty()) {
                    bands.push_back(band);
                }
            }
        }
        return bands;
    }

    [[nodiscard]] double scoutedPairs() const { return m_scout ? m_scout->pairs() : 0; }

    void screen(const std::vector<Patch>& slice) {
        // Refreshing is a pass over the whole series, and gains little until the thresholds have had time to move.
        const double known = m_chooser.pairsDone() + scoutedPairs();
        if (known >= m_refreshAt) {
            m_executor->refreshLimits({});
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

    void scoutAhead(double exactCostPerPair) {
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
    std::int64_t walkLeftOut(const std::vector<Patch>& slice) {
        std::vector<Patch> alongRows;
        std::vector<Patch> alongColumns;
        for (const Patch& band : slice) {
            const Range columns{band.rows.begin + band.diagonals.begin, band.rows.end + band.diagonals.end - 1};
            const Range mirrored{1 - band.diagonals.end, 1 - band.diagonals.begin};
            forEachOverlap(m_coverage.leftOutRows, band.rows,
                           [&](Range run) { alongRows.push_back({run, band.diagonals}); });
            forEachOverlap(m_coverage.leftOutColumns, columns,
                           [&](Range run) { alongColumns.push_back({run, mirrored}); });
        }
        return m_walker.walk(alongRows, Orientation::Normal) + m_walker.walk(alongColumns, Orientation::Transposed);
    }

    std::int64_t redo(std::vector<Tile>& unfinished) {
        std::ranges::sort(unfinished, {},
                          [](const Tile& tile) { return std::pair(tile.diagonalBegin, tile.rowBegin); });
        std::vector<Patch> patches;
        for (const Tile& tile : unfinished) {
            const Range diagonalsLeft{tile.diagonalBegin, tile.diagonalEnd};
            const Range rowsLeft = rows().within({tile.rowBegin - m_stride + 1, tile.rowEnd + m_traits.screenStagger});
            if (!patches.empty() && patches.back().diagonals == diagonalsLeft &&
                rowsLeft.begin <= patches.back().rows.end) {
                patches.back().rows.end = std::max(patches.back().rows.end, rowsLeft.end);
            } else {
                patches.push_back({rowsLeft, diagonalsLeft});
            }
        }
        return m_walker.walk(patches, Orientation::Normal);
    }

    std::unique_ptr<Executor> m_executor;
    ExecutorTraits m_traits;
    std::stop_token m_stop;
    JoinShape m_shape;
    int m_window;
    int m_stride;
    Walker m_walker;
    PathChooser m_chooser;
    ScreenCoverage m_coverage;
    std::optional<Screener> m_screener;
    std::optional<Scout> m_scout;
    double m_refreshAt = 0;
    PathCounts m_paths;

    std::vector<WindowKind> m_rowKinds; ///< Kept only when there are constant windows.
    std::vector<WindowKind> m_columnKinds;
};

} // namespace

std::unique_ptr<Join> startJoin(const JoinProblem& problem, const Variant& variant, const JoinOptions& options,
                                std::unique_ptr<Executor> executor) {
    return std::make_unique<JoinDriver>(problem, variant, options, std::move(executor));
}

} // namespace refrain::kernels
