// Lasting faults, normal references and several columns in the anomaly list.
#include "engine/analyses/Analyses.h"
#include "engine/analyses/anomalies/Anomalies.h"
#include "engine/core/Errors.h"
#include "engine/series/samples/Random.h"
#include "engine/stats/Moving.h"
#include "tests/cli/CliRun.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/Suites.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numbers>

namespace refrain::test {

class TestFaults : public QObject {
    Q_OBJECT

    static constexpr std::int64_t rowCount = 2000;

    template <typename Function>
    static std::vector<double> noisy(std::uint64_t seed, double size, const Function& valueAt) {
        Random random(seed);
        std::vector<double> values(rowCount);
        for (std::int64_t row = 0; row < rowCount; ++row) {
            values[row] = valueAt(row) + size * random.gaussian();
        }
        return values;
    }

    static std::vector<double> noise(std::uint64_t seed) {
        return noisy(seed, 1, [](std::int64_t) { return 50; });
    }

    static double wave(std::int64_t row, double period) {
        return std::sin(2 * std::numbers::pi * static_cast<double>(row) / period);
    }

    /// The columns are called a, b, c and so on.
    static Series seriesOver(const std::vector<std::vector<double>>& columns, std::int64_t stepSeconds = 0) {
        auto table = std::make_shared<Table>();
        table->rows = std::ssize(columns.front());
        for (const std::vector<double>& values : columns) {
            table->columns.push_back(
                {std::string(1, static_cast<char>('a' + table->columns.size())), ColumnRole::Numeric, values});
        }
        table->time.kind = stepSeconds > 0 ? TimeKind::Local : TimeKind::None;
        for (std::int64_t row = 0; stepSeconds > 0 && row < table->rows; ++row) {
            table->time.nanoseconds.push_back(row * stepSeconds * 1'000'000'000);
        }
        return {table, 0};
    }

    static double shareInCommon(const Anomaly& anomaly, RowRange rows) {
        const RowRange own{anomaly.position, anomaly.position + anomaly.length};
        const auto common = static_cast<double>(std::max<std::int64_t>(own.within(rows).size(), 0));
        return common / (static_cast<double>(own.size() + rows.size()) - common);
    }

private slots:
    void aFaultHasItsOwnStartAndEnd() {
        using Spoil = double (*)(double value, double rowsIn);
        const std::vector<std::tuple<RowRange, Spoil, std::string>> faults{
            {{700, 1100}, [](double value, double) { return value + 4; }, "a was about 5"},
            {{700, 1100}, [](double value, double) { return 50 + 5 * (value - 50); }, "a swung between "},
            {{700, 820}, [](double, double) { return 50.25; }, "a was stuck at 50.25 for 2 h; it is usually 4"},
            {{700, 701}, [](double, double) { return 70.0; }, "a was 70 for 1 min; it is usually 4"}};
        for (const auto& [rows, spoil, words] : faults) {
            std::vector<double> values = noise(1);
            for (std::int64_t row = rows.begin; row < rows.end; ++row) {
                values[row] = spoil(values[row], static_cast<double>(row - rows.begin));
            }
            const Anomaly first = findAnomalies(seriesOver({values}, 60)).anomalies.at(0);
            QVERIFY2(first.confident && first.reasons[0].starts_with(words), first.reasons[0].c_str());
            QVERIFY2(shareInCommon(first, rows) > 0.9, first.reasons[0].c_str());
        }
    }

    void aRampIsAChangeOfTrend() {
        const auto ramp = [](std::int64_t row) {
            return static_cast<double>(std::clamp<std::int64_t>(row, 800, 1100));
        };
        const Anomaly first = findAnomalies(seriesOver({noisy(2, 1, ramp)})).anomalies.at(0);
        QVERIFY2(first.evidence[0].detector == Detector::Trend && shareInCommon(first, {800, 1100}) > 0.9,
                 first.reasons[0].c_str());
    }

    void aSlowSwellIsNoShiftAndHidesNothing() {
        std::vector<double> values =
            noisy(11, 0.3, [](std::int64_t row) { return 5 * wave(row + 500, 2000) + 3 * wave(row, 70); });
        std::fill_n(values.begin() + 900, 5, -20);
        const Anomaly first = findAnomalies(seriesOver({values})).anomalies.at(0);
        QVERIFY2(shareInCommon(first, {900, 905}) > 0.05, first.reasons[0].c_str());
    }

    void aShiftThatStaysLastsToTheEndUnlessItIsMostOfTheSeries() {
        const auto shiftedFrom = [](std::int64_t first) {
            return seriesOver({noisy(3, 1, [first](std::int64_t row) { return row < first ? 0 : 6; })});
        };
        QVERIFY(shareInCommon(findAnomalies(shiftedFrom(1500)).anomalies.at(0), {1500, 2000}) > 0.9);
        const Anomaly change = findAnomalies(shiftedFrom(700)).anomalies.at(0);
        QVERIFY2(change.confident && overlap(change.rows(), {698, 702}) && change.length < 50,
                 change.reasons[0].c_str());
        QVERIFY(shareInCommon(findAnomalies(shiftedFrom(700), {.normal = {{0, 500}}}).anomalies.at(0), {700, 2000}) >
                0.9);
    }

    void aWorkingSundayIsUnusualForItsTime() {
        const auto demand = [](std::int64_t hour) {
            const bool works = hour / 24 % 7 < 5 || hour / 24 == 48;
            return works && hour % 24 >= 8 && hour % 24 < 18 ? 10 : 2;
        };
        const AnomalyList list =
            findAnomalies(seriesOver({noisy(4, 0.3, demand)}, 3600), {.detectors = {Detector::Season}});
        QVERIFY(shareInCommon(list.anomalies.at(0), {48 * 24 + 8, 48 * 24 + 18}) > 0.3);
    }

    void noiseIsSeldomConfident() {
        int confident = 0;
        for (std::uint64_t seed = 10; seed < 20; ++seed) {
            confident += findAnomalies(seriesOver({noise(seed)})).anomalies.at(0).confident ? 1 : 0;
        }
        QVERIFY(confident <= 1);
    }

    void aShortCleanSeriesIsNotConfident() {
        for (std::uint64_t seed = 0; seed < 8; ++seed) {
            const Series cycles = seriesOver({noisy(seed, 0.05, [](std::int64_t row) { return wave(row, 50); })});
            for (const std::int64_t rows : {40, 70, 100, 150}) {
                QVERIFY(!findAnomalies(cycles.slice(0, rows)).anomalies.at(0).confident);
            }
        }
    }

    void normalRowsAreTheReferenceAndAreNeverReported() {
        // The odd cycle at 1400 is ordinary once the one at 400 is known to be normal.
        const auto cycles = [](std::int64_t row) {
            return row / 50 == 8 || row / 50 == 28 ? 3 * wave(row, 25)
                                                   : (row / 25 == 44 ? wave(row, 50) / 2 : wave(row, 50));
        };
        const std::vector<double> values = noisy(5, 0.03, cycles);
        const AnomalyList list = findAnomalies(seriesOver({values}), {.top = 50, .normal = {{300, 700}, {0, 400}}});
        QVERIFY(shareInCommon(list.anomalies.at(0), {1100, 1125}) > 0.3);
        QVERIFY(std::ranges::all_of(list.anomalies, [](const Anomaly& anomaly) { return anomaly.position >= 700; }));

        const Series whole = seriesOver({values});
        const AnomalyList against = findAnomalies(whole.slice(700, 2000), {.normalSeries = whole.slice(0, 700)});
        QVERIFY(shareInCommon(against.anomalies.at(0), {400, 425}) > 0.3);
        QVERIFY(std::ranges::all_of(against.anomalies, [](const Anomaly& a) { return a.position + a.length <= 1300; }));

        QVERIFY(findAnomalies(whole, {.normal = {{0, rowCount}}}).anomalies.empty());
        QVERIFY_THROWS_EXCEPTION(InputError, findAnomalies(whole, {.normal = {{0, rowCount + 1}}}));
    }

    void columnsShareOneList() {
        const auto shifted = [](std::uint64_t seed, double by) {
            return noisy(seed, 1, [by](std::int64_t row) { return row >= 900 && row < 1300 ? by : 0; });
        };
        const Series series = seriesOver({noise(6), shifted(7, 3), noise(8), shifted(9, -8)});
        const Anomaly first = findAnomalies(series, {.columns = {0, 1, 2, 3}}).anomalies.at(0);
        QCOMPARE(first.columns, (std::vector<std::size_t>{3, 1}));
        QVERIFY(shareInCommon(first, {900, 1300}) > 0.9);
        QVERIFY2(first.reasons[0].starts_with("d was about -7.86 for 400 rows;"), first.reasons[0].c_str());
        QVERIFY_THROWS_EXCEPTION(InputError, findAnomalies(series, {.columns = {4}}));
    }

    void aBrokenRelationIsSeenThoughEachColumnLooksNormal() {
        const std::vector<double> leader = noise(20);
        const std::vector<double> stranger = noise(21);
        const auto follower = [&](std::int64_t row) {
            return 2 * (row >= 1200 && row < 1400 ? stranger : leader)[row];
        };
        const Series series = seriesOver({noise(22), leader, noisy(23, 0.2, follower)});
        Anomaly first = findAnomalies(series, {.columns = {0, 1, 2}}).anomalies.at(0);
        QVERIFY2(first.evidence[0].detector == Detector::Relation && first.confident, first.reasons[0].c_str());
        QVERIFY(shareInCommon(first, {1200, 1400}) > 0.8);
        std::ranges::sort(first.columns);
        QCOMPARE(first.columns, (std::vector<std::size_t>{1, 2}));
    }

    void commandsTakeColumnsAndAReference() {
        const QTemporaryDir folder;
        const auto written = [&](const char* name, const char* header, const std::vector<double>& a,
                                 const std::vector<double>& b) {
            std::ofstream file(folder.filePath(name).toStdString());
            file << header << '\n';
            for (std::size_t row = 0; row < a.size(); ++row) {
                file << a[row] << ',' << b[row] << '\n';
            }
            return folder.filePath(name);
        };
        const std::vector<double> flow = noisy(30, 1, [](std::int64_t row) { return row < 1400 ? 50 : 44; });
        const QString run = written("run.csv", "heat,flow", noise(31), flow);
        const QString normal = written("normal.csv", "flow,heat", noise(32), noise(33));
        for (const QStringList& flags :
             {QStringList{"analyze", "--all-columns", "--normal", "0:300", "--normal", "500:900"},
              {"analyze", "--columns", "heat,flow", "--normal-file", normal},
              {"anomalies", "--all-columns", "--normal-file", normal}}) {
            const CliRun done = runCli(flags + QStringList{"--json", run});
            const QJsonValue first = QJsonDocument::fromJson(done.output)["anomalies"][0];
            QVERIFY2(first["confident"].toBool(), done.errors.constData());
            QCOMPARE(first["columns"].toArray(), QJsonArray{"flow"});
            QVERIFY(std::abs(first["position"].toInt() - 1400) < 20 && first["length"].toInt() > 550);
        }
        QCOMPARE(runCli({"anomalies", run, "--all-columns", "--normal-file", written("other.csv", "x,y", flow, flow)})
                     .status,
                 2);
    }

    void anySeriesGivesEntriesThatMakeSense() {
        for (int seed = 0; seed < 200; ++seed) {
            SeriesMaker maker(seed);
            const std::int64_t rows = maker.between(3, seed % 2 == 1 ? 60 : 1500);
            AnomalyOptions options{.window = maker.between(3, seed % 3 == 0 ? rows : std::min<std::int64_t>(rows, 40))};
            const Series series = seriesOver({maker.anything(rows, *options.window)});
            options.normal.assign(seed % 5 == 0 ? 1 : 0, {0, maker.between(1, rows)});
            std::vector<RowRange> earlier;
            for (const Anomaly& anomaly : findAnomalies(series, options).anomalies) {
                QVERIFY(anomaly.score > 0 && std::isfinite(anomaly.score) && anomaly.position + anomaly.length <= rows);
                QVERIFY(anomaly.position >= (options.normal.empty() ? 0 : options.normal[0].end));
                for (const RowRange other : earlier) {
                    const RowRange common = other.within(anomaly.rows());
                    QVERIFY2(common.empty() || common == other || common == anomaly.rows(),
                             qPrintable(QString::number(seed)));
                }
                earlier.push_back(anomaly.rows());
                for (const std::string& reason : anomaly.reasons) {
                    QVERIFY2(reason.find("nan") == std::string::npos, reason.c_str());
                }
            }
        }
    }

    void quietRowsAreMaskedForEveryDetector() {
        std::vector<double> values = noise(26);
        std::fill_n(values.begin() + 700, 120, 50.25);
        QVERIFY(findAnomalies(seriesOver({values}), {.mask = {.minAmplitude = 100}}).anomalies.empty());
    }

    void movingStatisticsSkipWhatIsMissing() {
        const std::vector<double> values{1, NAN, 3, 8, NAN, NAN, 2};
        QCOMPARE(binMeans(values, 2)[0], 1.0);
        QVERIFY(std::isnan(binMeans(values, 2)[2]));
        QCOMPARE(smoothed(values, 3)[2], 5.5);
        QCOMPARE(RunningMean(values).over({-5, 4}), 4.0);
    }
};

const bool faultsAdded = addSuite<TestFaults>();

} // namespace refrain::test

#include "tst_faults.moc"
