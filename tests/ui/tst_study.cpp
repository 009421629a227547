// One study in the real window: one anomaly list, results side by side, several files, undo, and notes that stay.
#include "tests/cli/CliRun.h"
#include "tests/support/Suites.h"
#include "tests/support/TestData.h"
#include "tests/ui/WindowDriver.h"
#include "ui/panels/ImportDialog.h"

#include <QComboBox>
#include <QFileDialog>
#include <QJsonArray>
#include <QJsonObject>
#include <QLineEdit>
#include <QListWidget>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTabBar>
#include <QTest>

#include <cmath>

using namespace refrain;
using namespace refrain::test;
using ui::Command;

namespace {

/// Two waves of period 50, a row a minute, with ten rows absent after row 500. The first has a stretch that is raised,
/// which no discord by shape sees; the second has a notch.
QByteArray pumpCsv(int rows = 3000) {
    const QDateTime start = QDateTime::fromString("2024-03-01T00:00:00Z", Qt::ISODate);
    QByteArray text = "time,flow,pressure\n";
    for (std::int64_t row = 0; row < rows; ++row) {
        const auto at = static_cast<double>(row);
        const double wave = std::sin(at * 0.04 * M_PI);
        const double noise = 0.05 * std::sin(at * at);
        const double lift = 3 * std::exp(-std::pow((at - 1800) / 150, 2));
        text += start.addSecs(60 * (row + (row > 500 ? 10 : 0))).toString(Qt::ISODate).toLatin1() + ',' +
                QByteArray::number(wave + noise + lift + (row == 900 ? 0.4 : 0)) + ',' +
                QByteArray::number(row >= 2400 && row < 2420 ? -2 : wave - noise) + '\n';
    }
    return text;
}

struct Analyst : WindowDriver {
    Analyst() { give(Command::RunOnOpening); }

    [[nodiscard]] const Study& study() const { return context.document.study(); }
    [[nodiscard]] const std::vector<ListedNote>& notes() const { return context.workspace.annotations().notes; }

    [[nodiscard]] QStringList tabs() const {
        QStringList titles;
        for (int tab = 0; tab < find<QTabBar>("resultTabs").count(); ++tab) {
            titles << find<QTabBar>("resultTabs").tabText(tab);
        }
        return titles;
    }

    [[nodiscard]] QStringList noteLabels() const {
        QStringList labels;
        for (const ListedNote& note : notes()) {
            labels << QString::fromStdString(note.label);
        }
        return labels;
    }

    void noteOn(RowRange rows, const QString& label) {
        context.workspace.setMarked(rows);
        addNote(label);
    }

    [[nodiscard]] bool step(Command command) {
        give(command);
        return settle();
    }

    void clickSeries(int row) const {
        auto& list = find<QListWidget>("seriesList");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(row)).center());
    }
};

bool reportHasA1At(const QByteArray& page, const QJsonValue& anomaly) {
    return page.count("<b>A1</b>") == 1 && page.contains(QStringLiteral("<b>A1</b><td class=\"brief\">%1<td>%2<td>%3<")
                                                             .arg(anomaly["time"].toString())
                                                             .arg(anomaly["position"].toInteger())
                                                             .arg(anomaly["length"].toInteger())
                                                             .toUtf8());
}

} // namespace

class TestStudy : public QObject {
    Q_OBJECT

private slots:
    void a1IsTheSameEverywhere_data() {
        QTest::addColumn<bool>("recorded");
        QTest::newRow("generated") << false;
        QTest::newRow("nyc_taxi.csv") << true;
    }

