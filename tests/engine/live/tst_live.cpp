// Files that are still being written: their lines, their profile, and what is new in them.
#include "engine/io/ReadTable.h"
#include "engine/live/ExtendProfile.h"
#include "engine/live/FileTail.h"
#include "engine/live/FollowedFile.h"
#include "engine/live/LiveRows.h"
#include "engine/live/NoveltyTrack.h"
#include "engine/live/Watcher.h"
#include "engine/series/prepare/Preparation.h"
#include "tests/cli/CliRun.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/BruteForce.h"
#include "tests/support/Planted.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suites.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>
#include <QTest>

namespace refrain::test::planted {

class TestLive : public QObject {
    Q_OBJECT

    static std::vector<double> metric(std::int64_t rows) {
        return withNoise(rows, 3, 0.05, [](double row) { return 10 + sine(row, 60); });
    }

    static std::vector<std::int64_t> watched(std::span<const double> values, const WatchOptions& options,
                                             std::size_t atATime) {
        Watcher watcher(options);
        std::vector<std::int64_t> positions;
        for (std::size_t row = 0; row < values.size(); row += atATime) {
            for (const Novelty& found : watcher.add(values.subspan(row, std::min(atATime, values.size() - row)))) {
                positions.push_back(found.position);
            }
        }
        return positions;
    }

private slots:
    void anExtendedProfileIsExact() {
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            SeriesMaker maker(seed);
            const std::int64_t window = maker.between(4, 40);
            const std::vector<double> values = maker.anything(500, window);
            std::int64_t rows = maker.between(window, 300);
            ProfileResult profile = *profileOf(std::span(values).first(rows), std::nullopt, window, {}, onCpu);
            while (rows < 500) {
                rows =
                    std::min<std::int64_t>(rows + (seed % 2 == 0 ? maker.between(1, 150) : maker.between(1, 20)), 500);
                profile = extendProfile(profile, std::span(values).first(rows), onCpu);
            }
            QCOMPARE(BruteForce(values, std::nullopt, window).faultIn(profile.profile), "");
        }
    }

    void aTailLosesNoLine() {
        const Scratch folder;
        const QString path = folder.write("log", "1\n2");
        FileTail tail(path.toStdString());
        const auto taken = [&] {
            std::string text = tail.take().text;
            return text + tail.take().text;
        };
        QCOMPARE(taken(), "1\n");
        folder.write("log", "2\n", QIODevice::Append);
        QCOMPARE(taken(), "22\n");

        folder.write("log", "3\n4", QIODevice::Append);
        QVERIFY(QFile::rename(path, path + ".1"));
        QCOMPARE(taken(), "3\n");
        folder.write("log.1", "4\n", QIODevice::Append);
        folder.write("log", "5\n");
        QCOMPARE(taken(), "44\n5\n");

        folder.write("log", "");
        QCOMPARE(taken(), "");
        folder.write("log", "6\n7\n8\n");
        QCOMPARE(taken(), "6\n7\n8\n");
        folder.write("log", "9\n10\n11\n12\n"); // Truncated, and longer than before by the time it is looked at.
        QCOMPARE(taken(), "9\n10\n11\n12\n");
    }

    void rowsThatTrickleInArePreparedLikeAWholeFile() {
        const std::string text = csvOf(walk(900, 1)).toStdString();
        const std::vector<std::string> steps{"smooth:8", "difference:3"};
        LiveRows rows({}, {}, steps);
        std::string pending;
        std::vector<double> given;
        for (std::size_t at = 0; at < text.size(); at += 101) {
            for (const auto& [series, more] :
                 rows.add(takeWholeLines(pending += text.substr(at, 101)), at + 101 >= text.size())) {
                given.insert(given.end(), more.columns[0].values.begin(), more.columns[0].values.end());
            }
        }
        const auto whole =
            prepareTable(std::make_shared<const Table>(importTable(DataSource::fromMemory(text, "v")).table), steps);
        QVERIFY(std::ranges::equal(given, whole->columns[0].values, [](double a, double b) {
            return std::isnan(a) ? std::isnan(b) : std::abs(a - b) < 1e-12;
        }));
    }

