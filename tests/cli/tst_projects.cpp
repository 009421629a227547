// Projects from the command line: no command loses what another has written.
#include "tests/cli/CliRun.h"
#include "tests/support/Spikes.h"
#include "tests/support/TestData.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <array>
#include <cmath>
#include <memory>

using namespace refrain::test;

class TestProjects : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    QString m_project;

    QString write(const QString& name, const QByteArray& text) const {
        QFile file(m_folder->filePath(name));
        return file.open(QIODevice::WriteOnly) && file.write(text) == text.size() ? file.fileName() : QString();
    }

    QString writeWave(const QString& name, int rows) const {
        QByteArray text = "level\n";
        for (int row = 0; row < rows; ++row) {
            text += QByteArray::number(std::sin(row / 4.0) + 0.1 * std::sin(row * row) + (row == 150 ? 2 : 0)) + '\n';
        }
        return write(name, text);
    }

    static QByteArray jsonList(const QByteArray& name, double period) {
        QByteArrayList rows;
        for (int row = 0; row < 300; ++row) {
            rows << "{\"v\":" + QByteArray::number(std::sin(row / period) + 0.1 * std::sin(row * row)) + '}';
        }
        return '"' + name + "\":[" + rows.join(',') + ']';
    }

    [[nodiscard]] CliRun save(const QString& data, const QStringList& more = {}) const {
        return runCli(QStringList{"analyze", data, "--window", "25", "--json", "--save", m_project} + more);
    }

    [[nodiscard]] QStringList noteCommand(const QString& rows, const QString& label) const {
        return {"note", m_project, "--at", rows, "--label", label};
    }

    [[nodiscard]] QStringList labels() const {
        QStringList all;
        for (const auto entry : runCli({"note", m_project, "--json"}).json()["entries"].toArray()) {
            all << entry.toObject()["label"].toString();
        }
        return all;
    }

