// The analyses, the notes and the projects, through the real window.
#include "tests/ui/WindowDriver.h"
#include "ui/charts/ChannelsPlot.h"
#include "ui/charts/CurvePlot.h"
#include "ui/charts/ResultPlot.h"
#include "ui/charts/SeriesPlot.h"
#include "ui/charts/ShapePlot.h"

#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QProcess>
#include <QSignalSpy>
#include <QSlider>
#include <QSpinBox>
#include <QTableView>
#include <QTest>
#include <QToolButton>

#include <cmath>

using namespace refrain;
using namespace refrain::test;
using ui::Command;

namespace {

/// Two noisy waves of period 50. The first changes its shape at row 1500; the second has a notch at 2400.
QByteArray wavesCsv() {
    QByteArray text = "first,second\n";
    for (int row = 0; row < 3000; ++row) {
        const double wave = std::sin(row * 0.04 * M_PI);
        const double noise = 0.05 * std::sin(row * row);
        text += QByteArray::number(std::pow(wave, row < 1500 ? 1 : 6) + noise) + ',' +
                QByteArray::number(row >= 2400 && row < 2420 ? -2 : wave - noise) + '\n';
    }
    return text;
}

bool begin(WindowDriver& app, const QByteArray& csv, int window) {
    return app.open(app.write("in.csv", csv)) && app.run(window);
}

void dragOver(WindowDriver& app, RowRange rows, Qt::KeyboardModifiers keys) {
    auto& plot = app.find<ui::SeriesPlot>("seriesPlot");
    app.context.workspace.view().show({static_cast<double>(rows.begin - 50), static_cast<double>(rows.end + 50)});
    const auto at = [&](std::int64_t row) {
        return QPointF(plot.scale().x(static_cast<double>(row)), plot.height() / 2.0).toPoint();
    };
    QTest::mousePress(&plot, Qt::LeftButton, keys, at(rows.begin));
    QTest::mouseRelease(&plot, Qt::LeftButton, keys, at(rows.end - 1));
}

std::int64_t bestMotif(WindowDriver& app) {
    return app.settle() ? app.motifs().at(0).position : -1;
}

/// Run as a process of its own: makes a note, and ends without tidying up.
[[noreturn]] void crashAfterANote(const QString& data, const QByteArray& folder) {
    WindowDriver app;
    qputenv("REFRAIN_RECOVERY_FOLDER", folder);
    if (app.open(data) && app.run(plantedWindow)) {
        app.clickRow("motifs", 0);
        app.addNote("Before the crash");
    }
    const bool settled = app.settle();
    QDir(app.pathOf({})).removeRecursively();
    std::_Exit(settled ? 0 : 1);
}

} // namespace

class TestWorkbench : public QObject {
    Q_OBJECT

private slots:
    void aWindowMayBeATimeOrAClickOnThePanProfile() {
        WindowDriver app;
        QVERIFY(begin(app, walkCsv(2000), 30));
        auto& box = app.find<QSpinBox>("window");
        box.selectAll();
        QTest::keyClicks(&box, "1.5 h");
        QTest::keyClick(&box, Qt::Key_Return);
        QVERIFY(app.settle());
        QCOMPARE(app.context.workspace.profile()->result.window, 90);
        QVERIFY(
            app.find<QMenu>("suggestedWindows").actions()[0]->text().contains(QRegularExpression("rows · .*(min|h)")));

        const std::int64_t shortest = app.resultOf("Windows").curves.front().window;
        auto& plot = app.find<ui::ResultPlot>("resultPlot");
        QVERIFY(plot.isVisible());
        QTest::mouseClick(&plot, Qt::LeftButton, {}, (plot.plotArea().bottomLeft() + QPointF(40, -2)).toPoint());
        QVERIFY(app.settle());
        QCOMPARE(app.context.workspace.profile()->result.window, shortest);
        QCOMPARE(box.value(), shortest);
    }