    void aFollowedFileIsTheOneThatOpeningGives_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("odd");
        QTest::addColumn<QString>("where");
        QTest::newRow("plain") << "2024-01-0%1 %2,a,%3\n" << "" << "";
        QTest::newRow("the second day settles the order") << "01/0%1/2024 %2,a,%3\n" << "" << "";
        QTest::newRow("a late row") << "2024-01-0%1 %2,a,%3\n" << "2024-01-01 20:01,a,7\n" << "";
        QTest::newRow("a word among the numbers") << "2024-01-0%1 %2,a,%3\n" << "2024-01-02 01:01,a,ERR\n" << "";
        QTest::newRow("a torn line") << "2024-01-0%1 %2,a,%3\n" << "2024-0\n" << "";
        QTest::newRow("rows that are not chosen") << "2024-01-0%1 %2,a,%3\n" << "2024-01-02 01:01,b,7\n" << "id=a";
    }

    void aFollowedFileIsTheOneThatOpeningGives() {
        QFETCH(QString, line);
        QFETCH(QString, odd);
        QFETCH(QString, where);
        const auto lines = [&](int first, int end) {
            QString text;
            for (int row = first; row < end; ++row) {
                text +=
                    line.arg(1 + row / 288).arg(QTime(0, 0).addSecs(row * 300).toString("hh:mm")).arg(sine(row, 60));
                text += row == 300 ? odd : "";
            }
            return text.toUtf8();
        };
        const Scratch folder;
        const DataSource file =
            DataSource::fromPath(folder.write("log.csv", "time,id,v\n" + lines(0, 250)).toStdString());
        ImportOptions options;
        options.where.assign(where.isEmpty() ? 0 : 1, where.toStdString());
        FollowedFile followed(sourceOf(file, options, std::make_shared<const Table>(importTable(file, options).table)),
                              {0, 2}, 0);
        for (int rows = 250; rows < 700; rows += 30) {
            folder.write("log.csv", lines(rows, rows + 30), QIODevice::Append);
            const Source grown = followed.look(nullptr, onCpu).value().source;
            options.lenient = grown.options.lenient;
            options.analysedColumn.reset();
            const Table opened = importTable(file, options).table;
            QVERIFY(grown.table->rows >= rows + 30);
            QCOMPARE(checksumOf(*grown.table), checksumOf(opened));
            QCOMPARE(grown.table->sourceRows, opened.sourceRows);
            QCOMPARE(grown.table->fileEnds, opened.fileEnds);
            QCOMPARE(grown.table->gaps, opened.gaps);
        }
    }

    void theMatchOfANewWindowIsTheNearest() {
        constexpr std::int64_t window = 30;
        std::vector<double> values = metric(2000);
        plant(values, {1500}, 40, chirp);
        live::History history{{values.begin(), values.begin() + 1000}};
        live::NoveltyTrack track(history, window, window);
        int judged = 0;
        while (history.end() < std::ssize(values)) {
            history.values.push_back(values[history.end()]);
            track.follow(history);
            if (const std::optional<live::NewWindow> found = track.judge(history, 0)) {
                const std::int64_t newest = history.end() - window;
                double nearest = HUGE_VAL;
                for (std::int64_t other = 0; other + window <= newest; ++other) {
                    nearest = std::min(nearest,
                                       centredDistance(history.window(newest, window), history.window(other, window)));
                }
                QVERIFY(std::abs(found->distance - nearest) < 1e-9);
                ++judged;
            }
        }
        QVERIFY(judged > 10);
    }

    void eachNewThingIsToldOnceHoweverTheRowsArrive() {
        std::vector<double> values = metric(9000);
        plant(values, {3000}, 40, chirp);
        std::copy_n(&values[3000], 40, &values[4800]);
        values[6000] += 3;
        std::fill_n(&values[7500], 100, values[7500]);
        const std::vector<std::int64_t> found = watched(values, {}, 9000);
        QVERIFY(areNear(found, {3000, 6000, 7500}, 30));
        QCOMPARE(watched(values, {}, 7), found);
        // A short history has forgotten the first chirp when the second comes.
        QVERIFY(areNear(watched(values, {.history = 1000}, 9000), {3000, 4800, 6000, 7500}, 30));
        QCOMPARE(watched(whiteNoise(9000, 1), {}, 9000).size(), 0U);
    }

    void aSpikeIsToldBesideMissingValues() {
        for (const RowRange absent : {RowRange{3001, 3002}, {2997, 3000}, {3001, 3008}, {2993, 3000}}) {
            std::vector<double> values = metric(4000);
            values[3000] += 5;
            std::fill_n(&values[absent.begin], absent.size(), std::nan(""));
            QVERIFY(areNear(watched(values, {}, 4000), {3000}, 5));
        }
    }

    void aDropoutIsNoShape() {
        std::vector<double> pulses =
            withNoise(6000, 1, 0.02, [](double row) { return std::fmod(row, 50) == 10 ? 3 : 0; });
        pulses[3010] = pulses[4010] = pulses[4011] = std::nan("");
        QCOMPARE(watched(pulses, {}, 6000).size(), 0U);
    }

    void aDriftIsToldAfterAWildValue() {
        for (const int wild : {300, 2000}) {
            std::vector<double> values = metric(6000);
            values[wild] = -9999;
            for (int row = 4000; row < 6000; ++row) {
                values[row] += (row - 4000) * 0.001;
            }
            const std::vector<std::int64_t> found = watched(values, {}, 6000);
            QVERIFY(areNear(found, wild < 512 ? std::vector<std::int64_t>{4600} : std::vector<std::int64_t>{wild, 4600},
                            300));
        }
    }

    void noiseThatFallsQuietOrIsSmoothedIsTold() {
        const std::vector<double> noise = whiteNoise(12'000, 8);
        QVERIFY(watched(noise, {}, 500).empty());
        std::vector<double> quiet = noise;
        std::vector<double> smooth = noise;
        for (std::size_t row = 9000; row < noise.size(); ++row) {
            quiet[row] /= 10;
            smooth[row] = 0.95 * smooth[row - 1] + 0.12 * noise[row];
        }
        for (const std::vector<double>& values : {quiet, smooth}) {
            QVERIFY(areNear(watched(values, {}, 500), {9000}, 100));
        }
    }

    void aSilenceIsToldUnlessItIsAHabit() {
        std::vector<double> values = metric(9000);
        for (int night = 0; night < 8; ++night) {
            std::fill_n(&values[600 + 900 * night], 120, std::nan(""));
        }
        std::fill(values.begin() + 8000, values.end(), std::nan(""));
        QCOMPARE(watched(values, {}, 9000), (std::vector<std::int64_t>{600, 1500, 2400, 3300, 4200, 8000}));
    }

    void eachSensorIsWatchedOnItsOwn_data() {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("line");
        QTest::newRow("long table") << "time,sensor,v,w\n" << "%1,%2,%3,%4\n";
        QTest::newRow("JSON Lines") << "" << R"({"time": %1, "sensor": "%2", "v": %3, "w": %4})" + QString("\n");
    }

    void eachSensorIsWatchedOnItsOwn() {
        QFETCH(QString, header);
        QFETCH(QString, line);
        const std::vector<double> values = metric(3000);
        QString text = header;
        for (int row = 0; row < 3000; ++row) {
            for (const QString id : {"a", "b"}) {
                // Seven dropped rows are no news. Then b stops, and later the whole log pauses.
                if (row / 7 != 200 && (id == "a" || row < 2000) && row / 100 != 25) {
                    text += line.arg(1'700'000'000 + 60 * row)
                                .arg(id)
                                .arg(id == "a" ? values[row] : 20 * values[2999 - row])
                                .arg(values[row] + (id == "a" && row == 1000 ? 5 : 0));
                }
            }
            text += row == 700 ? line.left(9) + '\n' : "";
        }
        QProcess process;
        startCli(process, {"watch", "-", "--all-columns"});
        process.write(text.toUtf8());
        process.closeWriteChannel();
        const CliRun run = finishCli(process);
        QVERIFY(run.status == 0 && run.errors.contains("several series") && run.errors.contains("cannot be read"));
        QStringList told;
        for (const QByteArray& each : run.output.trimmed().split('\n')) {
            const QJsonDocument alert = QJsonDocument::fromJson(each);
            told << QString::number(alert["position"].toInt()) + ' ' +
                        alert["columns"].toVariant().toStringList().join('+');
        }
        QCOMPARE(told, (QStringList{"1000 w (a)", "1992 v (b)+w (b)", "2492 v (a)+w (a)"}));
        QVERIFY(run.output.contains("No value for 1 h 41 min, where one every 1 min is usual."));
    }

    void theCommandSpeaksBeforeItsInputEnds() {
        std::vector<double> values = metric(3000);
        plant(values, {2500}, 40, chirp);
        QProcess process;
        startCli(process, {"watch", "-", "--sample-rate", "1", "--start-time", "2024-03-01 00:00"});
        process.write(csvOf(values) + "10.");
        QVERIFY(process.waitForReadyRead(200'000));
        const QJsonObject line = QJsonDocument::fromJson(process.readLine()).object();
        QVERIFY(std::abs(line["position"].toInt() - 2500) < 30 && line["length"].toInt() > 0);
        QVERIFY(line["score"].toDouble() > 1 && !line["reasons"].toArray().isEmpty());
        QVERIFY(line["time"].toString().startsWith("2024-03-01T00:41"));
        process.write("02\n");
        process.closeWriteChannel();
        const CliRun rest = finishCli(process);
        QCOMPARE(rest.status, 0);
        QCOMPARE(rest.output, "");
    }
};

const bool liveAdded = addSuite<TestLive>();

} // namespace refrain::test::planted

#include "tst_live.moc"

#include <QTime>
