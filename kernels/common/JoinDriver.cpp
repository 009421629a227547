#include "kernels/common/JoinDriver.h"

#include "kernels/common/Interruption.h"
#include "kernels/common/Pace.h"
#include "kernels/common/PathChooser.h"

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

/// Calls `function` on the part of each run, of an ordered list, that lies in `range`.
template <typename Function>
void forEachOverlap(const std::vector<Range>& runs, Range range, const Function& function) {
    auto run = std::ranges::upper_bound(runs, range.begin, {}, &Range::end);
    for (; run != runs.end() && run->begin < range.end; ++run) {
        function(run->within(range));
    }
}

class JoinDriver final : public Join {
public:
    JoinDriver(const JoinProblem& problem, int stride, std::stop_token stop, std::unique_ptr<Executor> executor)
        : m_executor(std::move(executor)), m_traits(m_executor->traits()), m_stop(std::move(stop)),
          m_window(static_cast<int>(problem.window)), m_stride(stride), m_selfJoin(!problem.against),
          m_rowCount(std::ssize(problem.series) - m_window + 1),
          m_columnCount(std::ssize(problem.against.value_or(problem.series)) - m_window + 1),
          m_chooser(64.0 * static_cast<double>(m_rowCount) * (m_traits.hitCost + m_traits.directSumCost(m_window) / 4)),
          m_walkPace(static_cast<double>(m_traits.firstBatchPairs)),
          m_screenPace(static_cast<double>(m_traits.firstBatchPairs)) {
        const SeriesSurvey rowSurvey(problem.series, m_window, m_stop);
        const auto otherSurvey =
            m_selfJoin ? nullptr : std::make_unique<SeriesSurvey>(*problem.against, m_window, m_stop);
        const SeriesSurvey& columnSurvey = m_selfJoin ? rowSurvey : *otherSurvey;
        m_executor->prepareWindows(rowSurvey, columnSurvey, m_window);
        // With fewer samples than this a core says nothing about its windows.
        if (stride > 0 && m_window >= 2 * stride) {
            m_coverage = m_executor->prepareScreen(rowSurvey, columnSurvey);
            m_screens = shareOf(m_coverage.leftOutRows, m_rowCount, m_window) +
                            shareOf(m_coverage.leftOutColumns, m_columnCount, m_window) <
                        0.9;
        }
        m_executor->guess();
    }

    [[nodiscard]] Range rows() const override { return {0, m_rowCount}; }

    [[nodiscard]] Range diagonals() const override {
        return {m_selfJoin ? exclusionZone(m_window) + 1 : 1 - m_rowCount, m_columnCount};
    }

    [[nodiscard]] std::int64_t bandWidth() const override {
        return m_screens ? m_traits.screenWidth : m_traits.walkWidth;
    }

    [[nodiscard]] std::int64_t pairsIn(Range someRows, Range someDiagonals) const override {
        return Patch{someRows.within(rows()), someDiagonals.within(diagonals())}.pairs(m_columnCount);
    }

    void run(const WorkUnit& unit) override {
        std::deque<Patch> pending = bandsOf(unit);
        while (!pending.empty()) {
            throwIfStopped(m_stop);
            if (m_screens && m_chooser.prefersScreen()) {
                screen(takeSlice(pending, screenSlicePairs()));
            } else {
                const std::vector<Patch> slice = takeSlice(pending, m_walkPace.batch());
                const std::int64_t pairs = walk(slice, Orientation::Normal);
                m_paths.diagonalPairs += pairs;
                m_chooser.walked(static_cast<double>(pairs));
            }
        }
    }

    [[nodiscard]] Profile bestSoFar() override { return m_executor->answer(false); }
    [[nodiscard]] Profile finish() override { return m_executor->answer(true); }
    [[nodiscard]] PathCounts paths() const override { return m_paths; }

private:
    [[nodiscard]] std::deque<Patch> bandsOf(const WorkUnit& unit) const {
        std::deque<Patch> bands;
        for (const Range& asked : unit.diagonals) {
            const Range allowed = asked.within(diagonals());
            for (std::int64_t d = allowed.begin; d < allowed.end; d += bandWidth()) {
                const Patch band =
                    Patch{unit.rows.within(rows()), allowed.within({d, d + bandWidth()})}.trimmed(m_columnCount);
                if (!band.rows.empty()) {
                    bands.push_back(band);
                }
            }
        }
        return bands;
    }

    /// Takes about `pairs` from the front, cutting a band across if need be.
    static std::vector<Patch> takeSlice(std::deque<Patch>& pending, double pairs) {
        constexpr std::int64_t fewestRows = 4096;
        std::vector<Patch> slice;
        while (!pending.empty() && pairs > 0) {
            Patch& band = pending.front();
            const auto width = static_cast<double>(band.diagonals.size());
            const std::int64_t rowsWanted =
                std::max(fewestRows, static_cast<std::int64_t>(std::min(pairs / width, 4e9)));
            if (band.rows.size() > rowsWanted + rowsWanted / 4) {
                slice.push_back({{band.rows.begin, band.rows.begin + rowsWanted}, band.diagonals});
                band.rows.begin += rowsWanted;
                break;
            }
            pairs -= width * static_cast<double>(band.rows.size());
            slice.push_back(band);
            pending.pop_front();
        }
        return slice;
    }