    void listsAllOccurrencesAndFollowsTheSlider() {
        WindowDriver app;
        QVERIFY(begin(app, wavesCsv(), 50));
        app.clickRow("motifs", 0);
        const std::int64_t motif = bestMotif(app);
        QCOMPARE(app.resultOf("Find similar").findings.at(0).position, motif);
        app.find<QSlider>("similarity").setValue(70);
        const std::size_t cycles = app.shownResult().findings.size();
        QVERIFY(cycles >= 29 && cycles <= 40);
        QCOMPARE(app.find<QTableView>("entries").model()->rowCount(), cycles);
        QVERIFY(app.find<ui::ShapePlot>("shapePlot").shapeCount() >= 15);
        app.find<QSlider>("similarity").setValue(100);
        QCOMPARE(app.shownResult().findings.size(), 1U);
    }

    void findsADraggedOrLoadedPattern() {
        WindowDriver app;
        QVERIFY(begin(app, walkCsv(2000), 30));
        app.openAnalysis("Find similar");
        QVERIFY(app.labelText("analysisSummary").startsWith("Drag over"));
        dragOver(app, {plantedSecond, plantedSecond + plantedWindow}, {});
        QCOMPARE(app.shownResult().findings.at(1).position, plantedFirst);

        const QByteArray pattern = walkCsv(2000).split('\n').mid(1 + plantedFirst, plantedWindow).join('\n');
        QVERIFY(app.answerFileDialog(Command::OpenPattern, app.write("pattern.csv", pattern)));
        QCOMPARE(app.shownResult().findings.at(0).position, plantedFirst);
        QVERIFY(app.answerFileDialog(Command::ExportResult, app.pathOf("similar.csv")));
        QVERIFY(contentsOf(app.pathOf("similar.csv")).split('\n').at(2).startsWith("2,1500,64,0.99"));
    }

    void dismissesAndMasksWithUndo() {
        WindowDriver app;
        QVERIFY(begin(app, walkCsv(2000), plantedWindow));
        const std::int64_t best = bestMotif(app);
        const std::int64_t second = app.motifs()[1].position;
        app.clickRow("motifs", 0);
        app.give(Command::DismissMotif);
        QCOMPARE(bestMotif(app), second);
        app.give(Command::Undo);
        QCOMPARE(bestMotif(app), best);
        dragOver(app, {best, best + plantedWindow}, Qt::ShiftModifier);
        app.give(Command::MaskRows);
        QCOMPARE(bestMotif(app), second);
        app.give(Command::MaskOptions);
        app.find<QDoubleSpinBox>("maskAmplitude").setValue(1e6);
        app.find<QDialog>("form").accept();
        QVERIFY(app.settle() && app.motifs().empty());
        app.give(Command::ClearMasks);
        QCOMPARE(bestMotif(app), best);
    }

    void runsEachAnalysis() {
        WindowDriver app;
        QVERIFY(begin(app, wavesCsv(), 50));
        QVERIFY(std::abs(app.resultOf("Regimes").findings.at(0).position - 1500) <= 50);
        app.find<QSpinBox>("regimes").setValue(3);
        QCOMPARE(app.shownResult().findings.size(), 2U);
        QCOMPARE(app.resultOf("Snippets").findings.size(), 3U);
        QVERIFY(app.resultOf("Chain").findings.size() > 1);
        QVERIFY(app.resultOf("Missing data").findings.empty());

        QVERIFY(std::abs(app.resultOf("Discords").findings.at(0).position - 1500) <= 50);
        for (const char* measure : {"By plain values", "By k-th neighbour", "Against the past only"}) {
            app.choose("by", measure);
            QVERIFY(std::abs(app.shownResult().findings.at(0).position - 1500) <= 50);
            app.clickRow("entries", 0);
            QCOMPARE(app.find<ui::ShapePlot>("shapePlot").shapeCount(), 2);
        }

        app.openAnalysis("Compare with normal");
        dragOver(app, {100, 600}, Qt::ShiftModifier);
        app.give(Command::MarkNormal);
        QVERIFY(app.shownResult().findings.at(0).position > 1450);
        QVERIFY(app.settle());
        const auto& anomalies = *app.context.workspace.list(FindingKind::Anomaly)->result;
        QVERIFY(anomalies.recipe.settings.has(setting::normalRanges));

        QCOMPARE(app.resultOf("Several channels").findings.at(2).detail(), "second");
        QVERIFY(app.find<ui::ChannelsPlot>("channelsPlot").isVisible());
        app.find<QMenu>("channels").actions()[0]->trigger();
        QVERIFY(app.settle() && app.labelText("analysisSummary").startsWith("Choose from 2"));
        app.give(Command::ShowLists);
        QVERIFY(app.find<QTableView>("motifs").isVisible() && app.find<ui::SeriesPlot>("seriesPlot").isVisible());
    }

