// The search for the top discords, against brute force.
#include "engine/core/Errors.h"
#include "engine/profile/ProfileCache.h"
#include "engine/profile/search/TopDiscords.h"
#include "kernels/discords/DiscordSearch.h"
#include "kernels/discords/PrepareJoin.h"
#include "kernels/discords/SegmentScreen.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/BruteForce.h"
#include "tests/support/DistanceMatrix.h"
#include "tests/support/Suites.h"

#include <QTest>

#include <fmt/format.h>

#include <cmath>

namespace refrain::test {

class TestDiscordSearch : public QObject {
    Q_OBJECT

    /// A self-join or, for two seeds in three, a short series against one of several blocks.
    struct Case {
        explicit Case(int seed)
            : maker(seed), window(maker.between(3, seed % 8 < 2 ? 200 : 50)),
              series(maker.anything(window + maker.between(0, seed % 3 == 0 ? 1200 : 150), window)),
              problem{series, std::nullopt, window} {
            if (seed % 3 != 0) {
                other = maker.anything(window + maker.between(0, 3200), window);
                if (seed % 3 == 1) { // Two unrelated series seldom have near pairs.
                    other.insert(other.end(), series.begin() + std::ssize(series) / 2, series.end());
                }
                problem.against = other;
            }
            problem.spec.metric = seed % 2 == 0 ? Metric::Normalised : Metric::Plain;
            problem.spec.kind = seed % 5 == 0 ? ProfileKind::Left : ProfileKind::Nearest;
            problem.spec.kind = seed % 7 == 0 ? ProfileKind::Right : problem.spec.kind;
        }

        [[nodiscard]] std::int64_t rows() const { return std::ssize(series) - window + 1; }
        [[nodiscard]] std::int64_t columns() const { return std::ssize(other.empty() ? series : other) - window + 1; }
        [[nodiscard]] DistanceMatrix truth() const { return {series, problem.against, window, problem.spec.metric}; }

        [[nodiscard]] bool allows(std::int64_t i, std::int64_t j) const {
            return problem.spec.kind == ProfileKind::Nearest ||
                   (problem.spec.kind == ProfileKind::Left ? j < i : j > i);
        }

        [[nodiscard]] bool agree(double found, double expected) const {
            return std::abs(found - expected) <=
                   (problem.spec.metric == Metric::Plain ? 1e-6 * expected + 1e-313 : exactTolerance);
        }

        SeriesMaker maker;
        std::int64_t window;
        std::vector<double> series;
        std::vector<double> other;
        kernels::JoinProblem problem;
    };

    static std::string faultInSearch(int seed) {
        Case given(seed);
        const DistanceMatrix truth = given.truth();
        const std::int64_t masked = given.maker.between(0, given.rows());
        const std::vector<bool> candidates =
            allowedWindows(given.series, given.window, {{{masked, masked + seed % 9}}}, seed % 11 < 5);
        std::vector<double> scores(given.rows(), -1);
        for (std::int64_t i = 0; i < given.rows(); ++i) {
            double nearest = infinity;
            for (std::int64_t j = 0; j < given.columns(); ++j) {
                nearest = given.allows(i, j) ? std::fmin(nearest, truth.at(i, j)) : nearest;
            }
            scores[i] = candidates[i] && std::isfinite(nearest) ? nearest : -1;
        }
        const int top = 1 + seed % 13;
        const auto found = kernels::discords::searchDiscords(given.problem, candidates, {top, infinity, 1 + seed % 4});
        for (const auto& [position, neighbour, distance] : found.value()) {
            if (scores[position] < 0 || !given.agree(distance, scores[position]) ||
                !given.agree(distance, std::ranges::max(scores)) || !given.allows(position, neighbour) ||
                !given.agree(distance, truth.at(position, neighbour))) {
                return fmt::format("seed {}: {} at {}, where {} is the largest", seed, distance, position,
                                   std::ranges::max(scores));
            }
            std::fill(scores.begin() + std::max<std::int64_t>(0, position - given.window),
                      scores.begin() + std::min(given.rows(), position + given.window + 1), -1);
        }
        const bool isWhole = std::ssize(*found) == top || std::ranges::max(scores) < 0;
        return isWhole ? "" : fmt::format("seed {}: only {} were found", seed, found->size());
    }

