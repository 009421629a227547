// Scenes whose answer anyone would see in a plot.
#include "engine/analyses/anomalies/Anomalies.h"
#include "tests/support/Planted.h"
#include "tests/support/Suites.h"

#include <QTest>

#include <algorithm>
#include <cmath>

namespace refrain::test {

class TestScenes : public QObject {
    Q_OBJECT

    static std::vector<double> sineOf(std::int64_t rows, double period = 100, std::uint64_t seed = 1,
                                      double noise = 0.05) {
        return planted::withNoise(rows, seed, noise, [period](double row) { return planted::sine(row, period); });
    }

    static void add(std::vector<double>& values, RowRange rows, double amount) {
        std::ranges::for_each(std::span(values).subspan(rows.begin, rows.size()),
                              [amount](double& value) { value += amount; });
    }

    static Series pairOf(std::vector<double> first, std::vector<double> second) {
        auto table = std::make_shared<Table>(seriesOf(std::move(first), 0, "a").table());
        table->columns.push_back({"b", ColumnRole::Numeric, std::move(second)});
        return {table, 0};
    }

    /// A row a minute, without `absent`.
    static Series without(const std::vector<double>& values, std::span<const RowRange> absent) {
        auto table = std::make_shared<Table>(seriesOf(values, 60).table());
        std::int64_t gone = 0;
        for (const RowRange rows : absent) {
            const auto erase = [&](auto& each) {
                each.erase(each.begin() + rows.begin - gone, each.begin() + rows.end - gone);
            };
            erase(table->columns[0].values);
            erase(table->time.nanoseconds);
            table->gaps.push_back({rows.begin - gone - 1, rows.begin - gone, rows.size()});
            gone += rows.size();
        }
        table->rows -= gone;
        return {table, 0};
    }

    static std::vector<Anomaly> confidentIn(const Series& series, const AnomalyOptions& options = {}) {
        std::vector<Anomaly> found = findAnomalies(series, options).anomalies;
        std::erase_if(found, [](const Anomaly& anomaly) { return !anomaly.confident; });
        std::ranges::stable_sort(found, {}, &Anomaly::position);
        return found;
    }

    /// Empty when each of the faults, which are in order, has one entry of about its size, and nothing else has any.
    static QString missIn(std::span<const Anomaly> found, std::span<const RowRange> faults) {
        const auto fits = [](const Anomaly& entry, RowRange fault) {
            return overlap(entry.rows(), fault) && 2 * entry.length >= fault.size() &&
                   entry.length <= 2 * fault.size() + 8;
        };
        QString listed = "Found:";
        for (const Anomaly& entry : found) {
            listed += QString(" %1+%2").arg(entry.position).arg(entry.length);
        }
        return std::ranges::equal(found, faults, fits) ? "" : listed;
    }

    static std::vector<double> background(int kind, std::int64_t rows, Random& random) {
        const double period = 12 + random.uniform() * std::min(100.0, static_cast<double>(rows) / 12);
        double memory = 0;
        std::vector<double> values(rows);
        for (std::int64_t row = 0; row < rows; ++row) {
            const double noise = random.gaussian();
            const double wave = planted::sine(static_cast<double>(row), period);
            memory = 0.8 * memory + noise;
            values[row] = std::array{noise,
                                     wave + 0.05 * noise,
                                     std::pow(wave, 8) + 0.03 * noise,
                                     memory,
                                     0.0,
                                     std::floor(std::abs(2 * noise))}
                              .at(kind);
        }
        return values;
    }

private slots:
    void seededScenesHaveTheirFaultsAndNoOthers() {
        for (int seed = 0; seed < 72; ++seed) {
            Random random(seed);
            const std::int64_t rows = std::array{60, 500, 2500}.at(seed / 6 % 3);
            std::vector<double> values = background(seed % 6, rows, random);
            const double span = std::max(std::ranges::max(values) - std::ranges::min(values), 1.0);
            const std::int64_t count = std::min<std::int64_t>(std::array{0, 1, 3, 12}.at(seed / 18), rows / 200 + 1);
            std::vector<RowRange> faults;
            for (std::int64_t at = 0; at < count; ++at) {
                const std::int64_t part = rows / count;
                const std::int64_t length = random.uniform() < 0.4 ? 1 : part / 14 + 1;
                const std::int64_t first =
                    at * part + part / 8 + std::llround(random.uniform() * 0.7 * static_cast<double>(part));
                add(values, faults.emplace_back(first, first + length),
                    (random.uniform() < 0.5 ? -span : span) * (length == 1 ? 6 : 3));
            }
            const QString miss = missIn(confidentIn(seriesOf(values)), faults);
            QVERIFY2(miss.isEmpty(), qPrintable(QString("Seed %1. %2").arg(seed).arg(miss)));
        }
    }

