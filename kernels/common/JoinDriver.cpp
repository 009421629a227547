#include "kernels/common/JoinDriver.h"

#include "kernels/common/ConstantWindows.h"
#include "kernels/common/PairRunner.h"
#include "kernels/index/IndexChooser.h"
#include "kernels/index/Indexer.h"

#include <chrono>
#include <limits>
#include <utility>

namespace refrain::kernels {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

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
        : m_executor(std::move(executor)), m_traits(m_executor->traits()), m_variant(variant), m_stop(options.stop),
          m_threads(options.threads), m_shape(problem),
          m_rowSurvey(problem.series, m_shape.view.window, problem.spec.metric, options), m_isExcerpt(problem.excerpt),
          m_chooser(m_traits, m_shape, variant.stride),
          m_rival(variant.family == Family::Index ? Rival{&m_variant, options.blockSize} : options.rival) {
        if (problem.against) {
            m_otherSurvey.emplace(*problem.against, m_shape.view.window, problem.spec.metric, options, &m_rowSurvey);
        }
        m_executor->prepareWindows(m_shape, m_rowSurvey, columnSurvey());
        if (variant.family == Family::Index || (m_rival.variant != nullptr && m_chooser.mightGain())) {
            m_axes = index::chooseAxes(columnSurvey(), m_shape.view.window, problem.spec.metric);
            if (const Variant* scan = variant.scans() ? &m_variant : m_rival.scan; scan != nullptr) {
                m_scanner = m_executor->openScan(*scan, m_rowSurvey, columnSurvey());
            }
        }
        if (variant.family == Family::Index) {
            m_runCost = never;
            tryIndex(!variant.scans());
        } else if (m_axes && m_chooser.triesAtOnce(*m_axes, options.wantsDraft)) {
            tryIndex(true);
        } else if (m_scanner && m_chooser.triesScan(m_scanner->leastCost(), leastRunCost(runner()), isSpiky())) {
            tryIndex(m_chooser.searchesBesideScan());
        }
        if (!m_forecast) {
            m_scanner.reset(); // The pace of the first rounds is too rough a guide to it.
            begunRunner();
        }
    }

    [[nodiscard]] Range rows() const override { return {0, m_shape.rowCount}; }
    [[nodiscard]] Range diagonals() const override { return m_shape.diagonals; }

    [[nodiscard]] std::int64_t bandWidth() const override {
        return m_runner ? m_runner->bandWidth() : (m_variant.stride > 0 ? m_traits.screenWidth : m_traits.walkWidth);
    }

    [[nodiscard]] std::int64_t pairsIn(Range someRows, Range someDiagonals) const override {
        return m_shape.extent().pairsIn({someRows, someDiagonals});
    }

    void run(const WorkUnit& unit) override {
        const auto start = std::chrono::steady_clock::now();
        begunRunner().run(unit);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        m_chooser.ran(static_cast<double>(m_runner->paths().totalPairs()), taken.count());
        // A tile is not handed over halfway.
        if (m_axes && !m_isExcerpt && m_chooser.triesNow(*m_axes)) {
            m_runCost = m_chooser.runCost();
            tryIndex(true);
        }
    }

    [[nodiscard]] std::optional<IndexForecast> forecast() const override { return m_forecast; }

    [[nodiscard]] bool settle(Range someRows, const std::function<void(double)>& onShare) override {
        if (m_forecast && m_variant.exact) {
            const auto settleBy = [&](auto& method) {
                const bool isDone = method.settle(someRows.within(rows()), m_chooser.searchBudget(), onShare);
                m_searchPaths = method.paths();
                return isDone;
            };
            const bool isDone = m_indexer ? settleBy(*m_indexer) : settleBy(*m_scanner);
            if (!isDone) {
                dropIndex();
            }
        }
        m_settledPairs += m_forecast ? m_shape.extent().shareOf(someRows) : 0;
        return m_forecast.has_value();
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
        if (m_runner) {
            m_runner->refreshSoon();
        }
    }

    [[nodiscard]] Profile bestSoFar() override { return answer(false); }
    [[nodiscard]] Profile finish() override { return answer(true); }

    [[nodiscard]] PathCounts paths() const override {
        PathCounts counts = m_searchPaths;
        counts.indexPairs = m_settledPairs;
        return m_runner ? counts += m_runner->paths() : counts;
    }

private:
    [[nodiscard]] const SeriesSurvey& columnSurvey() const { return m_otherSurvey ? *m_otherSurvey : m_rowSurvey; }

    PairRunner& runner() {
        return m_runner ? *m_runner
                        : m_runner.emplace(*m_executor, m_shape, m_variant, m_rowSurvey, columnSurvey(), m_stop);
    }