    void searchesSeveralColumnsAgainstWhatIsNormal() {
        WindowDriver app;
        QVERIFY(begin(app, wavesCsv(), 50));
        QMenu& scope = *app.find<QToolButton>("columnScope").menu();
        emit scope.aboutToShow();
        scope.actions().at(1)->trigger();
        QVERIFY(app.settle() && app.find<ui::ChannelsPlot>("channelsPlot").isVisible());
        const auto notch = std::ranges::find_if(app.anomalies(), [](const Finding& each) { return each.column == 1U; });
        QVERIFY(notch != app.anomalies().end() && std::abs(notch->position - 2400) <= 50);

        for (const RowRange rows : {RowRange{100, 600}, RowRange{2300, 2600}}) {
            app.context.workspace.setMarked(rows);
            app.give(Command::MarkNormal);
        }
        QVERIFY(app.settle());
        QCOMPARE(app.context.workspace.annotations().normal.size(), 2U);
        QVERIFY(std::ranges::all_of(app.anomalies(),
                                    [](const Finding& each) { return each.rows().within({2300, 2600}).empty(); }));

        QVERIFY(app.answerFileDialog(Command::OpenNormal, app.write("good.csv", wavesCsv().left(20000))));
        QVERIFY(app.settle() && app.list(FindingKind::Anomaly).recipe.other());
        QCOMPARE(app.labelText("anomaliesNote"), "unlike good.csv");
        app.give(Command::ClearMasks);
        QVERIFY(app.settle() && !app.list(FindingKind::Anomaly).recipe.other());
    }

    void motifsAreSetsUntilAWindowIsTyped() {
        WindowDriver app;
        QVERIFY(app.open(app.write("in.csv", walkCsv(2000))));
        app.give(Command::Run);
        QVERIFY(app.settle() && !app.list(FindingKind::Repeat).isPicked);
        QVERIFY(std::abs(app.motifs().at(0).length - plantedWindow) <= 16 &&
                cellOr(app.motifs()[0].cells, "clear", false));
        QVERIFY(app.run(50) && app.list(FindingKind::Repeat).isPicked);
        app.choose("motifRanking", "At window");
        QVERIFY(app.settle() && !app.list(FindingKind::Repeat).isPicked && app.motifs().at(0).length == 50);
    }

    void findsWhatTheStudysSeriesShare() {
        WindowDriver app;
        QVERIFY(begin(app, walkCsv(1000), 50));
        QVERIFY(app.answerFileDialog(Command::AddFile, app.write("more.csv", walkCsv(700))));
        app.openAnalysis("Shared shapes");
        QMenu& others = app.find<QMenu>("with");
        emit others.aboutToShow();
        others.actions().at(0)->trigger();
        QCOMPARE(app.shownResult().findings.at(1).outside->file, "in.csv");
        app.clickRow("entries", 1);
        QCOMPARE(app.find<ui::ShapePlot>("shapePlot").shapeCount(), 2);
    }

    void aLongSeriesHasAFirstListWhoseSelectionStays() {
        WindowDriver app;
        ui::Workspace& workspace = app.context.workspace;
        std::optional<RowRange> selected;
        ui::Span view;
        connect(
            &workspace, &ui::Workspace::listChanged, this,
            [&](FindingKind which) {
                const auto& list = workspace.list(which);
                if (which == FindingKind::Anomaly && list && list->partial && list->findings().size() > 1 &&
                    !selected) {
                    workspace.select(ui::Selection{which, 1});
                    selected = list->findings()[1].rows();
                    view = workspace.view().visible();
                }
            },
            Qt::QueuedConnection);
        QVERIFY(begin(app, walkCsv(50000), plantedWindow));
        QVERIFY(selected && !workspace.list(FindingKind::Anomaly)->partial);
        QVERIFY(!workspace.chosenRows().value().within(*selected).empty() && workspace.view().visible() == view);
    }

