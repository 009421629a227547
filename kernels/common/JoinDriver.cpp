#include "kernels/common/JoinDriver.h"

#include "kernels/common/ConstantWindows.h"
#include "kernels/common/PairRunner.h"
#include "kernels/index/IndexChooser.h"
#include "kernels/index/Indexer.h"

#include <chrono>
#include <utility>

namespace refrain::kernels {
namespace {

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
          m_shape(problem), m_rowSurvey(problem.series, m_shape.view.window, problem.spec.metric, options),
          m_isExcerpt(problem.excerpt), m_chooser(m_traits, m_shape, variant.stride),
          m_rival(variant.family == Family::Index ? Rival{&m_variant, options.blockSize} : options.rival) {
        if (problem.against) {
            m_otherSurvey.emplace(*problem.against, m_shape.view.window, problem.spec.metric, options, &m_rowSurvey);
        }
        m_executor->prepareWindows(m_shape, m_rowSurvey, columnSurvey());
        if (variant.family == Family::Index || (m_rival.variant != nullptr && m_chooser.mightGain())) {
            m_axes = index::chooseAxes(columnSurvey(), m_shape.view.window, problem.spec.metric);
        }
        if (variant.family == Family::Index) {
            const double cost = openIndex();
            m_forecast = {0, cost / m_traits.walkedPairsPerSecond};
        } else if (m_axes && m_chooser.triesAtOnce(*m_axes, options.wantsDraft)) {
            const double cost = openIndex();
            const auto pairs = static_cast<double>(m_shape.extent().pairs());
            choose(cost,
                   cost < m_chooser.leastRunCost() ? m_chooser.leastRunCost() : pairs * runner().sampledPairCost());
        }
        if (!m_forecast) {
            runner();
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
        runner().run(unit);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        m_chooser.ran(static_cast<double>(m_runner->paths().totalPairs()), taken.count());
        // A tile is not handed over halfway.
        if (m_axes && !m_isExcerpt && m_chooser.triesNow(*m_axes)) {
            choose(openIndex(), m_chooser.runCost());
        }
    }

    [[nodiscard]] std::optional<IndexForecast> forecast() const override { return m_forecast; }

    [[nodiscard]] bool settle(Range someRows, const std::function<void(double)>& onShare) override {
        if (m_forecast && m_variant.exact) {
            const bool isDone = m_indexer->settle(someRows.within(rows()), m_chooser.searchBudget(), onShare);
            m_indexPaths.directSums = m_indexer->directSums();
            if (!isDone) {
                dropIndex();
            }
        }
        m_indexPaths.indexPairs += m_forecast ? m_shape.extent().shareOf(someRows) : 0;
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
        PathCounts counts = m_indexPaths;
        return m_runner ? counts += m_runner->paths() : counts;
    }

private:
    [[nodiscard]] const SeriesSurvey& columnSurvey() const { return m_otherSurvey ? *m_otherSurvey : m_rowSurvey; }

    PairRunner& runner() {
        return m_runner ? *m_runner
                        : m_runner.emplace(*m_executor, m_shape, m_variant, m_rowSurvey, columnSurvey(),
                                           m_indexer.has_value(), m_stop);
    }

    /// Drafts the profile, and returns the cost of making it exact.
    double openIndex() {
        const index::Axes axes = *std::exchange(m_axes, std::nullopt);
        m_indexer.emplace(m_executor->openIndex(*m_rival.variant, m_rival.blockSize), axes,
                          m_variant.exact ? index::Effort::FirstGuess : index::Effort::Answer, m_traits.pace(2),
                          m_stop);
        if (!m_variant.exact) {
            m_executor->guess(m_shape.view.neighbours); // For rows whose surroundings in the tree are all excluded.
        }
        return m_variant.exact ? m_indexer->searchCost(m_chooser.mostRunCost()) : 0;
    }

    void choose(double indexCost, double runCost) {
        if (indexCost < runCost) {
            m_forecast = {indexCost / runCost, indexCost / m_traits.walkedPairsPerSecond};
        } else {
            dropIndex();
        }
    }

    /// The neighbours that it found stay, and tighten the thresholds.
    void dropIndex() {
        runner().refreshSoon();
        m_forecast.reset();
        m_indexer.reset();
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
            addConstantPairs(profile, m_shape, m_rowSurvey.kinds(), columnSurvey().kinds());
        }
        return profile;
    }

    std::unique_ptr<Executor> m_executor;
    const ExecutorTraits& m_traits;
    Variant m_variant;
    std::stop_token m_stop;
    JoinShape m_shape;
    SeriesSurvey m_rowSurvey; ///< Its values, which are borrowed, are not read once the join is open.
    std::optional<SeriesSurvey> m_otherSurvey;
    bool m_isExcerpt;
    std::optional<PairRunner> m_runner;

    index::IndexChooser m_chooser;
    Rival m_rival;
    std::optional<index::Axes> m_axes; ///< While an index may still be tried.
    std::optional<index::Indexer> m_indexer;
    std::optional<IndexForecast> m_forecast;
    PathCounts m_indexPaths;
};

} // namespace

std::unique_ptr<Join> startJoin(const JoinProblem& problem, const Variant& variant, const JoinOptions& options,
                                std::unique_ptr<Executor> executor) {
    return std::make_unique<JoinDriver>(problem, variant, options, std::move(executor));
}

} // namespace refrain::kernels
