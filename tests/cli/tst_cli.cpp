#include "engine/series/samples/BenchSeries.h"
#include "tests/cli/CliRun.h"
#include "tests/cli/ProfileCheck.h"
#include "tests/support/TestData.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

#ifdef Q_OS_UNIX
#include <csignal>
#endif

using namespace refrain;
using namespace refrain::test;

namespace {

QString dataFile(const QString& name) {
    return QString::fromStdU16String(std::filesystem::absolute(dataFolder()).u16string()) + '/' + name;
}

void writeFile(const QString& path, const QByteArray& contents) {
    QFile file(path);
    QVERIFY(file.open(QIODevice::WriteOnly));
    QCOMPARE(file.write(contents), contents.size());
}

QByteArray oneValueALine(const std::vector<double>& values) {
    QByteArray text;
    for (const double value : values) {
        text += QByteArray::number(value) + '\n';
    }
    return text;
}

std::vector<double> valuesIn(const QString& path) {
    std::vector<double> values;
    for (const QByteArray& line : readFile(path).trimmed().split('\n')) {
        values.push_back(line.toDouble());
    }
    return values;
}

CliRun cli(const QString& arguments) {
    return runCli(QProcess::splitCommand(arguments));
}

} // namespace

/// Runs in a folder of its own, where weather.csv has 200 timestamped rows and walk.txt has 500 bare values.
class TestCli : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        m_numeric = dataFile("numeric/");
        const QByteArray weather = readFile(dataFile("csv/plain_iso.csv"));
        QVERIFY(QDir::setCurrent(m_folder.path()));
        writeFile("weather.csv", weather);
        writeFile("walk.txt", oneValueALine(generateBenchSeries(BenchKind::Walk, 500)));
        writeFile("seven.txt", oneValueALine({0, 1, 2, 1, 0, 2, 4}));
        writeFile("four.txt", oneValueALine({5, 7, 9, 7}));
        writeFile("empty.csv", "");
        writeFile("words.csv", "name,colour\nant,red\nbee,yellow\ncat,black\n");
    }

    void cleanupTestCase() { QDir::setCurrent(QDir::tempPath()); }

    void profileMatchesTheReference_data() {
        QTest::addColumn<QJsonObject>("reference");
        const QJsonArray cases = QJsonDocument::fromJson(readFile(m_numeric + "cases.json")).array();
        QVERIFY(!cases.isEmpty());
        for (const QJsonValue entry : cases) {
            QTest::newRow(qPrintable(entry["name"].toString())) << entry.toObject();
        }
    }

    void profileMatchesTheReference() {
        QFETCH(const QJsonObject, reference);
        const QString input = m_numeric + reference["input"].toString();
        const int window = reference["window"].toInt();
        QStringList arguments{"profile", input, "--window", QString::number(window)};
        std::vector<double> b;
        if (reference["input_b"].isString()) {
            arguments << "--against" << m_numeric + reference["input_b"].toString();
            b = valuesIn(arguments.last());
        }
        const CliRun run = runCli(arguments);
        QVERIFY2(run.status == 0, run.errors);
        const QByteArray expected = readFile(m_numeric + reference["expected"].toString());
        QCOMPARE(profileFault(run.output, expected, valuesIn(input), b, window), "");
    }

    void profileHonoursColumnAndRows() {
        const CliRun run = cli("profile weather.csv --window 010 --column humidity --rows 12:112 --threads 1");
        QCOMPARE(run.status, 0);
        const QByteArrayList lines = run.output.trimmed().split('\n');
        QCOMPARE(lines.size(), 1 + 91);
        QCOMPARE(lines[0].trimmed(), "position,distance,index,time,neighbour_time,source_row");
        const QByteArrayList cells = lines[1].trimmed().split(',');
        QCOMPARE(cells[0], "0");
        QCOMPARE(cells[3], "2024-05-01T02:00:00");
        QCOMPARE(cells[5], "12");
        QCOMPARE(cli("profile weather.csv --window 10 --column 2 --rows 12:112 --threads 1").output, run.output);
        QVERIFY(cli("profile weather.csv --window 10 --rows 12:112").output != run.output);
        QVERIFY(run.errors.contains("% of pairs"));
        QVERIFY2(!run.errors.contains("Computing:"), "Progress is for terminals only.");
    }

    void seriesBFollowsTheColumnFlag() {
        const QString join = "profile weather.csv --window 10 --column humidity --json --against ";
        const QJsonDocument same = cli(join + "weather.csv --against-rows 5:50").json();
        QCOMPARE(same["against"]["column"], "humidity");
        QCOMPARE(same["profile"][20]["index"], 15);
        QCOMPARE(cli(join + "weather.csv --against-column 1").json()["against"]["column"], "temperature");
        QCOMPARE(cli(join + "walk.txt").json()["against"]["rows"], 500);
    }

    void windowWithNoNeighbourIsOnlyANotice() {
        const CliRun run = cli("profile walk.txt --window 499");
        QCOMPARE(run.status, 0);
        QCOMPARE(run.output.simplified(), "position,distance,index 0,inf,-1 1,inf,-1");
        QVERIFY2(run.errors.contains("neighbour"), run.errors);
        QCOMPARE(cli("analyze walk.txt --window 499 --json").json()["motifs"], QJsonArray());
    }

    /// With a window of 3, the allowed pairs of seven.txt have these correlations and plain squared distances:
    ///     0-2: -1, 8      0-3: 1/2, 2     0-4: 1, 5      1-3: -sqrt(3)/2, 5      1-4: 0, 10      2-4: -1, 21
    /// The two windows of four.txt have the shapes of windows 0 and 1. A star stands for either side of a tie.
    void kindsMatchWorkByHand_data() {
        QTest::addColumn<QString>("expected");
        QTest::newRow("--as correlation") << "position,correlation,index 0,1,4 1,0,4 2,-1,* 3,0.5,0 4,1,0";
        QTest::newRow("--kind nearest-distance") << "position,distance 0,0 1,2.449490 2,3.464102 3,1.732051 4,0";
        QTest::newRow("--kind left") << "position,distance,index 0,inf,-1 1,inf,-1 2,3.464102,0 3,1.732051,0 4,0,0";
        QTest::newRow("--profile-kind right --as correlation")
            << "position,correlation,index 0,1,4 1,0,4 2,-1,4 3,nan,-1 4,nan,-1";
        QTest::newRow("--metric plain")
            << "position,distance,index 0,1.414214,3 1,2.236068,3 2,2.828427,0 3,1.414214,0 4,2.236068,0";
        QTest::newRow("--kind k-nearest --neighbours 2 --threshold -0.5 --as correlation")
            << "position,rank,correlation,index 0,1,1,4 0,2,0.5,3 1,1,0,4 1,2,nan,-1 2,1,nan,-1 2,2,nan,-1 "
               "3,1,0.5,0 3,2,nan,-1 4,1,1,0 4,2,0,1";
        QTest::newRow("--kind k-nearest --neighbours 1 --metric plain --threshold 2")
            << "position,rank,distance,index 0,1,1.414214,3 1,1,inf,-1 2,1,inf,-1 3,1,1.414214,0 4,1,inf,-1";
        QTest::newRow("--kind sum") << "position,sum 0,1.5 1,0 2,0 3,0.5 4,1";
        QTest::newRow("--kind sum --threshold -0.9") << "position,sum 0,1.5 1,-0.866025 2,0 3,-0.366025 4,1";
        QTest::newRow("--kind summary --grid 2x2 --as correlation")
            << "grid_row,grid_column,position,correlation,index 0,0,*,-1,* 0,1,0,1,4 1,0,4,1,0 1,1,-1,nan,-1";
        QTest::newRow("--kind summary --grid 1x9 --against four.txt --rows 0:4")
            << "grid_row,grid_column,position,distance,index 0,0,0,0,0 0,1,1,0,1";
        QTest::newRow("--kind sum --threshold 0.25 --against four.txt") << "position,sum 0,1 1,1 2,0 3,0.5 4,1";
    }

    void kindsMatchWorkByHand() {
        QFETCH(QString, expected);
        const CliRun run = cli(QString("profile seven.txt --window 3 ") + QTest::currentDataTag());
        QVERIFY2(run.status == 0, run.errors);
        const QRegularExpression separator("[ ,]");
        const QStringList cells = QString(run.output.simplified()).split(separator);
        const QStringList wanted = expected.split(separator);
        QVERIFY2(cells.size() == wanted.size(), run.output);
        for (qsizetype i = 0; i < cells.size(); ++i) {
            bool isNumber = false;
            const double error = std::abs(cells[i].toDouble(&isNumber) - wanted[i].toDouble());
            QVERIFY2(wanted[i] == "*" || cells[i] == wanted[i] || (isNumber && error < 1e-5), run.output);
        }
    }

    void singlePrecisionIsLabelledApproximate() {
        const QString profile = "profile walk.txt --window 20 --json --as correlation";
        const CliRun exact = cli(profile);
        QCOMPARE(cli(profile + " --precision ultra").json()["exact"], true);
        const CliRun single = cli(profile + " --precision single");
        QVERIFY(single.errors.contains("approximate") && !exact.errors.contains("approximate"));
        QCOMPARE(single.json()["precision"], "single");
        QCOMPARE(single.json()["approximate"], true);
        QCOMPARE(exact.json()["approximate"], false);
        const QJsonArray rows = single.json()["profile"].toArray();
        const QJsonArray exactRows = exact.json()["profile"].toArray();
        QCOMPARE(rows.size(), 481);
        for (qsizetype i = 0; i < rows.size(); ++i) {
            QVERIFY(std::abs(rows[i]["correlation"].toDouble() - exactRows[i]["correlation"].toDouble()) < 1e-3);
        }
        for (const QString command : {"profile", "analyze", "analyze --only motifs --format csv", "bench"}) {
            QVERIFY(cli(command + " walk.txt --window 20 --precision single").output.contains("approximate"));
        }
    }

    void benchTakesEveryListedKindAndBlockSize() {
        const QJsonValue variant = cli("variants --json").json().array().last();
        QVERIFY(!variant["kinds"].toArray().isEmpty());
        const QJsonValue blockSize = variant["block_sizes"].toArray().last();
        for (const QJsonValue kind : variant["kinds"].toArray()) {
            const QJsonDocument report =
                cli(QString("bench --json --kind noise --length 500 --profile-kind %1 --variant %2 --block-size %3")
                        .arg(kind.toString(), variant["id"].toString(), QString::number(blockSize.toInt())))
                    .json();
            QCOMPARE(report["series"], "noise");
            QCOMPARE(report["profile_kind"], kind);
            QCOMPARE(report["block_size"], blockSize);
        }
    }

    void analyzeFindsWhatWasPlanted() {
        const QStringList arguments{"analyze", m_numeric + "motif_and_discord.txt", "--window", "80", "--top", "2"};
        const QJsonDocument found = runCli(QStringList(arguments) << "--json").json();
        QCOMPARE(found["window"], 80);
        QCOMPARE(found["motifs"].toArray().size(), 2);
        const QJsonValue pair = found["motifs"][0]["positions"];
        QVERIFY(std::abs(pair[0].toInt() - 320) < 80);
        QCOMPARE(pair[1].toInt() - pair[0].toInt(), 1120);
        QVERIFY(std::abs(found["discords"][0]["position"].toInt() - 900) < 80);
        const QJsonValue anomaly = found["anomalies"][0];
        QVERIFY(std::abs(anomaly["position"].toInt() - 900) < 80);
        QVERIFY(anomaly["score"].toDouble() > found["anomalies"][1]["score"].toDouble());
        QVERIFY(!found["anomaly_windows"].toArray().isEmpty() && anomaly["confident"].toBool());
        QVERIFY(anomaly["reasons"][0].toString().contains("usual"));

        const QByteArray table = runCli(arguments).output;
        QVERIFY(table.contains("Motifs") && table.contains(QByteArray::number(pair[1].toInt())));
        QVERIFY(table.contains("Anomalies") && table.contains(QByteArray::number(anomaly["position"].toInt())));
    }

    void analyzeSuggestsAWindow() {
        writeFile("sine.txt", oneValueALine(generateBenchSeries(BenchKind::Sine, 2000)));
        for (const char* arguments : {"analyze sine.txt --json", "analyze sine.txt --json --window auto"}) {
            const CliRun run = cli(arguments);
            QCOMPARE(run.json()["window"], 97);
            QVERIFY(run.errors.contains("window of 97"));
        }
    }

    void outputGoesToAFile() {
        const CliRun run = cli("profile walk.txt --window 20 --output out.JSON");
        QCOMPARE(run.status, 0);
        QCOMPARE(run.output, "");
        QCOMPARE(QJsonDocument::fromJson(readFile("out.JSON"))["profile"].toArray().size(), 481);
        QCOMPARE(cli("profile walk.txt --window 20 --output out.dat --format csv").status, 0);
        QVERIFY(readFile("out.dat").startsWith("position,"));
        QCOMPARE(cli("analyze weather.csv --window 12 --only anomalies --output out.csv").status, 0);
        QCOMPARE(readFile("out.csv").count("2024-05-"), 3 * 2);
    }

    void findingsGoToAWorkbook() {
#ifdef REFRAIN_LACKS_XLSX_WRITER
        QSKIP("This build has no libxlsxwriter.");
#endif
        QCOMPARE(cli("analyze weather.csv --window 12 --output out.xlsx").status, 0);
        const QJsonDocument sheet = cli("inspect out.xlsx --sheet Anomalies --json").json();
        QCOMPARE(sheet["sheets"].toVariant().toStringList(), (QStringList{"Motifs", "Anomalies", "Kinds", "Regimes"}));
        QCOMPARE(sheet["rows"].toInt(), 3);
        QVERIFY(sheet["first_time"].toString().startsWith("2024-05-"));
    }

    void savedChoicesYieldToFlags() {
        QCOMPARE(cli("inspect walk.txt --skip-rows 100 --save-choices choices.json").status, 0);
        QCOMPARE(cli("inspect walk.txt --choices choices.json --json").json()["rows"].toInt(), 400);
        QCOMPARE(cli("inspect walk.txt --skip-rows 10 --choices choices.json --json").json()["rows"].toInt(), 490);
    }

    void redirectedInputIsNotOverwritten() {
        const QByteArray before = readFile("walk.txt");
        QProcess process;
        process.setStandardInputFile("walk.txt");
        startCli(process, {"profile", "-", "--window", "20", "-o", "walk.txt"});
        QCOMPARE(finishCli(process).status, 2);
        QCOMPARE(readFile("walk.txt"), before);
    }

    void everyListedVariantCanBeNamed() {
        const QJsonArray devices = cli("devices --json").json().array();
        QVERIFY(!devices.isEmpty());
        QCOMPARE(devices.last()["id"], "cpu");
        QVERIFY(cli("devices").output.contains("cpu"));

        const QJsonArray variants = cli("variants --json").json().array();
        QVERIFY(!variants.isEmpty());
        for (const QJsonValue variant : variants) {
            QVERIFY(variant["family"].isString() && variant["exact"].isBool());
            QVERIFY(variant["device"] == "cpu" || variant["device"] == "gpu");
            const CliRun run =
                cli("bench --json --length 2000 --window 256 --repeats 1 --variant " + variant["id"].toString());
            if (variant["available"].toBool()) {
                QCOMPARE(run.json()["variant"], variant["id"]);
            } else {
                QCOMPARE(run.status, 2);
            }
        }
    }

    void devicesCanBeMeasured() {
        const QJsonValue cpu = cli("devices --measure --json").json().array().last();
        QCOMPARE(cpu["rates"][1]["id"], "fp64");
        QVERIFY(cpu["rates"][1]["multiply_adds_per_second"].toDouble() > 0);
        QVERIFY(cpu["rates"][2]["bytes_per_second"].toDouble() > 0);
        QVERIFY(cpu["ceilings"][0]["pairs_per_second"].toDouble() > 0);
    }

    void benchReportsItsRuns() {
        const QJsonDocument report = cli("bench --json --kind sine --length 3000 --window 64 --device cpu").json();
        QCOMPARE(report["device"], "cpu");
        QCOMPARE(report["run_seconds"].toArray().size(), 3);
        QVERIFY(report["run_seconds"].toArray().contains(report["seconds"]));
        QVERIFY(report["cold_seconds"].toDouble() > 0);
        QCOMPARE(report["pairs_per_second"].toDouble(), 3000.0 * 3000 / 2 / report["seconds"].toDouble());
        QCOMPARE(report["paths"]["sieve_share"].toDouble() + report["paths"]["diagonal_share"].toDouble() +
                     report["paths"]["index_share"].toDouble(),
                 1.0);
        QVERIFY(cli("bench weather.csv --window 10").output.contains("weather.csv, 200 points"));
    }

    void helpAndVersion() {
        QVERIFY(cli("--help").output.contains("analyze"));
        const CliRun run = cli("profile --help");
        QCOMPARE(run.status, 0);
        QVERIFY(run.output.contains("--against"));
        QVERIFY(cli("--version").output.startsWith("refrain-cli "));
    }

    void badInput_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("profile absent.csv --window 10") << "absent.csv";
        QTest::newRow("profile . --window 10") << "is a folder";
        QTest::newRow("profile walk.txt --window 10 --against .") << "is a folder";
        QTest::newRow("profile empty.csv --window 10") << "is empty|no data";
        QTest::newRow("profile words.csv --window 3") << "numeric|number";
        QTest::newRow("profile walk.txt") << "--window is required";
        QTest::newRow("profile walk.txt --window 2") << "at least 3";
        QTest::newRow("profile walk.txt --window -5") << "at least 3";
        QTest::newRow("profile walk.txt --window 7.5") << "whole number";
        QTest::newRow("profile walk.txt --window 501") << "500";
        QTest::newRow("profile walk.txt --window 1d") << "no times";
        QTest::newRow("analyze walk.txt --mask-below nan") << "needs a number";
        QTest::newRow("similar walk.txt") << "no pattern";
        QTest::newRow("similar walk.txt --like 0:50 --similarity 2") << "-1 to 1";
        QTest::newRow("similar walk.txt --motif 90 --window 50") << "no motif 90";
        QTest::newRow("compare walk.txt --window 10") << "nothing to compare";
        QTest::newRow("channels walk.txt --window 10") << "2 to 32";
        QTest::newRow("windows walk.txt --between 50:10") << "shortest first";
        QTest::newRow("regimes walk.txt --curves") << "--json";
        QTest::newRow("analyze walk.txt --mask 490:600") << "500";
        QTest::newRow("analyze walk.txt --save walk.txt") << "overwrite";
        QTest::newRow("report walk.txt") << "not a Refrain project";
        QTest::newRow("profile walk.txt --window 300 --against weather.csv") << "200";
        QTest::newRow("profile weather.csv --window 10 --column wind") << "wind.*temperature";
        QTest::newRow("profile walk.txt --window 10 --rows 7") << "A:B";
        QTest::newRow("profile walk.txt --window 10 --rows 0:501") << "500";
        QTest::newRow("profile walk.txt --window 10 --device gpu") << "GPU.*CPU";
        QTest::newRow("profile walk.txt --window 10 --device abacus") << "auto, cpu, gpu";
        QTest::newRow("profile walk.txt --window 10 --variant nonsense") << "nonsense";
        QTest::newRow("profile walk.txt --window 10 --output ./walk.txt") << "overwrite";
        QTest::newRow("profile walk.txt --window 10 --against weather.csv --output weather.csv") << "overwrite";
        QTest::newRow("profile walk.txt --window 10 --output absent/out.csv") << "folder does not exist";
        QTest::newRow("profile walk.txt --window 10 --kind walk") << "nearest, nearest-distance, left";
        QTest::newRow("profile walk.txt --window 10 --neighbours 2") << "--profile-kind k-nearest";
        QTest::newRow("profile walk.txt --window 10 --kind k-nearest --neighbours 257") << "256";
        QTest::newRow("profile walk.txt --window 10 --grid 2x2") << "--profile-kind summary";
        QTest::newRow("profile walk.txt --window 10 --kind summary --grid 20") << "100x200";
        QTest::newRow("profile walk.txt --window 10 --kind summary --grid 0x5") << "--grid.*at least 1";
        QTest::newRow("profile walk.txt --window 10 --threshold 0.5") << "no threshold";
        QTest::newRow("profile walk.txt --window 10 --kind sum --threshold 0,5") << "needs a number";
        QTest::newRow("profile walk.txt --window 10 --kind sum --threshold -2") << "-1 to 1";
        QTest::newRow("profile walk.txt --window 10 --kind sum --as distance") << "no distance";
        QTest::newRow("profile walk.txt --window 10 --kind sum --metric plain") << "normalised";
        QTest::newRow("profile walk.txt --window 10 --metric plain --as correlation") << "no correlation";
        QTest::newRow("profile walk.txt --window 10 --block-size 64") << "variant";
        QTest::newRow("bench --kind left") << "walk, noise, sine";
        QTest::newRow("analyze walk.txt --top 0") << "at least 1";
        QTest::newRow("analyze walk.txt --format csv") << "--only";
        QTest::newRow("bench walk.txt --length 100") << "excludes";
        QTest::newRow("dance") << "dance.*--help";
        QTest::newRow(" ") << "No command";
    }

    void badInput() {
        QFETCH(QString, cause);
        QProcessEnvironment withoutGpu = QProcessEnvironment::systemEnvironment();
        withoutGpu.insert("CUDA_VISIBLE_DEVICES", "-1");
        QProcess process;
        process.setProcessEnvironment(withoutGpu);
        startCli(process, QProcess::splitCommand(QString(QTest::currentDataTag())));
        const CliRun run = finishCli(process);
        QCOMPARE(run.status, 2);
        QCOMPARE(run.output, "");
        const QRegularExpression pattern("Error: .*(" + cause + ")", QRegularExpression::CaseInsensitiveOption);
        QVERIFY2(QString(run.errors).contains(pattern), run.errors);
    }

    void fullDiskIsAFailure() {
        if (!QFile::exists("/dev/full")) {
            QSKIP("Needs /dev/full.");
        }
        QProcess redirected;
        redirected.setStandardOutputFile("/dev/full");
        startCli(redirected, {"analyze", "walk.txt"});
        for (const CliRun& run : {finishCli(redirected), cli("profile walk.txt --window 10 --output /dev/full")}) {
            QCOMPARE(run.status, 1);
            QVERIFY2(run.errors.contains("disk is full"), run.errors);
        }
    }

    void interruptKeepsTheOldOutput() {
#ifdef Q_OS_UNIX
        writeFile("long.txt", oneValueALine(generateBenchSeries(BenchKind::Noise, 1'000'000)));
        QVERIFY(QDir().mkdir("results"));
        writeFile("results/out.csv", "old");
        QProcess process;
        process.setReadChannel(QProcess::StandardError);
        startCli(process, QProcess::splitCommand(u"profile long.txt --window auto --device cpu -o results/out.csv"));
        QVERIFY(process.waitForReadyRead(-1)); // The notice of the window comes just before the computation.
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        const CliRun run = finishCli(process);
        QCOMPARE(run.status, 130);
        QVERIFY2(!run.errors.contains("Computed"), run.errors);
        QCOMPARE(readFile("results/out.csv"), "old");
        QCOMPARE(QDir("results").entryList(QDir::Files | QDir::Hidden), QStringList{"out.csv"});
#else
        QSKIP("Needs POSIX signals.");
#endif
    }

private:
    QTemporaryDir m_folder;
    QString m_numeric;
};

QTEST_GUILESS_MAIN(TestCli)
#include "tst_cli.moc"