    void trainsAForecasterAndExplainsTheAnomalies() {
        WindowDriver app;
        app.context.loader.openFile(app.write("in.csv", wavesCsv()), {"second", 50});
        QVERIFY(app.settle());
        QVERIFY(std::abs(app.resultOf("Forecast").findings.at(0).position - 2400) <= 50);
        QCOMPARE(app.context.workspace.result()->overlays.size(), 3U);
        QVERIFY(app.find<ui::CurvePlot>("lossPlot").content().curve.size() > 1);
        const Cell model = app.shownResult().cells.at("model");
        QVERIFY(app.run(40));
        QVERIFY(app.shownResult().findings.at(0).length == 40 && app.shownResult().cells.at("model") == model);
        app.openAnalysis("Findings");
        QVERIFY(std::abs(app.anomalies().at(0).position - 2400) <= 150);
        app.clickRow("anomalies", 0);
        QVERIFY(app.labelText("anomaliesDetail").contains("at -2 for 20 rows"));
    }

    void stoppingLeavesTheAnalysisOpen() {
        WindowDriver app;
        QVERIFY(app.open(app.write("in.csv", walkCsv(60'000))));
        app.openAnalysis("Windows");
        app.give(Command::Stop);
        QVERIFY(app.settle());
        QCOMPARE(app.labelText("analysisSummary"), "Stopped.");
        QVERIFY(app.context.document.study().results.empty());
    }

    void aProjectReopensWithoutComputing() {
        WindowDriver app;
        QVERIFY(begin(app, wavesCsv(), 50));
        app.clickRow("anomalies", 0);
        app.addNote("Valve");
        const Cell model = app.resultOf("Forecast").cells.at("model");
        QVERIFY(!std::get<std::string>(model).empty() && app.window.windowTitle().contains("unsaved"));
        QVERIFY(app.answerFileDialog(Command::SaveProject, app.pathOf("work")));
        QCOMPARE(app.window.windowTitle(), QStringLiteral("work.refrain – Refrain"));
        QVERIFY(QDir(app.pathOf("unsaved")).isEmpty());
        const std::vector<double> distances = app.context.workspace.profile()->result.profile.distance;
        app.give(Command::Close);

        app.context.actions[Command::RunOnOpening]->setChecked(true);
        const QSignalSpy runs(&app.context.runner, &ui::ProfileRunner::started);
        const QSignalSpy computed(&app.context.document, &ui::StudyDocument::computed);
        QVERIFY(app.open(app.pathOf("work.refrain")));
        QCOMPARE(app.context.workspace.profile()->result.profile.distance, distances);
        QVERIFY(app.resultOf("Forecast").cells.at("model") == model);
        QCOMPARE(runs.size() + computed.size(), 0);
        QCOMPARE(app.resultOf("Notes").findings.at(0).label, "Valve");
        QVERIFY(app.saveReport(app.pathOf("report.html")));
        QVERIFY(contentsOf(app.pathOf("report.html")).contains("<b>Valve</b>"));

        QVERIFY(QFile::rename(app.pathOf("in.csv"), app.pathOf("renamed.csv")) && app.open(app.pathOf("work.refrain")));
        QVERIFY(app.messages().at(0).contains("moved or deleted"));
        app.find<QFileDialog>().findChild<QLineEdit*>("fileNameEdit")->setText(app.pathOf("renamed.csv"));
        static_cast<QDialog&>(app.find<QFileDialog>()).accept();
        QVERIFY(app.settle() && app.context.workspace.profile() && app.window.windowTitle().contains("unsaved"));

        app.write("in.csv", wavesCsv() + "1,1\n");
        QVERIFY(app.open(app.pathOf("work.refrain")));
        QVERIFY(app.messages().at(0).contains("has changed"));
        QCOMPARE(app.context.workspace.profile()->result.profile.distance.size(), distances.size() + 1);
        QCOMPARE(app.context.workspace.annotations().notes.size(), 1U);
    }

    void aProjectKeepsASampleAndAComparison() {
        WindowDriver app;
        app.context.loader.openSample("default");
        QVERIFY(app.settle() && app.answerFileDialog(Command::OpenReference, app.write("other.csv", walkCsv(500))));
        app.choose("kind", "k nearest");
        QVERIFY(app.run(40) && app.answerFileDialog(Command::SaveProject, app.pathOf("both.refrain")));
        app.give(Command::Close);
        app.choose("kind", "Sum of correlations");
        const QSignalSpy runs(&app.context.runner, &ui::ProfileRunner::started);
        QVERIFY(app.open(app.pathOf("both.refrain")));
        QCOMPARE(app.context.workspace.profile()->against->series.size(), 500);
        QCOMPARE(app.context.runner.choices().spec, app.context.workspace.profile()->result.spec);
        QCOMPARE(runs.size(), 0);
    }

    void aStoppedRunGoesOnWhenItsProjectIsOpened() {
        WindowDriver app;
        QVERIFY(app.open(app.write("in.csv", walkCsv(9000))) && app.run(50));
        const std::vector<double> distances = app.context.workspace.profile()->result.profile.distance;
        QVERIFY(app.answerFileDialog(Command::SaveProject, app.pathOf("stopped.refrain")));
        QVERIFY(QFile::copy(app.pathOf("stopped.refrain"), app.pathOf("finished.refrain")));
        app.context.runner.setProfileFunction(
            [](ProfileRequest request, ProfileObserver observer, const std::stop_token&) {
                std::stop_source stop;
                request.job.checkpoints = std::make_shared<Checkpoints>(CheckpointOptions{.interval = {}});
                observer.onProgress = [&](const Progress&) { stop.request_stop(); };
                return computeProfile(request, observer, stop.get_token());
            });
        QVERIFY(app.run(50) && app.context.workspace.profile()->state == ui::ProfileState::Partial);
        app.give(Command::SaveProject);
        QVERIFY(app.settle());
        app.context.runner.setProfileFunction(computeProfile);

        QVERIFY(app.open(app.pathOf("finished.refrain")));
        QVERIFY(app.messages().join(' ').contains("Run it to go on"));
        app.choose("kind", "Sum of correlations");
        QVERIFY(app.open(app.pathOf("stopped.refrain")));
        QVERIFY(app.messages().join(' ').contains("Resuming at"));
        QCOMPARE(app.context.workspace.profile()->state, ui::ProfileState::Complete);
        QCOMPARE(app.context.workspace.profile()->result.profile.distance, distances);
        QVERIFY(QDir(app.pathOf("checkpoints")).isEmpty());
    }

    void aProfileFromTheCommandLineOpens() {
        WindowDriver app;
        const QString data = app.write("in.csv", walkCsv(2000));
        QCOMPARE(QProcess::execute(QCoreApplication::applicationDirPath() + "/refrain-cli",
                                   {"profile", data, "--window", "30", "--rows", "100:900", "--against", data,
                                    "--against-rows", "1000:1600", "--save", app.pathOf("made.refrain"), "-o",
                                    app.pathOf("made.csv")}),
                 0);
        QVERIFY(app.open(app.pathOf("made.refrain")));
        const ui::ProfileData& profile = *app.context.workspace.profile();
        QCOMPARE(profile.result.profile.distance.size(), 771U);
        QCOMPARE(profile.against->series.size(), 600);
    }

    void unsavedWorkSurvivesACrash() {
        WindowDriver app;
        QCOMPARE(QProcess::execute(QCoreApplication::applicationFilePath(),
                                   {"crash", app.write("in.csv", walkCsv(2000)), app.pathOf("unsaved")}),
                 0);
        app.context.recovery.leave(); // Looks again, as a new start would.
        while (!QDir(app.pathOf("unsaved")).entryList({"*.lock"}).isEmpty()) {
            QTest::qSleep(1);
        }
        app.context.recovery.leave(); // A start overtakes its own first look.
        QVERIFY(app.settle() && app.messages().at(0).contains("ended unexpectedly"));
        app.find<QMenu>("recovery").actions()[0]->trigger();
        QVERIFY(app.settle() && app.context.workspace.profile());
        QCOMPARE(app.context.workspace.annotations().notes.at(0).label, "Before the crash");
    }
};

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (const QStringList arguments = QApplication::arguments(); arguments.value(1) == "crash") {
        crashAfterANote(arguments[2], arguments[3].toLocal8Bit());
    }
    TestWorkbench tests;
    return QTest::qExec(&tests, argc, argv);
}

#include "tst_workbench.moc"