    [[nodiscard]] double screenSlicePairs() const {
        double pairs = m_screenPace.batch();
        if (m_traits.queueRecords > 0) {
            pairs = std::min(pairs, 0.6 * static_cast<double>(m_traits.queueRecords) / m_recordsPerPair);
        }
        return m_chooser.isOnTrial() ? std::min(pairs, m_chooser.pairsDone() / 8) : pairs;
    }

    /// As tall as allowed, unless that would leave part of the device idle.
    [[nodiscard]] int tileHeight(const std::vector<Patch>& patches, int width, int tallest) const {
        std::int64_t rowsOfTiles = 0;
        for (const Patch& patch : patches) {
            rowsOfTiles += patch.rows.size() * ((patch.diagonals.size() + width - 1) / width);
        }
        const std::int64_t wanted = std::max<std::int64_t>(rowsOfTiles / m_traits.parallelTiles, m_window / 2);
        return static_cast<int>(std::min<std::int64_t>((wanted / tileRowMultiple + 1) * tileRowMultiple, tallest));
    }

    /// Returns the pairs in the patches.
    std::int64_t walk(const std::vector<Patch>& patches, Orientation orientation) {
        const std::int64_t columnCount = orientation == Orientation::Normal ? m_columnCount : m_rowCount;
        const int height = tileHeight(patches, m_traits.walkWidth, 8 * std::clamp(m_window, 256, 2048));
        std::int64_t pairs = 0;
        m_tiles.clear();
        for (const Patch& patch : patches) {
            appendWalkTiles(m_tiles, patch, columnCount, m_traits.walkWidth, height);
            pairs += patch.pairs(columnCount);
        }
        for (std::span<const Tile> rest = m_tiles; !rest.empty();) {
            throwIfStopped(m_stop);
            double cost = 0;
            std::size_t count = 0;
            for (;
                 count < rest.size() && (cost < 2 * m_walkPace.batch() || std::cmp_less(count, m_traits.parallelTiles));
                 ++count) {
                cost += static_cast<double>(m_traits.walkWidth) *
                        (rest[count].rowEnd - rest[count].rowBegin + m_window / 2.0);
            }
            m_walkPace.time(cost, [&] { m_executor->walk(rest.first(count), orientation); });
            rest = rest.subspan(count);
        }
        return pairs;
    }

    void screen(const std::vector<Patch>& slice) {
        // Refreshing is a pass over the whole series, and gains little until the thresholds have had time to move.
        if (m_chooser.pairsDone() >= m_refreshAt) {
            m_executor->refreshLimits();
            m_refreshAt = std::max(1.1 * m_chooser.pairsDone(), 64.0 * static_cast<double>(m_rowCount));
        }
        const int height = tileHeight(slice, m_traits.screenWidth, m_coverage.runLength);
        std::int64_t pairs = 0;
        double area = 0;
        m_tiles.clear();
        for (const Patch& band : slice) {
            appendScreenTiles(m_tiles, band, m_stride, m_traits.screenStagger, height);
            pairs += band.pairs(m_columnCount);
            area += static_cast<double>(band.rows.size() * band.diagonals.size());
        }
        const bool early = m_chooser.pairsDone() < 4096.0 * static_cast<double>(m_rowCount);
        ScreenOutcome outcome;
        m_screenPace.time(area, [&] { outcome = m_executor->screen(m_tiles, early ? 8 : 1); });
        const std::int64_t walked = std::min(pairs, walkLeftOut(slice) + redo(outcome.unfinished));

        const auto hits = static_cast<double>(outcome.hits);
        const bool overflowed = outcome.queueRecordsUsed > m_traits.queueRecords;
        m_recordsPerPair = static_cast<double>(outcome.queueRecordsUsed + 1) / area * (overflowed ? 3 : 1);
        m_chooser.screened(static_cast<double>(pairs),
                           m_traits.screenPairCost * static_cast<double>(pairs) + m_traits.hitCost * hits +
                               m_traits.directSumCost(m_window) * static_cast<double>(outcome.directSums) +
                               static_cast<double>(walked));
        m_paths.sievePairs += pairs - walked;
        m_paths.diagonalPairs += walked;
        m_paths.screenHits += outcome.hits;
        m_paths.directSums += outcome.directSums;
        m_paths.redoneTiles += std::ssize(outcome.unfinished);
        m_paths.worstBoundUse = std::max(m_paths.worstBoundUse, outcome.worstBoundUse);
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
        return walk(alongRows, Orientation::Normal) + walk(alongColumns, Orientation::Transposed);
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
        return walk(patches, Orientation::Normal);
    }

    std::unique_ptr<Executor> m_executor;
    ExecutorTraits m_traits;
    std::stop_token m_stop;
    int m_window;
    int m_stride;
    bool m_selfJoin;
    std::int64_t m_rowCount;
    std::int64_t m_columnCount;
    PathChooser m_chooser;
    Pace m_walkPace;
    Pace m_screenPace;
    bool m_screens = false;
    ScreenCoverage m_coverage;
    double m_recordsPerPair = 1.0 / 256;
    double m_refreshAt = 0;
    PathCounts m_paths;
    std::vector<Tile> m_tiles;
};

} // namespace

std::unique_ptr<Join> startJoin(const JoinProblem& problem, int stride, const std::stop_token& stop,
                                std::unique_ptr<Executor> executor) {
    return std::make_unique<JoinDriver>(problem, stride, stop, std::move(executor));
}

} // namespace refrain::kernels
