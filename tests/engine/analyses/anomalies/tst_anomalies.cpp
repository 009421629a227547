#include "engine/analyses/anomalies/Anomalies.h"
#include "engine/core/Errors.h"
#include "tests/support/MadeSeries.h"
#include "tests/support/Suites.h"

#include <QTest>

#include <algorithm>

namespace refrain::test {

class TestAnomalies : public QObject {
    Q_OBJECT

    static bool overlaps(const Anomaly& anomaly, RowRange rows) {
        return !rows.within({anomaly.position, anomaly.position + anomaly.length}).empty();
    }

    static bool cites(const Anomaly& anomaly, Detector detector) {
        return std::ranges::count(anomaly.evidence, detector, &Evidence::detector) == 1;
    }

private slots:
    void aJumpIsAnAnomalyUnlessTimeHasPassed() {
        auto table = std::make_shared<Table>(seriesOf(cyclicValues(3000)).table());
        for (std::size_t row = 1000; row < 3000; ++row) {
            table->columns[0].values[row] += row < 2000 ? 5 : 7;
        }
        const auto topJump = [&] {
            return findAnomalies({table, 0}, {.detectors = {Detector::Steps}}).anomalies.at(0).position;
        };
        QVERIFY(std::abs(topJump() - 1000) <= 20);
        table->gaps = {{999, 1000, 200}};
        QVERIFY(std::abs(topJump() - 2000) <= 20);
    }

    void aStretchThatIsTooSmoothIsFound() {
        Random random(2);
        std::vector<double> values(4000);
        std::ranges::generate(values, [&] { return random.gaussian(); });
        std::ranges::for_each(std::span(values).subspan(2500, 100), [](double& value) { value /= 10; });
        values[700] = NAN;
        const Anomaly top = findAnomalies(seriesOf(values), {.window = 100}).anomalies.at(0);
        QVERIFY(std::abs(top.position - 2500) <= 50 && top.length >= 60 && top.position + top.length <= 2610);
        QVERIFY2(top.confident && (top.what == "calm" || top.what == "small swings"), top.reasons[0].c_str());

        std::ranges::generate(values, [step = 0]() mutable { return 1e6 + 0.1 * ++step; });
        QVERIFY(findAnomalies(seriesOf(values), {.detectors = {Detector::Roughness}}).anomalies.empty());
    }

    void eachKindOfAnomalyIsListedOnce() {
        std::vector<double> values = cyclicValues(6000);
        for (int row = 0; row < 150; ++row) {
            values[1500 + row] *= 1 + 0.6 * std::sin(std::numbers::pi * row / 150); // Larger, in the same shape.
        }
        for (int row = 0; row < 12; ++row) {
            values[3010 + row] = values[4510 + row] = -1; // The same fault twice.
        }
        std::fill_n(values.begin() + 5200, 80, NAN);
        const AnomalyList list = findAnomalies(seriesOf(values));
        const auto entryAt = [&](RowRange rows) {
            return std::ranges::find_if(list.anomalies, [&](const Anomaly& a) { return overlaps(a, rows); });
        };
        for (const RowRange rows : {RowRange{1500, 1650}, RowRange{3010, 3022}, RowRange{4510, 4522}}) {
            QVERIFY(entryAt(rows) - list.anomalies.begin() < 4);
            QVERIFY(entryAt(rows)->length <= 2 * rows.size() + 32);
        }
        QVERIFY(
            overlaps(findAnomalies(seriesOf(values), {.detectors = {Detector::Plain}}).anomalies.at(0), {1500, 1650}));
        QVERIFY(entryAt({5210, 5270})->what == "outage" && !list.anomalies.at(4).confident);
        for (const Detector detector : {Detector::KthNeighbour, Detector::Forecast}) {
            const AnomalyList alone = findAnomalies(seriesOf(values), {.top = 3, .detectors = {detector}});
            QVERIFY(std::ranges::any_of(
                alone.anomalies, [&](const Anomaly& a) { return overlaps(a, {2990, 3040}) && cites(a, detector); }));
        }

        const AnomalyList masked = findAnomalies(seriesOf(values), {.mask = {{{1400, 1750}}}});
        QVERIFY(std::ranges::none_of(masked.anomalies, [](const Anomaly& a) { return overlaps(a, {1400, 1750}); }));
    }

    void awkwardSeriesGiveANotice() {
        std::vector<double> gappy = cyclicValues(600);
        for (std::size_t row = 0; row < gappy.size(); row += 2) {
            gappy[row] = NAN;
        }
        for (const std::vector<double>& values :
             {std::vector{1.0}, std::vector{1.0, 3.0, 2.0}, cyclicValues(9), cyclicValues(70), cyclicValues(1000, 0),
              std::vector(500, 2.0), std::vector<double>(500, NAN), gappy}) {
            const AnomalyList list = findAnomalies(seriesOf(values));
            QVERIFY2(!list.notices.empty(), qPrintable(QString::number(values.size())));
            for (const Anomaly& anomaly : list.anomalies) {
                QVERIFY(anomaly.score > 0 && !anomaly.confident);
                QVERIFY(anomaly.position + anomaly.length <= std::ssize(values) && !anomaly.reasons.empty());
            }
        }
    }

    void progressRisesAndAStopIsHeard() {
        const Series series = seriesOf(cyclicValues(1500));
        std::vector<double> fractions;
        findAnomalies(series, {}, {.onProgress = [&](const Progress& now) { fractions.push_back(now.fraction); }});
        QVERIFY(std::ranges::is_sorted(fractions, [](double a, double b) { return a < b - 1e-12; }));
        QCOMPARE(fractions.back(), 1.0);

        const std::stop_source source;
        const auto stopLate = [&](const Progress& now) { return now.fraction > 0.75 && source.request_stop(); };
        QVERIFY_THROWS_EXCEPTION(Stopped,
                                 findAnomalies(series, {}, {.onProgress = stopLate, .stop = source.get_token()}));
    }
};

const bool anomaliesAdded = addSuite<TestAnomalies>();

} // namespace refrain::test

#include "tst_anomalies.moc"
