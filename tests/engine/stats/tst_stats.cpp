// Each shared routine against its definition.
#include "engine/stats/LineFit.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"
#include "engine/stats/Runs.h"
#include "tests/support/AwkwardSeries.h"

#include <QTest>

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace refrain;

class TestStats : public QObject {
    Q_OBJECT

    /// Whole numbers below `levels`, so that many are equal, with about one in five missing.
    static std::vector<double> drawn(std::int64_t count, std::int64_t levels) {
        test::SeriesMaker maker(count);
        std::vector<double> values(count);
        for (double& value : values) {
            value = maker.between(0, 4) == 0 ? absent : static_cast<double>(maker.between(0, levels - 1));
        }
        return values;
    }

    static std::vector<double> presentIn(std::span<const double> values, kernels::Range rows) {
        rows = rows.within({0, std::ssize(values)});
        std::vector<double> present(values.begin() + rows.begin, values.begin() + rows.end);
        std::erase_if(present, [](double value) { return std::isnan(value); });
        return present;
    }

    static double meanOf(const std::vector<double>& values) {
        return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    }

private slots:
    void quantilesAreThoseOfSorting() {
        for (std::int64_t count = 8; count < 100; ++count) {
            const std::vector<double> values = drawn(count, count % 2 == 0 ? 5 : 1000);
            std::vector<double> sorted = presentIn(values, {0, count});
            std::ranges::sort(sorted);
            const std::size_t last = sorted.size() - 1;
            for (std::size_t rank = 0; rank <= last; ++rank) {
                std::vector<double> present = presentIn(values, {0, count});
                QCOMPARE(nthSmallest(present, rank), sorted[rank]);
                QCOMPARE(quantileOf(values, static_cast<double>(rank) / static_cast<double>(last)), sorted[rank]);
            }
            QCOMPARE(medianOf(values), sorted[sorted.size() / 2]);
            QCOMPARE(sampledMedian(values), sorted[sorted.size() / 2]);
            QCOMPARE(interpolatedMedian(values), (sorted[last / 2] + sorted[sorted.size() / 2]) / 2);
        }
        QVERIFY(std::isnan(medianOf({})) && std::isnan(interpolatedMedian({absent})) && std::isnan(sampledMedian({})));
    }

    void aSampleDoesNotFallIntoStepWithAPeriod() {
        std::vector<double> values(4001 * 101);
        std::ranges::generate(values, [row = 0]() mutable { return row++ % 101; });
        QVERIFY(std::abs(sampledMedian(values) - 50) < 15);
    }

    void aLineSolvesTheNormalEquations() {
        std::vector<double> values = drawn(500, 100);
        std::vector<double> times(values.size());
        for (std::size_t row = 0; row < values.size(); ++row) {
            values[row] += 1e6 + 0.25 * static_cast<double>(row);
            times[row] = std::isnan(values[row]) ? absent : static_cast<double>(row);
        }
        const LineFit line(values, {20, 480});
        const std::vector<double> x = presentIn(times, {20, 480});
        const std::vector<double> y = presentIn(values, {20, 480});
        double sum = 0;
        double withTime = 0;
        double squares = 0;
        for (std::size_t at = 0; at < x.size(); ++at) {
            const double residual = y[at] - line.at(x[at]);
            sum += residual;
            withTime += residual * x[at];
            squares += residual * residual;
        }
        QVERIFY(std::abs(sum) < 1e-5 && std::abs(withTime) < 1e-3);
        QVERIFY(std::abs(line.residualSquares() / squares - 1) < 1e-9);
        QCOMPARE(line.mean(), meanOf(y));
        QCOMPARE(LineFit(y, {0, 1}).at(7), y[0]);
    }

    void runsAreThoseOfTheDefinition() {
        std::vector<double> values = drawn(2000, 2);
        std::fill_n(&values[100], 4, absent);
        values[99] = values[104] = 1;
        std::vector<std::int64_t> starts;
        for (std::int64_t row = 0; row < std::ssize(values); ++row) {
            const std::vector<double> before = presentIn(values, {0, row});
            if (!std::isnan(values[row]) && (before.empty() || before.back() != values[row])) {
                starts.push_back(row);
            }
        }
        std::vector<std::int64_t> found;
        std::int64_t counted = 0;
        forEachRun(values, [&](const Run& run) {
            found.push_back(run.rows.begin);
            counted += run.count;
            QCOMPARE(presentIn(values, run.rows), std::vector(run.count, run.value));
            QCOMPARE(values[run.rows.end - 1], run.value);
        });
        QCOMPARE(found, starts);
        QCOMPARE(counted, std::ssize(presentIn(values, {0, 2000})));
    }

    void aRunIsStuckFromEightTimesTheUsual() {
        for (const int held : {1, 2, 5}) {
            std::vector<double> values(5000);
            std::ranges::generate(values, [held, row = 0]() mutable { return 1 + row++ / held; });
            std::fill_n(&values[1000], 8 * held - 1, -1);
            std::fill_n(&values[2000], 8 * held + 1, -1);
            values[2003] = absent;
            const std::vector<Run> stuck = stuckRuns(values);
            QCOMPARE(stuck.size(), 1U);
            QCOMPARE(stuck[0].rows, (kernels::Range{2000, 2001 + 8 * held}));
        }
        QVERIFY(stuckRuns({}).empty());
    }

    void peaksAreThoseOfBruteForce() {
        const std::vector<double> values = drawn(700, 12);
        for (const std::int64_t window : {1, 7, 50, 900}) {
            std::vector<std::int64_t> expected;
            for (std::int64_t i = 0; i < std::ssize(values); ++i) {
                bool highest = !std::isnan(values[i]);
                for (std::int64_t j = 0; j < std::ssize(values); ++j) {
                    const bool beats = j < i ? values[j] >= values[i] : values[j] > values[i];
                    highest = highest && !(beats && std::abs(i - j) <= window);
                }
                if (highest) {
                    expected.push_back(i);
                }
            }
            std::ranges::stable_sort(expected, std::greater(), [&](std::int64_t i) { return values[i]; });
            QVERIFY(std::ranges::equal(findPeaks(values, window), expected, {}, &Peak::position));
        }
    }

    void movingMeansAreThoseOfEachWindow() {
        const std::vector<double> values = drawn(300, 100);
        const std::vector<double> smooth = smoothed(values, 7);
        const std::vector<double> bins = binMeans(values, 7);
        const RunningMean running(values);
        for (std::int64_t row = 3; row + 4 <= std::ssize(values); ++row) {
            const std::vector<double> present = presentIn(values, {row - 3, row + 4});
            const double mean = present.size() >= 4 ? meanOf(present) : absent;
            QCOMPARE(smooth[row], std::isnan(values[row]) ? absent : meanOf(present));
            QCOMPARE(running.over({row - 3, row + 4}), mean);
            if (row % 7 == 3) {
                QCOMPARE(bins[row / 7], mean);
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestStats)

#include "tst_stats.moc"