    static std::string faultInScreen(int seed) {
        using kernels::discords::groupSize;
        using kernels::discords::SegmentScreen;
        const Case given(seed);
        const DistanceMatrix truth = given.truth();
        kernels::cpu::CpuPlatform platform(kernels::cpu::runnableKernels().front(), 1, {});
        const SegmentScreen screen(platform, kernels::discords::prepareJoin(platform, given.problem, {}));
        std::vector<float> gaps((given.columns() + groupSize - 1) / groupSize * groupSize);
        for (kernels::Position i = 0; i < given.rows(); ++i) {
            for (std::size_t grain = 0; grain < screen.grains(); ++grain) {
                screen.bound(screen.patternOf(i, grain), 0, gaps);
                for (std::int64_t j = 0; j < given.columns(); ++j) {
                    if (const double distance = truth.at(i, j); distance >= 0 && !(gaps[j] <= screen.gapAt(distance))) {
                        return fmt::format("seed {}: ({}, {}) is at {}, below its bound", seed, i, j, distance);
                    }
                }
            }
        }
        return {};
    }

    static int seeds(int usual) { return std::max(usual, qEnvironmentVariableIntValue("REFRAIN_TEST_SEEDS")); }

    static std::vector<double> longSeries(Shape shape) { return SeriesMaker(3).make(shape, 160'000); }

    /// The cost of a search depends on its threads.
    static Task onTwoCores() { return {.device = DeviceChoice::Cpu, .threads = 2}; }

    static DiscordJoin plainJoinOf(const std::vector<double>& values) {
        return {values, std::nullopt, 64, {.metric = Metric::Plain}};
    }

private slots:
    void matchesBruteForce() {
        for (int seed = 0; seed < seeds(100); ++seed) {
            QCOMPARE(QString::fromStdString(faultInSearch(seed)), "");
        }
    }

    void theScreenNeverOverstatesADistance() {
        for (int seed = 0; seed < seeds(40); ++seed) {
            QCOMPARE(QString::fromStdString(faultInScreen(seed)), "");
        }
    }

    void aLongSeriesGetsTheProfilesDiscordsWithoutAProfile() {
        const std::vector<double> values = longSeries(Shape::Walk);
        DiscordJoin join = plainJoinOf(values);
        join.spec.kind = ProfileKind::Left;
        const FindingOptions picking{.top = 4, .mask = {{{20'000, 30'000}}}};
        Task task = onTwoCores();
        task.profiles = std::make_shared<ProfileCache>();
        const std::vector<Discord> found = topDiscords(join, picking, task);
        QVERIFY(!task.profiles->find(profileKeyOf(values, std::nullopt, join.window, join.spec)));

        const auto expected = pickDiscords(values, *profileOf(values, std::nullopt, 64, join.spec, task), picking);
        QCOMPARE(found.size(), 4U);
        for (std::size_t rank = 0; rank < found.size(); ++rank) {
            QCOMPARE(found[rank].position, expected[rank].position);
            QCOMPARE(found[rank].neighbour, expected[rank].neighbour);
            QCOMPARE(found[rank].distance, expected[rank].distance);
        }
    }

    void handsOverWhenItCostsTooMuchTimeOrMemory() {
        const std::vector<double> noise = longSeries(Shape::Noise);
        Task task = onTwoCores();
        task.profiles = std::make_shared<ProfileCache>();
        const DiscordJoin join = plainJoinOf(noise);
        QCOMPARE(topDiscords(join, {.top = 200}, task).size(), 200U);
        QVERIFY(task.profiles->find(profileKeyOf(noise, std::nullopt, join.window, join.spec)));

        const std::vector<double> walk = longSeries(Shape::Walk);
        QVERIFY(searchTopDiscords(plainJoinOf(walk), {}, task));
        task.job.memoryLimit = 1 << 20;
        QVERIFY(!searchTopDiscords(plainJoinOf(walk), {}, task));
    }

    void quickOnesAreExactOrMarked() {
        const Task task = onTwoCores();
        for (const Shape shape : {Shape::Walk, Shape::Noise}) {
            const std::vector<double> values = SeriesMaker(1).make(shape, 150'000);
            const DiscordJoin join{values, std::nullopt, 64};
            const MotifsAndDiscords quick = quickDiscords(join, {}, task);
            QCOMPARE(quick.approximate, shape == Shape::Noise);
            QCOMPARE(quick.discords.size(), 3U);
            QVERIFY(quick.approximate || std::ranges::equal(quick.discords, topDiscords(join, {}, task), {},
                                                            &Discord::position, &Discord::position));
        }
    }

    void stopsWhenAsked() {
        const std::vector<double> noise = longSeries(Shape::Noise);
        std::stop_source source;
        Task task = onTwoCores();
        task.stop = source.get_token();
        task.onProgress = [&](const Progress&) { source.request_stop(); };
        QVERIFY_THROWS_EXCEPTION(Stopped, searchTopDiscords(plainJoinOf(noise), {}, task));
    }
};

const bool discordSearchAdded = addSuite<TestDiscordSearch>();

} // namespace refrain::test

#include "tst_discord_search.moc"