private slots:
    void init() {
        m_folder = std::make_unique<QTemporaryDir>();
        m_project = m_folder->filePath("p.refrain");
        QCOMPARE(save(writeWave("in.csv", 400)).status, 0);
        QCOMPARE(runCli(noteCommand("300:320", "Valve")).status, 0);
    }

    void everyConfidentAnomalyIsListedUnlessTopCutsThem() {
        const QString data = write("spikes.csv", spikes::csv());
        const QJsonObject all = runCli({"anomalies", data, "--json"}).json().object();
        QCOMPARE(all["anomalies"].toArray().size(), 12);
        QCOMPARE(all["kinds"].toArray().size(), 2);
        QCOMPARE(all["kinds"][0]["count"].toInt(), 8);
        QCOMPARE(all["kinds"][1]["what"].toString(), "dip");
        QCOMPARE(all["anomalies"][0]["duration"].toDouble(), 60 * all["anomalies"][0]["length"].toDouble());

        const CliRun cut = runCli({"anomalies", data, "--json", "--top", "10"});
        QCOMPARE(cut.json()["anomalies"].toArray().size(), 10);
        QCOMPARE(cut.json()["confident_anomalies"].toInt(), 12);
        QVERIFY(cut.errors.contains("12 anomalies are confident, and the list is cut after 10"));
    }

    void theScoresHaveARowForEachRow() {
        const QString data = write("spikes.csv", spikes::csv());
        const QString path = m_folder->filePath("scores.csv");
        const CliRun run = runCli({"anomalies", data, "--all-columns", "--mask", "0:10", "--json", "--scores", path});
        const QByteArrayList lines = readFile(path).trimmed().split('\n');
        QCOMPARE(lines.size(), spikes::rows + 1);
        QCOMPARE(lines[0], "position,time,score,score_level,score_other");
        QCOMPARE(lines[1], "0,2024-03-01T00:00:00Z,nan,nan,nan");
        const QByteArrayList spike = lines[spikes::up[0] + 1].split(',');
        const double threshold = run.json()["anomaly_threshold"].toDouble();
        QVERIFY(spike[2].toDouble() >= threshold && spike[3].toDouble() >= threshold &&
                spike[4].toDouble() < threshold);
        QCOMPARE(runCli({"anomalies", data, "--scores", data}).status, 2);
        QCOMPARE(runCli({"analyze", data, "--only", "motifs", "--scores", path}).status, 2);
    }

    void aKindIsLabelledAtOnceAndReported() {
        m_project = m_folder->filePath("spikes.refrain");
        QCOMPARE(runCli({"analyze", write("spikes.csv", spikes::csv()), "--save", m_project}).status, 0);
        const auto labelled = [&](const QString& kind, const QString& label) {
            const CliRun run = runCli({"events", m_project, "--kind", kind, "--label", label, "--format", "csv"});
            return std::pair(run.output.count('\n') - 1, run.output.count('\n' + label.toUtf8() + ','));
        };
        QCOMPARE(labelled("K2", "dropout"), (std::pair<qsizetype, qsizetype>{4, 4}));
        QCOMPARE(labelled("K1", "surge"), (std::pair<qsizetype, qsizetype>{12, 8}));
        QCOMPARE(labelled("K2", "glitch"), (std::pair<qsizetype, qsizetype>{12, 4}));
        QVERIFY(runCli({"events", m_project, "--kind", "K3"}).errors.contains("from K1 to K2"));

        const QByteArray report = runCli({"report", m_project, "--include", "anomalies"}).output;
        QCOMPARE(report.count("<circle"), 12);
        QCOMPARE(report.count("K2 dip"), 4);
        QVERIFY(report.contains("Anomaly score") && report.contains("<h3>Kinds</h3>"));
    }

    void savingAgainKeepsTheNotes() {
        const QString data = m_folder->filePath("in.csv");
        const CliRun again = save(data, {"--top", "1"});
        QVERIFY(again.status == 0 && again.errors.contains("keeps the notes"));
        QCOMPARE(runCli({"profile", data, "--window", "9", "--save", m_project}).status, 0);
        QCOMPARE(labels(), QStringList{"Valve"});
    }

    void savingAnotherFileAddsIt() {
        QCOMPARE(save(writeWave("other.csv", 300)).status, 0);
        QCOMPARE(runCli(noteCommand("10:20", "Other")).status, 0);
        QCOMPARE(runCli(noteCommand("10:20", "First") << "--file" << "in.csv").status, 0);
        QCOMPARE(labels(), (QStringList{"Other", "First", "Valve"}));
        const QByteArray page = runCli({"report", m_project}).output;
        QCOMPARE(page.count("<h1>"), 2);
        QCOMPARE(page.count("<b>Valve</b>"), 1);
        QCOMPARE(runCli({"note", m_project, "--file", "absent.csv"}).status, 2);
    }

    void aSecondSheetIsASecondSeries() {
        const QString book = write("two.json", "{" + jsonList("A", 4) + ',' + jsonList("B", 7) + '}');
        QCOMPARE(save(book).status, 0);
        QCOMPARE(runCli({"events", m_project, "--add", "145:155", "--verdict", "rejected"}).status, 0);
        QCOMPARE(save(book, {"--sheet", "B"}).status, 0);
        QCOMPARE(runCli({"events", m_project, "--json"}).json()["entries"].toArray().size(), 0);
        QCOMPARE(save(book, {"--sheet", "a"}).status, 0);
        QCOMPARE(runCli({"events", m_project, "--json"}).json()["entries"].toArray().size(), 1);
        QCOMPARE(runCli({"note", m_project, "--file", "two.json"}).status, 2);
        QCOMPARE(runCli({"note", m_project, "--file", "two.json (B)"}).status, 0);
        const QByteArray page = runCli({"report", m_project}).output;
        QVERIFY(page.count(">Anomalies<") == 3 && page.contains("(A)</h1>") && page.contains("(B)</h1>"));

        // A sheet that is put in front of the default one does not take its place.
        QCOMPARE(save(book).status, 0);
        write("two.json", "{" + jsonList("New", 9) + ',' + jsonList("A", 4) + ',' + jsonList("B", 7) + '}');
        QCOMPARE(runCli({"events", m_project, "--json"}).json()["entries"][0]["position"].toInteger(), 145);
    }

    void aLaterSaveKeepsAFormulasSeries() {
        QCOMPARE(save(m_folder->filePath("in.csv"), {"--prepare", "formula:power=level*level"}).status, 0);
        QCOMPARE(save(m_folder->filePath("in.csv")).status, 0);
        const QByteArray page = runCli({"report", m_project}).output;
        QVERIFY(page.count("<h1>") == 2 && page.contains("in.csv: power"));
        QCOMPARE(labels(), QStringList{"Valve"});
    }

    void aNoteFollowsAJoin() {
        const QString data = m_folder->filePath("in.csv");
        const QString other = writeWave("other.csv", 350);
        const auto noteRow = [&] { return runCli({"note", m_project, "--json"}).json()["entries"][0]["source_row"]; };
        QVERIFY(save(data, {"--join", other}).errors.contains("had other rows"));
        QCOMPARE(noteRow().toInteger(), 300);
        QCOMPARE(save(other, {"--join", data}).status, 0);
        QCOMPARE(noteRow().toInteger(), 650);
        QCOMPARE(labels(), QStringList{"Valve"});
    }

    void notesAtTheSameTimeAreAllKept() {
        std::array<QProcess, 12> writers;
        for (int writer = 0; writer < std::ssize(writers); ++writer) {
            startCli(writers[writer], noteCommand(QStringLiteral("%1:%2").arg(writer).arg(writer + 5), "n"));
        }
        for (QProcess& writer : writers) {
            QCOMPARE(finishCli(writer).status, 0);
        }
        QCOMPARE(labels().size(), std::ssize(writers) + 1);
    }

    void aNoteBeyondAShortenedFileIsListedAndKept() {
        writeWave("in.csv", 200);
        const CliRun listed = runCli({"note", m_project});
        QVERIFY(listed.output.contains("Valve,300,20,") && listed.errors.contains("beyond the series"));
        QVERIFY(runCli({"report", m_project}).output.contains("<b>Valve</b>"));
        QCOMPARE(save(m_folder->filePath("in.csv")).status, 0);
        writeWave("in.csv", 400);
        QCOMPARE(runCli({"note", m_project, "--json"}).json()["entries"][0]["source_row"].toInteger(), 300);

        writeWave("in.csv", 200);
        QCOMPARE(runCli(noteCommand("300:320", "")).status, 0);
        QCOMPARE(labels(), QStringList());
    }

    void theReportFollowsTheProjectsMasks() {
        const QString data = m_folder->filePath("in.csv");
        const auto topOf = [](const CliRun& run) { return run.json()["anomalies"][0]["position"].toInteger(); };
        const qint64 masked = topOf(save(data, {"--mask", "100:200"}));
        QVERIFY(topOf(save(data)) != masked);
        QVERIFY(runCli({"report", m_project})
                    .output.contains("<b>A1</b><td class=\"brief\"><td>" + QByteArray::number(masked) + '<'));
    }

    void aDamagedProjectIsNotReplaced() {
        const QByteArray cut = readFile(m_project).chopped(10);
        write("p.refrain", cut);
        const CliRun run = save(m_folder->filePath("in.csv"));
        QVERIFY(run.status == 2 && run.errors.contains("damaged") && run.output.isEmpty());
        QCOMPARE(readFile(m_project), cut);
    }

    void aNoteCanBeAddedToVersion1() {
        write("p.refrain", readFile(QFileInfo(dataFolder() / "projects" / "version-1.refrain").filePath()));
        QCOMPARE(runCli(noteCommand("60:70", "New")).status, 0);
        QCOMPARE(labels(), (QStringList{"Restart", "New"}));
        QVERIFY(runCli({"report", m_project}).output.contains("<h2>Regimes"));
    }

    void theCommandLineAddsItsFlagsToTheEnginesWords_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QByteArray>("hint");
        const auto add = [](const char* hint, const QByteArray& text, const QStringList& flags = {}) {
            QTest::newRow(hint) << text << flags << QByteArray(hint);
        };
        const QByteArray timed = "t,v\n2024-01-01,1\n2024-01-02,5\n2024-01-03,2\n";
        add("--day-order month-first", "t,v\n01/02/2023,1\n02/02/2023,5\n03/02/2023,2\n03/03/2023,2\n");
        add("--century-start", "t,v\n21/02/23,1\n22/02/23,5\n23/02/23,2\n");
        add("--separator none", "1,25\n2,50\n3,75\n");
        add("--decimal", "a;b\n1,234;2\n2,345;3\n3,456;1\n");
        add("--lenient", timed + "2024-01-04,1,7\n2024-01-05,1\n2024-01-06,1\n");
        add("--no-time", timed + ",1\n2024-01-05,1\n2024-01-06,1\n");
        add("--gaps", timed + "2024-01-09,1\n");
        add("--fill-value", timed + "2024-01-04,-9999\n");
        add("--skip-rows", timed, {"--skip-rows", "9"});
        add("--unit-rows", timed, {"--unit-rows", "-1"});
        add("--thousands", timed, {"--decimal", "comma", "--thousands", "comma"});
        add("--resample", timed, {"--resample", "0"});
        add("--time-column", "v\n1\n5\n2\n", {"--resample", "1"});
    }

    void theCommandLineAddsItsFlagsToTheEnginesWords() {
        QFETCH(QByteArray, text);
        QFETCH(QStringList, flags);
        QFETCH(QByteArray, hint);
        const QByteArray said = runCli(QStringList{"inspect", write("odd.csv", text)} + flags).errors;
        QVERIFY2(said.contains(hint), said.constData());
    }
};

QTEST_GUILESS_MAIN(TestProjects)
#include "tst_projects.moc"