    void a1IsTheSameEverywhere() {
        QFETCH(bool, recorded);
        Analyst app;
        const QString data = recorded ? qEnvironmentVariable("REFRAIN_REAL_DATA") + "/anomaly/nyc_taxi.csv"
                                      : app.write("pump.csv", pumpCsv());
        if (!QFile::exists(data)) {
            QSKIP("The recordings are absent. Set REFRAIN_REAL_DATA to their folder.");
        }
        const QJsonDocument printed = runCli({"analyze", data, "--json"}).json();
        const QJsonValue first = printed["anomalies"][0];
        QVERIFY(first["position"] != printed["discords"][0]["position"]);

        QList<bool> wasFirstLook;
        connect(&app.context.workspace, &ui::Workspace::listChanged, this, [&](FindingKind which) {
            if (const auto& list = app.context.workspace.list(which); list && which == FindingKind::Anomaly) {
                wasFirstLook << (list->partial && !app.context.actions[Command::ExportAnomalies]->isEnabled());
            }
        });
        QVERIFY(app.open(data));
        QVERIFY(wasFirstLook.first() && !wasFirstLook.last());
        QCOMPARE(app.anomalies().at(0).label, "A1");
        QCOMPARE(app.anomalies()[0].position, first["position"].toInteger());
        QCOMPARE(app.resultOf("Discords").findings.at(0).label, "D1");
        QCOMPARE(app.shownResult().findings[0].position, printed["discords"][0]["position"].toInteger());
        app.resultOf("Regimes");
        app.resultOf("Forecast");
        QVERIFY(app.answerFileDialog(Command::SaveProject, app.pathOf("work")) && app.step(Command::Close));

        const QSignalSpy computed(&app.context.document, &ui::StudyDocument::computed);
        QVERIFY(app.open(app.pathOf("work.refrain")));
        QCOMPARE(app.tabs(), (QStringList{"Findings", "Discords", "Regimes", "Forecast"}));
        QCOMPARE(computed.size(), 0);
        QVERIFY(!app.window.windowTitle().contains("unsaved"));
        QVERIFY(app.answerFileDialog(Command::ExportAnomalies, app.pathOf("found.csv")));
        QCOMPARE(contentsOf(app.pathOf("found.csv")),
                 runCli({"anomalies", data, "--top", "5", "--format", "csv"}).output);
        QVERIFY(app.answerFileDialog(Command::ExportAnomalies, app.pathOf("found.json")));
        QCOMPARE(QJsonDocument::fromJson(contentsOf(app.pathOf("found.json")))["anomalies"][0], first);
        QVERIFY(app.saveReport(app.pathOf("report.html")));
        QVERIFY(reportHasA1At(contentsOf(app.pathOf("report.html")), first));
        QVERIFY(reportHasA1At(runCli({"report", app.pathOf("work.refrain")}).output, first));
        QCOMPARE(runCli({"batch", data, "--json"}).json()[0]["anomaly_position"], first["position"]);
    }

