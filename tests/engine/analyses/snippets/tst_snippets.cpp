#include "engine/core/Errors.h"
#include "tests/engine/analyses/Waves.h"
#include "tests/support/BruteForce.h"
#include "tests/support/Planted.h"

#include <QTest>

#include <algorithm>
#include <numeric>

namespace refrain::test {

class TestSnippets : public QObject {
    Q_OBJECT

private slots:
    void snippetsStopWhileTheyAreChosen() {
        const std::vector<double> values = SeriesMaker(1).make(Shape::Walk, 3000);
        std::stop_source stop;
        const auto onProgress = [&](const Progress& progress) {
            if (progress.fraction > 0.81) {
                stop.request_stop();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Stopped,
                                 runAnalysis({"snippets"}, {seriesOf(values), with({{"window", 20}, {"count", 100}})},
                                             {.onProgress = onProgress, .stop = stop.get_token()}));
    }

    void aStuckSensorIsNotTypical() {
        std::vector<double> values =
            planted::withNoise(5000, 14, 0.02, [](double row) { return planted::sine(row, 50); });
        std::fill_n(values.begin() + 2000, 200, 0.5);
        for (const Finding& snippet : run("snippets", values, with({{"window", 50}, {"count", 2}})).findings) {
            QVERIFY(snippet.position < 2000 || snippet.position >= 2200);
        }
    }

    void aLongSeriesIsJudgedOnPiecesFromAllOver() {
        const std::vector<double> values = planted::withNoise(
            80'000, 3, 0.02, [](double row) { return row < 72'000 ? planted::sine(row, 41) : planted::sine(row, 7); });
        const Result found = run("snippets", values, with({{"window", 10}, {"count", 12}}));
        double late = 0;
        for (const Finding& snippet : found.findings) {
            late += snippet.position >= 72'000 ? snippet.value : 0;
        }
        QVERIFY2(late > 0.05 && late < 0.12, qPrintable(QString::number(late)));
        QCOMPARE(found.notices.size(), 1U);
    }

    void snippetsMatchBruteForce() {
        const std::vector<double> values = waves({1, 5}, 400);
        const Result found = run("snippets", values, with({{"window", 30}, {"count", 3}}));
        QCOMPARE(found.findings.size(), 3U);
        const BruteForce truth(values, values, 30);
        std::vector<double> nearest(values.size() - 29, infinity);
        const auto with = [&](std::int64_t candidate) {
            std::vector<double> lowered = nearest;
            for (std::int64_t i = 0; i < std::ssize(lowered); ++i) {
                lowered[i] = std::min(lowered[i], truth.distance(i, candidate));
            }
            return lowered;
        };
        const auto areaOf = [](const std::vector<double>& curve) {
            return std::accumulate(curve.begin(), curve.end(), 0.0);
        };
        double shares = 0;
        for (const Finding& snippet : found.findings) {
            for (std::int64_t candidate = 0; candidate < std::ssize(nearest); candidate += 30) {
                QVERIFY(areaOf(with(snippet.position)) <= areaOf(with(candidate)) + 1e-3);
            }
            nearest = with(snippet.position);
            shares += snippet.value;
        }
        QCOMPARE(shares, 1.0);
    }
};

const bool snippetsAdded = addSuite<TestSnippets>();

} // namespace refrain::test

#include "tst_snippets.moc"
