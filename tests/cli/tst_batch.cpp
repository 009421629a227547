// `batch`, as a user would run it.
#include "engine/batch/FileSummary.h"
#include "engine/profile/ProfileCache.h"
#include "tests/cli/CliRun.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/Planted.h"
#include "tests/support/Suites.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>

using namespace refrain::test;

class BatchTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] QString pathOf(const QString& name) const { return m_folder.filePath(name); }

    void write(const QString& name, const QByteArray& text) const {
        QDir().mkpath(QFileInfo(pathOf(name)).path());
        QFile file(pathOf(name));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text) == text.size());
    }

    void writeSine(const QString& name, int rows) const {
        QByteArray text = "value\n";
        for (const double value : SeriesMaker(rows).make(Shape::NoisySine, rows)) {
            text += QByteArray::number(value) + '\n';
        }
        write(name, text);
    }

private slots:
    void initTestCase() {
        writeSine("data/a, first.csv", 900);
        write("data/b.csv", "name\nno\nnumbers\n");
        writeSine("data/c.TXT", 700);
        writeSine("data/within/d.csv", 500);
        write("data/.hidden.csv", "");
        write("data/notes.md", "");
    }

    void eachRowIsWhatAnalyzeFindsAndABadFileIsReported() {
        const CliRun run = runCli({"batch", pathOf("data"), "--json"});
        QCOMPARE(run.status, 2);
        QVERIFY(run.errors.contains("b.csv: ") && run.errors.contains("1 of 3 files") &&
                run.errors.contains("Passed over"));
        const QJsonArray rows = run.json().array();
        QCOMPARE(rows.size(), 3);
        QVERIFY(rows[1]["error"].isString() && rows[1]["motif_position"].isNull());
        for (const QJsonValue& row : {rows[0], rows[2]}) {
            const QJsonDocument alone = runCli({"analyze", row["file"].toString(), "--json"}).json();
            QVERIFY(row["error"].isNull() && row["window"].toInt() > 0);
            QCOMPARE(row["window"], alone["window"]);
            QCOMPARE(row["motif_match"], alone["motifs"][0]["positions"][1]);
            QCOMPARE(row["motif_distance"], alone["motifs"][0]["distance"]);
            QCOMPARE(row["anomaly_position"], alone["anomalies"][0]["position"]);
            QCOMPARE(row["anomaly_reasons"], alone["anomalies"][0]["reasons"]);
            QCOMPARE(row["regimes"], alone["regimes"]);
        }
    }

    void theOddFilesComeFirstAndSayHow() {
        struct Wave {
            QString told = {};
            double size = 1;
            double level = 20;
            double noise = 0.05;
            double period = 33.5;
        };
        std::vector<Wave> waves(6);
        waves.insert(waves.end(),
                     {{"is louder than in most files: it varies by 6.3", 9},
                      {"is louder", 9},
                      {"is quieter", 0.3},
                      {"is higher than in most files: it lies around 23, where 20 is usual.", 1, 23},
                      {"is rougher", 1, 20, 0.4},
                      {"is slower than in most files: it repeats every 67 rows, where 33", 1, 20, 0.05, 67}});
        for (std::size_t at = 0; at < waves.size(); ++at) {
            const Wave& wave = waves[at];
            QByteArray text = "value\n";
            for (const double value : planted::withNoise(670, at, wave.noise, [&](double row) {
                     return wave.level + wave.size * planted::sine(row, wave.period);
                 })) {
                text += QByteArray::number(value) + '\n';
            }
            write(QStringLiteral("runs/%1.csv").arg(at), text);
        }
        const QJsonArray rows = runCli({"batch", pathOf("runs"), "--rank", "--json"}).json().array();
        QCOMPARE(rows.size(), 12);
        for (int rank = 0; rank < rows.size(); ++rank) {
            const Wave& wave = waves.at(QFileInfo(rows[rank]["file"].toString()).baseName().toInt());
            const QString reason = rows[rank]["odd_reasons"][0].toString();
            QCOMPARE(wave.told.isEmpty(), rank >= 6);
            QVERIFY2(reason.contains(wave.told) && reason.isEmpty() == wave.told.isEmpty(), qPrintable(reason));
        }
    }

    void onlyAPairAtAGivenWindowNeedsTheProfile() {
        using namespace refrain;
        const Series series = seriesOf(SeriesMaker(1).make(Shape::NoisySine, 900));
        for (const SurveyOptions& options : {SurveyOptions{}, SurveyOptions{.window = 50}}) {
            const Task task{.device = DeviceChoice::Cpu, .profiles = std::make_shared<ProfileCache>()};
            const FileSummary summary = surveyFile("", series, options, task);
            QVERIFY(summary.motif && summary.anomaly);
            QCOMPARE(task.profiles->find(profileKeyOf(series.values(), std::nullopt, summary.window, {})) != nullptr,
                     options.window.has_value());
        }
    }

    void oneListOfAnalyzeNeedsNoProfileEither() {
        const CliRun whole = runCli({"analyze", pathOf("data/c.TXT"), "--json"});
        QVERIFY(whole.errors.contains("Computed in"));
        for (const QString list : {"motifs", "anomalies"}) {
            const CliRun alone = runCli({"analyze", pathOf("data/c.TXT"), "--only", list, "--json"});
            QVERIFY(!alone.errors.contains("Computed in") && !alone.json()[list].toArray().isEmpty());
            QCOMPARE(alone.json()[list], whole.json()[list]);
        }
    }

    void aLongSeriesIsAnalysedWithoutItsProfile() {
        writeSine("longer.csv", 100'001);
        const CliRun run = runCli({"analyze", pathOf("longer.csv"), "--json", "--device", "cpu"});
        const QJsonDocument found = run.json();
        QVERIFY(!run.errors.contains("Computed in") && found["variant"].isUndefined());
        QVERIFY(found["approximate"].isBool() && found["discords"].toArray().size() == 3);
    }

    void theTableMayLieAmongTheDataButReplacesNone() {
        const QString table = pathOf("data/within/table.csv");
        for (int run = 0; run < 2; ++run) {
            QCOMPARE(runCli({"batch", "-r", pathOf("data"), "--window", "600", "-o", table}).status, 2);
            const QByteArrayList lines = readFile(table).trimmed().split('\n');
            QCOMPARE(lines.size(), 5);
            QVERIFY(lines[1].contains("a, first.csv\",,value,900,600,") && lines[4].contains("longer than the series"));
        }
        const QByteArray data = readFile(pathOf("data/within/d.csv"));
        const CliRun refused = runCli({"batch", pathOf("data/within"), "-o", pathOf("data/within/d.csv")});
        QVERIFY(refused.status == 2 && refused.errors.contains("would overwrite"));
        QCOMPARE(readFile(pathOf("data/within/d.csv")), data);
    }

    void filesMayBeNamed() {
        const CliRun good = runCli({"batch", pathOf("data/c.TXT")});
        QVERIFY(good.status == 0 && good.output.startsWith("File") && good.output.count('\n') == 2);
        QVERIFY(runCli({"batch", pathOf("absent")}).output.contains("Not analysed"));
        QVERIFY(QDir().mkdir(pathOf("empty")));
        QVERIFY(runCli({"batch", pathOf("empty")}).errors.contains("no data file"));
    }

#ifdef Q_OS_UNIX
    void anInterruptKeepsTheRowsSoFar() {
        writeSine("long.csv", 150'000);
        QProcess process;
        startCli(process, {"batch", pathOf("data/c.TXT"), pathOf("data/b.csv"), pathOf("long.csv"), "--device", "cpu",
                           "-o", pathOf("all.csv")});
        process.setReadChannel(QProcess::StandardError);
        QVERIFY(process.waitForReadyRead(-1)); // The second file's error.
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QCOMPARE(finishCli(process).status, 130);
        QVERIFY(!QFile::exists(pathOf("all.csv")));
        QCOMPARE(readFile(pathOf("all.csv.partial")).count('\n'), 3);
    }
#endif
};

QTEST_GUILESS_MAIN(BatchTest)
#include "tst_batch.moc"
