// Each step of preparation against its definition, the clock, and joining files.
#include "engine/core/Errors.h"
#include "engine/io/ReadTable.h"
#include "engine/project/ProjectFile.h"
#include "engine/series/JoinTables.h"
#include "engine/series/WindowLength.h"
#include "engine/series/prepare/Preparation.h"
#include "tests/cli/CliRun.h"
#include "tests/support/Planted.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suites.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QTest>

#include <cmath>

namespace refrain::test::planted {

class TestPreparation : public QObject {
    Q_OBJECT
    using Values = std::vector<double>;
    using Steps = std::vector<std::string>;

    static Table read(const std::string& text, const ImportOptions& options = {}) {
        return importTable(DataSource::fromMemory(text, "test.csv"), options).table;
    }
    static Table prepared(const Table& table, const Steps& steps) {
        return *prepareTable(std::make_shared<const Table>(table), steps);
    }
    static Values prepared(const Values& values, const Steps& steps, double stepSeconds = 0) {
        return prepared(seriesOf(values, stepSeconds).table(), steps).columns[0].values;
    }
    /// Infinite where only one is missing. `margin` rows at each end do not count.
    static double largestDifference(const Values& a, const Values& b, std::size_t margin = 0) {
        double largest = a.size() == b.size() ? 0 : HUGE_VAL;
        for (std::size_t row = margin; row + margin < std::min(a.size(), b.size()); ++row) {
            largest =
                std::isnan(a[row]) != std::isnan(b[row]) ? HUGE_VAL : std::fmax(largest, std::abs(a[row] - b[row]));
        }
        return largest;
    }
    static Values waveOf(double period, std::int64_t rows) {
        return withNoise(rows, 1, 0, [period](double row) { return sine(row, period); });
    }

private slots:
    void smoothingIsTheCentredMeanOfWhatIsPresent() {
        Values values = walk(500, 1);
        values[100] = values[101] = std::nan("");
        for (const int width : {1, 2, 5, 24, 25, 2000}) {
            Values wanted = values;
            for (int row = 0; row < 500; ++row) {
                double sum = 0;
                double count = 0;
                for (int other = std::max(row - width / 2, 0); other <= std::min(row + width / 2, 499); ++other) {
                    const double weight =
                        std::isnan(values[other]) ? 0 : (2 * std::abs(other - row) == width ? 0.5 : 1);
                    sum += weight > 0 ? weight * values[other] : 0;
                    count += weight;
                }
                wanted[row] = std::isnan(values[row]) ? values[row] : sum / count;
            }
            QVERIFY(largestDifference(prepared(values, {"smooth:" + std::to_string(width)}), wanted) < 1e-12);
        }
        QCOMPARE(largestDifference(prepared(values, {"smooth:25 min"}, 60), prepared(values, {"smooth:25"})), 0.0);
    }

    void trendsAndSeasonsGo() {
        const Values line = withNoise(960, 1, 0, [](double row) { return 1e6 + 0.5 * row; });
        QVERIFY(largestDifference(prepared(line, {"detrend"}), Values(960)) < 1e-7);
        const Values bent = withNoise(960, 1, 0, [](double row) { return sine(row, 24) + 5 * sine(row, 900); });
        QVERIFY(largestDifference(prepared(bent, {"detrend:1 day"}, 3600), waveOf(24, 960), 12) < 0.01);

        Values days = waveOf(24, 960);
        Values wanted(960);
        days[500] += wanted[500] = 3;
        QVERIFY(largestDifference(prepared(days, {"deseason:24"}), wanted) < 1e-9);
        QVERIFY(largestDifference(prepared(days, {"deseason"}), wanted) < 1e-9);
    }

    void aBandPassKeepsItsBandInPlace() {
        const Values mixed =
            withNoise(8000, 1, 0, [](double row) { return 9 + sine(row, 2000) + sine(row, 50) + sine(row, 3); });
        for (const char* step : {"bandpass:0.4:10", "band-pass:0.1s:2.5s"}) {
            QVERIFY(largestDifference(prepared(mixed, {step}, 0.01), waveOf(50, 8000), 500) < 0.01);
        }
    }

    void aBandPassDoesNotRingAtAMissingValue() {
        Values mixed = withNoise(8000, 1, 0, [](double row) { return 3 * sine(row, 2000) + sine(row, 50); });
        Values wanted = waveOf(50, 8000);
        for (const int row : {0, 1712, 4037, 7999}) {
            mixed[row] = wanted[row] = std::nan("");
        }
        QVERIFY(largestDifference(prepared(mixed, {"bandpass:0.4:10"}, 0.01), wanted, 500) < 0.01);
    }