    PairRunner& begunRunner() {
        runner().begin(m_isDrafted);
        return *m_runner;
    }

    bool isSpiky() { return m_rowSurvey.hasJumps() || columnSurvey().hasJumps() || runner().leavesOut(); }

    [[nodiscard]] double pairs() const { return static_cast<double>(m_shape.extent().pairs()); }

    [[nodiscard]] double leastRunCost(const PairRunner& opened) const {
        return std::max(m_chooser.leastRunCost(), pairs() * opened.leastPairCost());
    }

    /// Of running the pairs. Where even its least is above `bid`, that is given, and no sample taken.
    double runCostBeside(double bid) {
        if (!m_runCost) {
            if (const double least = m_runner ? leastRunCost(*m_runner) : m_chooser.leastRunCost(); bid < least) {
                return least;
            }
            m_runCost = pairs() * begunRunner().sampledPairCost();
        }
        return *m_runCost;
    }

    /// Drafts the profile, and leaves the rest to the cheapest of the search, the scan and the pairs. Samples take time
    /// too, so each goes only as far as the choice needs.
    void tryIndex(bool searches) {
        const index::Axes axes = *std::exchange(m_axes, std::nullopt);
        m_indexer.emplace(m_executor->openIndex(*m_rival.variant, m_rival.blockSize), axes,
                          m_variant.exact ? index::Effort::FirstGuess : index::Effort::Answer, m_traits.pace(2),
                          m_stop);
        m_isDrafted = true;
        if (!m_variant.exact) {
            m_executor->guess(m_shape.view.neighbours); // For rows whose surroundings in the tree are all excluded.
            takeIfCheaper(0, false);
            return;
        }
        const auto searchCostUpTo = [&](double limit) {
            return searches ? m_indexer->searchCost(std::min(limit, m_chooser.mostRunCost())) : never;
        };
        const double leastScan = m_scanner ? m_scanner->leastCost() : never;
        const double usualScan = index::usualScanFactor * leastScan;
        const bool mightScan =
            m_scanner && searchCostUpTo(usualScan) > usualScan && leastScan < runCostBeside(leastScan);
        const double hits = mightScan ? m_scanner->sampledHitCost() : never;
        // The samples of the search and of the scan both go by the draft's thresholds.
        const double search = searchCostUpTo(std::min(leastScan + hits, m_runCost.value_or(never)));
        if (search < leastScan + hits && takeIfCheaper(search, false)) {
            m_scanner.reset();
        } else if (mightScan && takeIfCheaper(leastScan + index::lastingHitShare * hits, true)) {
            m_indexer.reset();
        } else {
            dropIndex();
        }
    }

    bool takeIfCheaper(double cost, bool scans) {
        if (const double runCost = runCostBeside(cost); cost < runCost) {
            m_forecast = {cost / runCost, cost / m_traits.walkedPairsPerSecond, scans};
        }
        return m_forecast.has_value();
    }

    /// The neighbours that it found stay, and tighten the thresholds.
    void dropIndex() {
        m_forecast.reset();
        m_indexer.reset();
        m_scanner.reset();
        begunRunner().refreshSoon();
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
        if (!m_isExcerpt && (m_rowSurvey.hasConstantWindows() || columnSurvey().hasConstantWindows())) {
            addConstantPairs(profile, m_shape, m_rowSurvey.kinds(), columnSurvey().kinds(), m_threads);
        }
        return profile;
    }

    std::unique_ptr<Executor> m_executor;
    const ExecutorTraits& m_traits;
    Variant m_variant;
    std::stop_token m_stop;
    int m_threads;
    JoinShape m_shape;
    SeriesSurvey m_rowSurvey; ///< Its values, which are borrowed, are not read once the join is open.
    std::optional<SeriesSurvey> m_otherSurvey;
    bool m_isExcerpt;
    std::optional<PairRunner> m_runner;

    index::IndexChooser m_chooser;
    Rival m_rival;
    std::optional<index::Axes> m_axes; ///< While an index may still be tried.
    std::optional<index::Indexer> m_indexer;
    std::unique_ptr<index::Scanner> m_scanner;
    std::optional<double> m_runCost; ///< Of all the pairs, once it is known.
    std::optional<IndexForecast> m_forecast;
    PathCounts m_searchPaths;
    std::int64_t m_settledPairs = 0;
    bool m_isDrafted = false;
};

} // namespace

std::unique_ptr<Join> startJoin(const JoinProblem& problem, const Variant& variant, const JoinOptions& options,
                                std::unique_ptr<Executor> executor) {
    return std::make_unique<JoinDriver>(problem, variant, options, std::move(executor));
}

} // namespace refrain::kernels