    void likeSpikesAreAllListedUpToTheLastRow() {
        for (const std::int64_t count : {4, 20, 500}) {
            std::vector<double> values = sineOf(20'000);
            std::vector<RowRange> spikes;
            Random random(count); // At even steps they would be the series' own pulse.
            for (std::int64_t at = 1; at <= count; ++at) {
                const double early = at < count ? 0.8 * random.uniform() : 0;
                const std::int64_t end = std::llround((static_cast<double>(at) - early) * 20'000) / count;
                add(values, spikes.emplace_back(end - 1, end), 500);
            }
            const AnomalyList list = findAnomalies(seriesOf(values));
            QCOMPARE(missIn(confidentIn(seriesOf(values)), spikes), "");
            QVERIFY(std::ranges::all_of(spikes,
                                        [&](RowRange spike) { return list.scores[spike.begin] >= list.threshold; }));
        }
    }

    void aSpikeInTheLastRowUndoesNoEarlierOne() {
        std::vector<double> values = sineOf(280, 20);
        const std::array spikes{RowRange{85, 86}, RowRange{279, 280}};
        std::ranges::for_each(spikes, [&](RowRange spike) { add(values, spike, -30); });
        QCOMPARE(missIn(confidentIn(seriesOf(values)), spikes), "");
    }

    void aLastingFaultHidesNoBriefOne() {
        std::vector<double> shifted = sineOf(5000);
        std::vector<double> other = sineOf(5000, 77, 2);
        add(shifted, {1000, 3000}, 4);
        add(other, {2500, 2501}, 50);
        const std::array faults{RowRange{1000, 3000}, RowRange{2500, 2501}};
        QCOMPARE(missIn(confidentIn(pairOf(shifted, other), {.columns = {0, 1}}), faults), "");
        add(shifted, {2500, 2501}, 50);
        QCOMPARE(missIn(confidentIn(seriesOf(shifted)), faults), "");
    }

    void anIdleColumnIsNoFault() {
        std::vector<double> flow = sineOf(4000);
        add(flow, {2500, 2560}, 3);
        const Series today = pairOf(flow, std::vector(4000, 0.0));
        const std::array fault{RowRange{2500, 2560}};
        QCOMPARE(missIn(confidentIn(today, {.columns = {0, 1}}), fault), "");
        QCOMPARE(missIn(confidentIn(today, {.normalSeries = pairOf(sineOf(4000, 100, 2), std::vector(4000, 0.0)),
                                            .columns = {0, 1}}),
                        fault),
                 "");
    }

    void aFewSmallCountsAreOrdinary() {
        for (int seed = 0; seed < 40; ++seed) {
            Random random(seed);
            QCOMPARE(missIn(confidentIn(seriesOf(background(5, 80, random))), {}), "");
        }
    }

    void aCoarseSensorMayFlickerWithJitter() {
        Random random(5);
        std::vector<double> values(1200, 32);
        for (std::size_t row = 1; row < values.size(); ++row) {
            if (const double chance = random.uniform(); chance < 0.33) {
                const double step = chance < 0.03 ? 1 : -1;
                values[row] += 0.998 * step;
                values[row - 1] += random.uniform() < 0.6 ? 0.002 * step : 0;
            }
        }
        QCOMPARE(missIn(confidentIn(seriesOf(values)), {}), "");
    }

    void aShiftInOneOfSeveralColumnsScoresInFull() {
        std::vector<double> flow = sineOf(4000);
        add(flow, {2000, 3000}, 3);
        const AnomalyList list = findAnomalies(pairOf(flow, sineOf(4000, 77, 2)), {.columns = {0, 1}});
        QVERIFY(std::abs(std::ranges::max(list.scores) - list.anomalies.at(0).score) < 1e-3);
    }

    void aSwitchMayStayHighOneRowLonger() {
        std::vector<double> values;
        for (int cycle = 0; cycle < 100; ++cycle) {
            values.insert(values.end(), 20, 0);
            values.insert(values.end(), cycle == 60 ? 21 : 20, 1);
        }
        QCOMPARE(missIn(confidentIn(seriesOf(values)), {}), "");
    }

    void mostCyclesMayBeUnlikeTheNormalOnes() {
        std::vector<double> values = sineOf(4800, 60, 1, 0.01);
        for (std::int64_t cycle = 10; cycle < 80; ++cycle) {
            add(values, {60 * cycle + 12, 60 * cycle + 18}, -0.4);
        }
        const std::vector<Anomaly> found = confidentIn(seriesOf(values), {.normal = {{0, 600}}});
        for (std::int64_t notch = 615; notch < 4800; notch += 60) {
            QVERIFY(std::ranges::any_of(
                found, [&](const Anomaly& entry) { return overlap(entry.rows(), {notch, notch + 1}); }));
        }
    }

    void anOutageIsAnEntryAndNoShape() {
        const std::vector<Anomaly> found = confidentIn(without(sineOf(6000), std::array{RowRange{2020, 2350}}));
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].reasons.at(0), "value was not recorded for 5 h 30 min.");
        QCOMPARE(found[0].evidence.size(), 1U);
        QVERIFY(found[0].evidence[0].detector == Detector::Outage && overlap(found[0].rows(), {2019, 2021}));
    }

    void nightsAndDroppedSamplesAreOrdinary() {
        for (const std::int64_t length : {1, 7, 330}) {
            std::vector<RowRange> absent;
            for (std::int64_t first = 500; first < 9000; first += 737) {
                absent.push_back({first, first + length});
            }
            QCOMPARE(missIn(confidentIn(without(sineOf(10'000), absent)), {}), "");
        }
    }

    void theUnitAndTheOffsetChangeNothing() {
        std::vector<double> values = sineOf(3000);
        planted::plant(values, {1700}, 60, planted::chirp);
        const AnomalyList list = findAnomalies(seriesOf(values));
        std::ranges::transform(values, values.begin(), [](double value) { return (value + 1000) * 1e-9; });
        const AnomalyList scaled = findAnomalies(seriesOf(values));
        QCOMPARE(scaled.anomalies.at(0).rows(), list.anomalies.at(0).rows());
        QVERIFY(
            std::ranges::equal(scaled.scores, list.scores, [](double a, double b) { return std::abs(a - b) < 0.01; }));
    }
};

const bool scenesAdded = addSuite<TestScenes>();

} // namespace refrain::test

#include "tst_scenes.moc"
