// Kinds, look-alikes and normal matches, on anomalies that are given rather than searched for.
#include "engine/analyses/anomalies/Kinds.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/series/samples/SampleSignals.h"
#include "tests/support/Planted.h"
#include "tests/support/Suites.h"

#include <QTest>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace refrain::test::planted {

class TestAnomalyKinds : public QObject {
    Q_OBJECT

    using Groups = std::vector<std::vector<std::size_t>>;

    static std::vector<double> cycles(std::int64_t rows, std::uint64_t seed = 1) {
        return withNoise(rows, seed, 0.02, [](double row) { return sine(row, 100); });
    }

    static Finding anomaly(std::int64_t position, std::int64_t length, const std::string& what = "unusual shape",
                           bool confident = true) {
        return {.position = position, .length = length, .cells = {{"what", what}, {"confident", confident}}};
    }

    static std::vector<analyses::Kind> kindsAmong(const std::vector<double>& values,
                                                  const std::vector<Finding>& found) {
        const Series series = seriesOf(values);
        const analyses::NormalMatcher matcher(series, found, {});
        std::vector<analyses::Looks> looks(found.size());
        std::ranges::transform(found, looks.begin(), [&](const Finding& each) {
            return analyses::looksOf(each, series, matcher.matchOf(each, onCpu));
        });
        return analyses::kindsOf(looks);
    }

    static Groups groupsAmong(const std::vector<double>& values, const std::vector<Finding>& found) {
        const std::vector<analyses::Kind> kinds = kindsAmong(values, found);
        Groups groups(kinds.size());
        std::ranges::transform(kinds, groups.begin(), &analyses::Kind::members);
        return groups;
    }

private slots:
    void spikesGoByTheirSignAndSize() {
        std::vector<double> values = cycles(3000);
        std::vector<Finding> found;
        for (const double height : {-9.0, 10.0, 12.0, 500.0, 9.0, -11.0, 11.0, 8.0}) {
            const std::int64_t row = 100 + 333 * std::ssize(found);
            values[row] += height;
            found.push_back(anomaly(row, 1, height > 0 ? "spike" : "dip"));
        }
        QCOMPARE(groupsAmong(values, found), (Groups{{1, 2, 4, 6, 7}, {0, 5}, {3}}));
    }

    void shapesAreAlignedWhateverTheirExtents() {
        std::vector<double> values = withNoise(6000, 1, 0.05, [](double) { return 0; });
        plant(values, {500, 1500, 2500}, 60, twoHumps);
        plant(values, {3500, 4500}, 60, chirp);
        const std::vector found{anomaly(3490, 75), anomaly(500, 60), anomaly(1480, 110), anomaly(4505, 50),
                                anomaly(2505, 45)};
        QCOMPARE(groupsAmong(values, found), (Groups{{1, 2, 4}, {0, 3}}));
        const analyses::Kind humps = kindsAmong(values, found).front();
        QVERIFY(areNear({humps.aligned[1] - humps.aligned[0], humps.aligned[2] - humps.aligned[0]}, {1000, 2000}, 1));
    }

    void slightFaultsAreNotAlikeForSharingACycle() {
        std::vector<double> values = cycles(4000);
        std::vector<Finding> found;
        for (const std::int64_t offset : {20, 70, 20, 70, 20}) {
            const std::int64_t start = 500 + 600 * std::ssize(found);
            std::ranges::for_each(std::span(values).subspan(start + offset, 8), [](double& value) { value += 0.5; });
            found.push_back(anomaly(start, 100));
        }
        QCOMPARE(groupsAmong(values, found), (Groups{{0, 2, 4}, {1, 3}}));
    }

