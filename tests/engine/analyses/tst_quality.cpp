#include "engine/analyses/anomalies/Anomalies.h"
#include "engine/live/Watcher.h"
#include "tests/cli/CliRun.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/Suites.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryFile>
#include <QTest>

#include <cmath>

namespace refrain::test {

class TestQuality : public QObject {
    Q_OBJECT

    /// A noisy wave of period 100 about 20, in steps of `resolution`.
    static std::vector<double> sensor(int rows, double resolution, std::uint64_t seed = 1) {
        SeriesMaker maker(seed);
        std::vector<double> values(rows);
        for (int row = 0; row < rows; ++row) {
            values[row] = std::round((20 + 5 * std::sin(row * 0.0628) + 0.2 * maker.noise()) / resolution) * resolution;
        }
        return values;
    }

    /// "Frozen 100:130, Gap 7:9".
    static QString faultsIn(const std::vector<double>& values) {
        QStringList faults;
        for (const Finding& fault : analyse("quality", {seriesOf(values)}).findings) {
            faults << QStringLiteral("%1 %2:%3")
                          .arg(QString::fromStdString(fault.detail()).section(u' ', 0, 0))
                          .arg(fault.position)
                          .arg(fault.rows().end);
        }
        return faults.join(", ");
    }

private slots:
    void findsEachFaultWithItsExtent() {
        std::vector<double> values = sensor(3000, 0.001);
        std::fill_n(&values[400], 24, values[400]);
        std::fill_n(&values[900], 5, std::nan(""));
        std::copy_n(&values[1203], 15, &values[2001]);
        std::copy_n(&values[100], 250, &values[2500]);
        QCOMPARE(faultsIn(values), "Frozen 400:424, Gap 900:905, Repeated 2001:2016, Repeated 2500:2750");
        QCOMPARE(analyse("quality", {seriesOf(values)}).findings.at(3).matches, std::vector<std::int64_t>{100});
    }

    void aClippedWaveIsOneFault() {
        std::vector<double> values = sensor(3000, 0.001);
        for (int row = 1000; row < 1500; ++row) {
            values[row] = std::min(20 + 2 * (values[row] - 20), 27.0);
        }
        const std::int64_t first = std::ranges::find(values, 27.0) - values.begin();
        const std::int64_t end = std::find(values.rbegin(), values.rend(), 27.0).base() - values.begin();
        QCOMPARE(faultsIn(values), QStringLiteral("Clipped %1:%2").arg(first).arg(end));
    }

    void aCoarseSensorIsStuckOnlyFarBeyondItsHabit() {
        std::vector<double> values = sensor(5000, 1);
        QCOMPARE(faultsIn(values), "");
        std::fill_n(&values[2000], 400, 21.5);
        QCOMPARE(faultsIn(values), "Frozen 2000:2400");
        QCOMPARE(faultsIn(std::vector(50, 3.0)), "Frozen 0:50");
    }

    void qualityAnomaliesAndAWatchSeeTheSameStuckRun() {
        std::vector<double> values = sensor(3000, 1e-6);
        for (int row = 2000; row < 2080; ++row) {
            values[row] = row % 8 == 4 ? std::nan("") : values[2000];
        }
        QVERIFY(faultsIn(values).startsWith("Frozen 2000:2080, Gap 2004:2005"));
        const Anomaly anomaly =
            findAnomalies(seriesOf(values), {.detectors = {Detector::Stuck}}, onCpu).anomalies.at(0);
        QCOMPARE(anomaly.position, 2000);
        QCOMPARE(anomaly.length, 80);
        const Novelty novelty = Watcher().add(values).at(0);
        QCOMPARE(novelty.position, 2000);
        QVERIFY(novelty.reasons.at(0).starts_with("Stuck at"));
    }

    void aFrozenRunGoesOnAcrossLongDropouts() {
        std::vector<double> values = sensor(3000, 1e-6);
        for (int row = 2000; row < 2085; ++row) {
            values[row] = row % 10 >= 5 ? std::nan("") : values[2000];
        }
        QVERIFY(faultsIn(values).startsWith("Frozen 2000:2085, Gap 2005:2010"));
    }

    void soundDataHasNoFault() {
        for (const double resolution : {1e-6, 0.01, 0.1, 0.5}) {
            QCOMPARE(faultsIn(sensor(200'000, resolution)), "");
        }
        SeriesMaker maker(2);
        std::vector<double> nights;
        std::vector<double> digits;
        std::vector<double> counter;
        std::vector<double> switched;
        for (int row = 0; row < 20'000; ++row) {
            nights.push_back(row % 24 < 10 ? 0 : 5 + maker.noise() / 10);
            digits.push_back(static_cast<double>(maker.between(0, 9)));
            counter.push_back(row);
            switched.push_back(row > 0 && maker.between(0, 50) > 0 ? switched.back()
                                                                   : static_cast<double>(maker.between(0, 1)));
        }
        for (const std::vector<double>& values : {nights, digits, counter, switched, maker.make(Shape::Walk, 20'000)}) {
            QCOMPARE(faultsIn(values), "");
        }
    }

    void flickerIsNoRepeatedBlock() {
        std::vector<double> values = sensor(4000, 0.001);
        SeriesMaker maker(3);
        for (int row = 1000; row < 2500; ++row) {
            values[row] = row % 2 == 0 ? 19 : 20 + static_cast<double>(maker.between(0, 1));
        }
        QCOMPARE(faultsIn(values), "");
    }

    void theCommandNamesTheColumns() {
        QTemporaryFile file;
        QVERIFY(file.open());
        const std::vector<double> first = sensor(600, 0.001);
        const std::vector<double> other = sensor(600, 0.001, 2);
        file.write("time,flow,=level\n");
        for (int row = 0; row < 600; ++row) {
            file.write(QByteArray::number(1'700'000'000 + 60 * (row + (row >= 300 ? 9 : 0))) + ',' +
                       QByteArray::number(first[row]) + ',' +
                       QByteArray::number(other[row >= 500 && row < 540 ? 500 : row]) + '\n');
        }
        file.close();
        QStringList listed;
        for (const auto each : runCli({"quality", file.fileName(), "--json"}).json()["entries"].toArray()) {
            const QJsonObject entry = each.toObject();
            listed << QStringLiteral("%1 %2+%3 %4")
                          .arg(entry["column"].toString())
                          .arg(entry["position"].toInt())
                          .arg(entry["length"].toInt())
                          .arg(entry["detail"].toString().left(6));
        }
        QCOMPARE(listed, (QStringList{"time 299+2 Gap in", "=level 500+40 Frozen"}));
        QVERIFY(runCli({"quality", file.fileName(), "--rows", "400:", "--format", "csv"})
                    .output.endsWith(",500,'=level\n"));
    }
};

const bool qualityAdded = addSuite<TestQuality>();

} // namespace refrain::test

#include "tst_quality.moc"