    void aStoppedRankingLeavesDiscordsUnderTheirOwnName() {
        Analyst app;
        const auto stopping = connect(&app.context.lists, &ui::ListPicker::busyChanged, this, [&] {
            if (app.context.analyses.isRanking() && app.context.workspace.list(FindingKind::Anomaly)) {
                app.context.analyses.stop();
            }
        });
        QVERIFY(app.open(app.write("long.csv", walkCsv(40'000))));
        QCOMPARE(app.labelText("anomaliesTitle"), "Discords");
        QCOMPARE(app.anomalies().at(0).label, "D1");
        disconnect(stopping);
        QVERIFY(app.saveReport(app.pathOf("report.html")));
        const QByteArray page = contentsOf(app.pathOf("report.html"));
        QVERIFY(page.contains("<h2>Discords") && !page.contains("<h2>Anomalies"));
    }

    void openResultsFollowTheColumnAndTheWindow() {
        Analyst app;
        QVERIFY(app.open(app.write("pump.csv", pumpCsv())));
        app.resultOf("Snippets");
        app.resultOf("Discords");
        app.choose("column", "pressure");
        QVERIFY(std::abs(app.shownResult().findings.at(0).position - 2400) <= 50);
        QVERIFY(app.run(30));
        QCOMPARE(app.tabs(), (QStringList{"Findings", "Snippets", "Discords"}));
        for (const char* id : {"snippets", "discords", "anomalies"}) {
            QCOMPARE(app.study().result(app.context.document.current(), id)->window, 30);
        }
        app.find<QTabBar>("resultTabs").setCurrentIndex(1);
        QCOMPARE(app.shownResult().recipe.series.columnName, "pressure");
        QVERIFY(app.step(Command::CloseAnalysis));
        QCOMPARE(app.tabs(), (QStringList{"Findings", "Discords"}));
    }

    void dismissingLeavesFindSimilarOpen() {
        Analyst app;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(2000))) && app.run(plantedWindow));
        const std::int64_t best = app.motifs().at(0).position;
        app.clickRow("motifs", 0);
        app.resultOf("Find similar");
        QVERIFY(app.step(Command::DismissMotif));
        QCOMPARE(app.shownResult().findings.at(0).position, best);
        QVERIFY(app.motifs().at(0).position != best);
    }

    void everyChangeCanBeUndone() {
        Analyst app;
        QVERIFY(app.open(app.write("pump.csv", pumpCsv())));
        const std::int64_t window = app.context.workspace.profile()->result.window;
        const std::int64_t first = app.anomalies().at(0).position;
        std::vector<Study> states{app.study()};
        const auto record = [&] { states.push_back(app.settle() ? app.study() : Study()); };
        app.noteOn({100, 150}, "Valve");
        record();
        QVERIFY(app.run(30));
        record();
        app.choose("column", "pressure");
        record();
        app.openAnalysis("Regimes");
        record();
        app.find<QSpinBox>("regimes").setValue(3);
        record();
        app.find<QSpinBox>("top").setValue(2);
        record();
        app.choose("readout", "As correlation");
        record();
        QVERIFY(app.answerFileDialog(Command::AddFile, app.write("walk.csv", walkCsv(800))));
        record();
        app.give(Command::RemoveSeries);
        record();
        app.give(Command::CloseAnalysis);
        record();

        for (std::size_t state = states.size() - 1; state > 0; --state) {
            QVERIFY(!states[state].saysTheSameAs(states[state - 1]));
            QVERIFY(app.step(Command::Undo) && app.study().saysTheSameAs(states[state - 1]));
        }
        QVERIFY(!app.context.actions[Command::Undo]->isEnabled());
        QCOMPARE(app.find<QSpinBox>("window").value(), window);
        QCOMPARE(app.find<QComboBox>("column").currentText(), "flow");
        QCOMPARE(app.anomalies().size(), 5U);
        QCOMPARE(app.anomalies()[0].position, first);
        for (std::size_t state = 1; state < states.size(); ++state) {
            QVERIFY(app.step(Command::Redo) && app.study().saysTheSameAs(states[state]));
        }
    }

    void aStudyHoldsSeveralFiles() {
        Analyst app;
        QVERIFY(app.open(app.write("pump.csv", pumpCsv())));
        app.noteOn({100, 150}, "On the pump");
        QVERIFY(app.answerFileDialog(Command::AddFile, app.write("walk.csv", walkCsv(800))));
        app.noteOn({10, 20}, "On the walk");
        QVERIFY(app.answerFileDialog(Command::SaveProject, app.pathOf("both")) && app.step(Command::Close));

        const QSignalSpy runs(&app.context.runner, &ui::ProfileRunner::started);
        QVERIFY(app.open(app.pathOf("both.refrain")));
        QCOMPARE(app.noteLabels(), (QStringList{"On the walk", "On the pump"}));
        app.clickSeries(0);
        QVERIFY(app.settle() && app.context.workspace.series()->series.size() == 3000 && runs.isEmpty());
        QCOMPARE(app.notes()[0].rows, (RowRange{100, 150}));

        // A file that is gone takes nothing with it, and can be found again.
        QVERIFY(app.step(Command::SaveProject) && QFile::rename(app.pathOf("walk.csv"), app.pathOf("moved.csv")));
        QVERIFY(app.open(app.pathOf("both.refrain")) && app.messages().join(' ').contains("walk.csv cannot be read"));
        app.clickSeries(1);
        app.find<QFileDialog>().findChild<QLineEdit*>("fileNameEdit")->setText(app.pathOf("moved.csv"));
        static_cast<QDialog&>(app.find<QFileDialog>()).accept();
        QVERIFY(app.settle() && app.context.workspace.series()->series.size() == 800);
        QCOMPARE(app.notes().at(0), (ListedNote{{10, 20}, "On the walk", ""}));
    }

    void otherImportOptionsKeepTheNotesAndTheProject() {
        Analyst app;
        QVERIFY(app.open(app.write("pump.csv", pumpCsv())));
        app.noteOn({1000, 1050}, "Valve");
        QVERIFY(app.answerFileDialog(Command::SaveProject, app.pathOf("work")));
        app.give(Command::ImportOptions);
        app.choose("--gaps", "Resample and fill");
        app.find<ui::ImportDialog>().accept();
        QVERIFY(app.settle() && app.context.workspace.series()->series.size() == 3010);
        QCOMPARE(app.notes().at(0).rows, (RowRange{1010, 1060}));
        QCOMPARE(app.window.windowTitle(), QStringLiteral("work.refrain (unsaved) – Refrain"));
        QVERIFY(app.step(Command::Undo));
        QCOMPARE(app.notes().at(0).rows, (RowRange{1000, 1050}));
    }

    void otherRowsOfTheFileAreAnotherSeries() {
        Analyst app;
        QByteArray text = "id,level\n";
        for (int row = 0; row < 400; ++row) {
            text += (row % 2 == 0 ? "a," : "b,") + QByteArray::number(std::sin(row * row)) + '\n';
        }
        const auto readOnly = [&](const char* condition) {
            ImportOptions options;
            options.where = {condition};
            app.context.loader.reload(options);
            return app.settle();
        };
        QVERIFY(app.open(app.write("pumps.csv", text)) && readOnly("id=a"));
        app.noteOn({10, 20}, "On a");
        QVERIFY(readOnly("id=b"));
        QCOMPARE(app.notes().at(0).outside, "pumps.csv (id=a)");
        QVERIFY(readOnly("id=a"));
        QCOMPARE(app.notes().at(0), (ListedNote{{10, 20}, "On a", ""}));
        QCOMPARE(app.study().series.size(), 3U);
    }

    void notesBeyondAShortenedFileAreListedAndKept() {
        Analyst app;
        QVERIFY(app.open(app.write("pump.csv", pumpCsv())));
        app.noteOn({2500, 2550}, "Late");
        QVERIFY(app.answerFileDialog(Command::SaveProject, app.pathOf("work")));
        app.write("pump.csv", pumpCsv(1000));
        QVERIFY(app.open(app.pathOf("work.refrain")));
        QVERIFY(app.messages().at(0).contains("no longer has"));
        QCOMPARE(app.resultOf("Notes").findings.at(0).label, "Late");
        app.clickRow("entries", 0);
        QVERIFY(!app.context.workspace.highlight() && app.step(Command::SaveProject));
        app.write("pump.csv", pumpCsv());
        QVERIFY(app.open(app.pathOf("work.refrain")));
        QCOMPARE(app.notes().at(0), (ListedNote{{2500, 2550}, "Late", ""}));
    }

    void aCommandMayHaveTheProjectOpenToo() {
        Analyst app;
        const QString project = app.pathOf("work.refrain");
        const auto noteByCommand = [&](const char* rows, const char* label) {
            return runCli({"note", project, "--at", rows, "--label", label}).status == 0;
        };
        QVERIFY(app.open(app.write("pump.csv", pumpCsv())));
        app.noteOn({100, 150}, "a");
        QVERIFY(app.answerFileDialog(Command::SaveProject, project));
        app.noteOn({200, 250}, "b");
        QVERIFY(noteByCommand("300:350", "c"));
        QVERIFY(waitUntil([&] { return app.notes().size() == 3; }));
        QVERIFY(app.step(Command::Undo));
        QCOMPARE(app.noteLabels(), (QStringList{"a", "c"}));

        // This one is saved before the window can hear of it.
        app.give(Command::Redo);
        QVERIFY(noteByCommand("400:450", "d") && app.step(Command::SaveProject));
        QCOMPARE(app.noteLabels(), (QStringList{"a", "b", "c", "d"}));
        QCOMPARE(runCli({"note", project, "--json"}).json()["entries"].toArray().size(), 4);

        QVERIFY(noteByCommand("100:150", ""));
        QVERIFY(waitUntil([&] { return app.notes().size() == 3; }) && app.step(Command::Undo));
        QCOMPARE(app.notes().size(), 4U);
    }

    void aProjectOfVersion1Opens() {
        Analyst app;
        QVERIFY(app.open(QFileInfo(dataFolder() / "projects" / "version-1.refrain").filePath()));
        QCOMPARE(app.noteLabels(), QStringList{"Restart"});
        QCOMPARE(app.tabs(), (QStringList{"Findings", "Regimes"}));
        QCOMPARE(app.resultOf("Regimes").curves.at(0).values.size(), 139U);
    }
};

const bool studyAdded = addSuite<TestStudy>();

#include "tst_study.moc"