    void pulsesAreOneKindHoweverNamedAndNoOddBeatJoinsThem() {
        const std::vector found{anomaly(13'967, 75, "dip"), anomaly(6358, 81), anomaly(2078, 92, "high level"),
                                anomaly(10'716, 112), anomaly(21'082, 92, "high level")};
        QCOMPARE(groupsAmong(samples::heartbeat(), found), (Groups{{2, 3, 4}, {0}, {1}}));
    }

    void hundredsFallIntoTheirKinds() {
        std::vector<double> values = withNoise(100'000, 1, 0.05, [](double) { return 0; });
        std::vector<Finding> found;
        for (std::int64_t at = 0; at < 499; ++at) {
            plant(values, {100 + 200 * at}, 40, at % 50 == 7 ? chirp : twoHumps);
            found.push_back(anomaly(100 + 200 * at - at % 5, 40 + at % 11));
        }
        const Groups groups = groupsAmong(values, found);
        QCOMPARE(groups.size(), 2U);
        QCOMPARE(groups[1], (std::vector<std::size_t>{7, 57, 107, 157, 207, 257, 307, 357, 407, 457}));
    }

    void aMatchIsTheNearestOfTheNormalWindows() {
        std::vector<double> values = cycles(3000);
        plant(values, {1000, 2000}, 40, twoHumps);
        const std::vector found{anomaly(1000, 40), anomaly(2000, 40)};
        const auto windowAt = [&](std::int64_t start) { return std::span<const double>(values).subspan(start, 40); };
        for (const RowRange normal : {RowRange{0, 3000}, RowRange{2500, 2800}}) {
            double nearest = HUGE_VAL;
            for (const Metric metric : {Metric::Normalised, Metric::Plain}) {
                Neighbour best;
                for (std::int64_t start = normal.begin; start + 40 <= normal.end; ++start) {
                    if (std::abs(start - 1000) >= 40 && std::abs(start - 2000) >= 40) {
                        best = std::min(best, {windowDistance(windowAt(1000), windowAt(start), metric), start});
                    }
                }
                nearest = std::min(nearest, centredDistance(windowAt(1000), windowAt(best.position)));
            }
            const analyses::NormalMatch match =
                analyses::NormalMatcher(seriesOf(values), found, {.normal = {normal}}).matchOf(found[0], onCpu);
            QVERIFY(match.position && !match.isElsewhere);
            QCOMPARE(centredDistance(windowAt(1000), windowAt(*match.position)), nearest);
        }
    }

    void aMatchLiesInTheNormalRecordingAndInNoConfidentAnomaly() {
        const Series series = seriesOf(cycles(1000));
        const std::vector found{anomaly(0, 900, "high level"), anomaly(400, 1, "spike"),
                                anomaly(900, 100, "noise", false)};
        const analyses::NormalMatcher alone(series, found, {});
        QVERIFY(!alone.matchOf(found[0], onCpu).position);
        QVERIFY(alone.matchOf(found[1], onCpu).position >= 900 + analyses::contextOf(1));

        const analyses::NormalMatcher told(series, found, {.normalSeries = seriesOf(cycles(150, 2))});
        const analyses::NormalMatch match = told.matchOf(found[1], onCpu);
        QVERIFY(match.isElsewhere && match.position == 100);
    }

    void rejectingMeansOneOfTwoThatLieInsideEachOther() {
        std::vector<double> values = cycles(3000);
        std::ranges::for_each(std::span(values).subspan(1000, 500), [](double& value) { value += 5; });
        values[1200] += 20;
        values[2500] += 22;
        const Series series = seriesOf(values);
        const auto leftWithout = [&](RowRange rejected) {
            Result list{
                .recipe = {},
                .findings = {anomaly(1000, 500, "high level"), anomaly(1200, 1, "spike"), anomaly(2500, 1, "spike")}};
            const analyses::NormalMatcher matcher(series, list.findings, {});
            analyses::dropLookAlikes(list.findings, 1, series, {&rejected, 1}, matcher, onCpu);
            return list.positions();
        };
        QCOMPARE(leftWithout({1200, 1201}), std::vector<std::int64_t>{1000});
        QCOMPARE(leftWithout({1000, 1500}), (std::vector<std::int64_t>{1200, 2500}));
    }
};

const bool anomalyKindsAdded = addSuite<TestAnomalyKinds>();

} // namespace refrain::test::planted

#include "tst_anomaly_kinds.moc"