    void theSimpleStepsDoAsTheySay() {
        const double none = std::nan("");
        QCOMPARE(largestDifference(prepared({1, 4, 9, none, 25}, {"difference"}), {none, 3, 5, none, none}), 0.0);
        QCOMPARE(largestDifference(prepared({-1, 0, 1}, {"log:1"}), {none, 0, std::log(2)}), 0.0);
        QVERIFY(largestDifference(prepared({1, 2, 3, 4, 99}, {"clip:2"}), {1, 2, 3, 4, 3 + 2 * 1.4826}) < 1e-12);
        QVERIFY(largestDifference(prepared({1, none, 3, none, none, none, 7}, {"fill:2"}),
                                  {1, 2, 3, none, none, none, 7}) < 1e-12);
    }

    void aFormulaAddsTheDefaultColumn() {
        const Table table =
            prepared(read("volts,current [A]\n2,3\n4,\n5,2\n"), {"formula:power = volts * [current [A]]"});
        QCOMPARE(table.label(table.findColumn()), "power");
        QCOMPARE(largestDifference(table.columns.back().values, {6, std::nan(""), 10}), 0.0);
    }

    void resamplingFollowsTheCalendar() {
        const Table table =
            read("time,v\n2024-01-31 12:00,1\n2024-01-31 23:00,3\n2024-02-01 00:00,10\n2024-02-05 13:00,20\n");
        const Table days = prepared(table, {"resample:1 day"});
        QCOMPARE(days.rows, 6);
        QCOMPARE(days.time.text(0), "2024-01-31T00:00:00");
        QCOMPARE(days.columns[1].values[0], 2.0);
        QCOMPARE(days.sourceRows, (std::vector<std::int64_t>{0, 2, -1, -1, -1, 3}));
        QCOMPARE(prepared(table, {"resample:1 week:max"}).time.text(1), "2024-02-05T00:00:00");
        QCOMPARE(prepared(table, {"resample:month:sum"}).columns[1].values, (Values{4, 30}));
    }

    void aStepThatCannotBeTakenIsNamed() {
        for (const std::string step : {"sharpen", "smooth:-3", "smooth:1 day", "clip:0", "bandpass:3",
                                       "resample:5:mode", "formula:value +", "formula:other * 2", "deseason:80"}) {
            try {
                prepared(walk(100, 1), {step});
                QFAIL(step.c_str());
            } catch (const InputError& error) {
                QVERIFY2(QByteArray(error.what()).contains(step.substr(0, 5).c_str()), error.what());
            }
        }
    }

    void aRateAndAStartGiveAClock() {
        std::string text = "v\n";
        for (const double value : whiteNoise(3600, 1)) {
            text += std::to_string(value) + '\n';
        }
        ImportOptions options;
        options.sampleRate = 360;
        QCOMPARE(read(text, options).time.elapsed[720], 2.0);
        options.startTime = "2024-03-01 23:59:55";
        const Series series(std::make_shared<const Table>(read(text, options)), 0);
        QCOMPARE(series.timeText(1980), "2024-03-02T00:00:00.500");
        QCOMPARE(parseWindow("10s", series), 3600);
        options.sampleRate.reset();
        QVERIFY_THROWS_EXCEPTION(InputError, read(text, options));
    }

    void filesJoinByTheirColumnsNames() {
        const Table joined = joinTables(std::array{read("time,a,b\n2024-03-01 00:00,1,5\n2024-03-01 00:01,2,6\n"),
                                                   read("time,b,a\n2024-03-01 00:02,7,3\n2024-03-01 00:03,8,4\n")});
        QCOMPARE(joined.columns[1].values, (Values{1, 2, 3, 4}));
        QCOMPARE(joined.time.text(3), "2024-03-01T00:03:00");
        QVERIFY_THROWS_EXCEPTION(InputError,
                                 joinTables(std::array{read("a,b\n1.5,2.5\n2,1\n"), read("c,d\n1.5,2.5\n2,1\n")}));
    }

    void findingsMapBackAndTheProjectKeepsTheSteps() {
        Values values = withNoise(4000, 1, 0.05, [](double row) { return sine(row, 100) + row / 100; });
        plant(values, {2400}, 40, chirp);
        const Scratch folder;
        const QString project = folder.pathOf("p.refrain");
        const CliRun run = runCli({"analyze", folder.write("v.csv", csvOf(values)), "--sample-rate", "1", "--prepare",
                                   "detrend", "--prepare", "resample:4", "--save", project, "--json"});
        const QJsonValue first = run.json()["anomalies"][0];
        QCOMPARE(first["source_row"].toInt(), 4 * first["position"].toInt());
        QVERIFY2(std::abs(first["source_row"].toInt() - 2400) < 100, run.output + run.errors);
        const Source source = openStudy(project.toStdString()).study.sources.at(0);
        QCOMPARE(source.steps, (Steps{"detrend", "resample:4"}));
        QCOMPARE(source.table->rows, 1000);
    }
};

const bool preparationAdded = addSuite<TestPreparation>();

} // namespace refrain::test::planted

#include "tst_preparation.moc"
