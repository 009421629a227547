// Tunes the CPU, and reopens, exports and pins its results, through the real window.
#include "engine/profile/DefaultVariant.h"
#include "engine/profile/Planner.h"
#include "engine/series/samples/BenchSeries.h"
#include "engine/tuning/SweepArchive.h"
#include "engine/tuning/cache/Ranking.h"
#include "tests/support/TestData.h"
#include "tests/ui/WindowDriver.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/text/TuningText.h"
#include "ui/tuning/SweepCharts.h"
#include "ui/tuning/TuningWindow.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QTableWidget>
#include <QTest>

using namespace refrain;
using namespace refrain::ui;
using namespace refrain::test;

namespace {

struct Tuner : WindowDriver {
    Tuner() { choose("device", "CPU"); }

    [[nodiscard]] const tuning::Sweep& sweep() const { return *context.tuner.sweep(); }

    [[nodiscard]] bool press(const QString& button) {
        QTest::mouseClick(&find<QPushButton>(button), Qt::LeftButton);
        return settle();
    }

    [[nodiscard]] bool showPanel() {
        give(Command::TuningPanel);
        return settle();
    }

    [[nodiscard]] bool answer(const QString& button, const QString& path) {
        QTest::mouseClick(&find<QPushButton>(button), Qt::LeftButton);
        find<QFileDialog>().findChild<QLineEdit*>("fileNameEdit")->setText(path);
        static_cast<QDialog&>(find<QFileDialog>()).accept();
        return settle();
    }

    [[nodiscard]] tuning::Configuration ran() const {
        const ProfilePlan& plan = context.workspace.profile()->result.plan;
        return {plan.variant.id, plan.blockSize};
    }

    [[nodiscard]] PlanSource source() const { return context.workspace.profile()->result.plan.source; }
};

} // namespace

class TestTuning : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { finishBackgroundDeletes(); }

    // First, because a process gives the hint once.
    void theHintIsGivenOnceAndCanBeSilenced() {
        qunsetenv("REFRAIN_NO_TUNING_HINT");
        Tuner app;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(2000))) && app.run(48));
        QVERIFY(!app.find<QWidget>("tuningHint").isVisible());
        app.context.runner.setProfileFunction([](const auto&... arguments) {
            ProfileResult result = computeProfile(arguments...);
            result.seconds = 30;
            return result;
        });
        QVERIFY(app.run(64));
        QVERIFY(app.find<QWidget>("tuningHint").isVisible());
        QVERIFY(app.messages().isEmpty());
        QVERIFY(app.press("silenceHint") && app.run(32));
        QVERIFY(!app.find<QWidget>("tuningHint").isVisible());
        QVERIFY(!tuning::TuningCache().read()->hint);
    }

    void oneButtonStartsASweepAndStopKeepsWhatIsFinished() {
        Tuner app;
        QVERIFY(app.settle());
        QCOMPARE(app.context.actions[Command::Tune]->iconText(), "Tune this CPU");
        QVERIFY(app.showPanel());
        app.choose("sweepPrecision", "Single (approximate)");
        app.choose("sweepFamily", "Diagonal");
        app.choose("sweepBudget", "3 s");
        app.give(Command::Tune);
        QVERIFY(waitUntil([&] { return app.context.tuner.status() && finishedTargets(app.sweep()) > 0; }));
        QVERIFY(app.labelText("sweepState").contains("left"));
        QVERIFY(!app.find<QPushButton>("tune").isEnabled());
        QVERIFY(app.press("stopSweep"));

        QVERIFY(app.sweep().stopped && app.labelText("sweepState").startsWith("Stopped"));
        QCOMPARE(std::ssize(tuning::TuningCache().read()->entries), finishedTargets(app.sweep()));
        QCOMPARE(app.find<QComboBox>("pastSweeps").count(), 1);
        const auto& gains = app.find<BarPlot>("gains").content().bars;
        QCOMPARE(gains.size(), app.sweep().targets.size());
        QVERIFY(std::ranges::all_of(gains, [](const BarPlot::Bar& bar) { return bar.name.contains("approx."); }));
        QCOMPARE(app.find<HeatMap>("trials").heading().badge, "Approximate");
    }

    void aRunUsesTheWinnerThenThePinThenTheDefault() {
        Tuner app;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(2000))) && app.showPanel());
        app.typeWindow(70);
        app.choose("sweepBudget", "3 s");
        QVERIFY(app.press("tuneSeries"));
        QCOMPARE(app.sweep().series, "walk.csv");
        QVERIFY2(app.labelText("tuningMessage").startsWith("walk.csv takes "),
                 qPrintable(app.labelText("tuningMessage")));
        QCOMPARE(app.sweep().targets.size(), 1U);
        const tuning::TargetResult result = app.sweep().targets[0];
        QVERIFY(app.run(70) && app.source() == PlanSource::Cache && app.ran() == result.winner);
        QVERIFY(app.labelText("deviceInUse").endsWith("(tuned)"));

        const tuning::Configuration slowest = result.trials[rankedTrials(result).back().trial].configuration;
        auto& map = app.find<HeatMap>("trials");
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.cellRect(TrialGrid(result).cellOf(slowest)).center().toPoint());
        QVERIFY(app.press("pin"));
        QCOMPARE(app.labelText("inUse"), "In use: " + configurationName(slowest) + " (pinned)");
        QVERIFY(app.run(70) && app.source() == PlanSource::Pinned && app.ran() == slowest);

        QVERIFY(app.press("reset"));
        QVERIFY(app.run(70) && app.source() == PlanSource::Default);

        QVERIFY(app.answer("exportSweep", app.pathOf("kept.json")));
        QVERIFY(tuning::loadSweep(app.pathOf("kept.json").toStdU16String()).targets.at(0).winner == result.winner);

        // Another window finds the sweep among the past ones.
        AppContext later;
        later.tuner.reload();
        QVERIFY(waitUntil([&] { return !later.tuner.isBusy(); }) && later.tuner.sweep());
        QCOMPARE(later.tuner.sweep()->startedAt, app.sweep().startedAt);
    }

    void aJobIsTimedBeforeAndAfter() {
        const std::vector<double> values = generateBenchSeries(BenchKind::Walk, 3000);
        const ProfileRequest job{values, std::nullopt, 90, DeviceChoice::Cpu, ""};
        ProfileRequest other = job;
        other.variant = defaultVariant(kernels::cpuDevice(), {}, Precision::Double, 3).id;
        const tuning::JobGain gain = tuning::measureGain(job, tuning::choicesFor(other));
        QVERIFY(gain.hasChanged && gain.isWholeSeries && gain.secondsBefore > 0 && gain.secondsAfter > 0);
        QVERIFY(!tuning::measureGain(job, tuning::choicesFor(job)).hasChanged);

        QCOMPARE(gainText({2.1, 1.4, 500, true, true, true}, "a.csv"),
                 "a.csv takes 1.40 s, against 2.10 s before tuning: 1.50× as fast.");
        QVERIFY(gainText({2.1, 2, 500, false, true, false}, "a.csv").endsWith("the same, within the noise."));
    }

    void aSavedSweepShowsItsFiguresAndFailures() {
        Tuner app;
        QVERIFY(app.showPanel());
        QVERIFY(app.answer("openSweep", QFileInfo(dataFolder() / "tuning/sweep-v1.json").absoluteFilePath()));
        QCOMPARE(app.find<BarPlot>("gains").content().bars.at(0).figure, "1.25×");
        const BarPlot::Bar best = app.find<BarPlot>("ranking").content().bars.at(0);
        QCOMPARE(best.name + ": " + best.figure, "sieve16 × 128: 62.5 ms");
        QVERIFY(best.spread && best.spread->first < best.value && best.value < best.spread->last);
        QCOMPARE(app.find<CurvePlot>("bestSoFar").content().curve.last(), QPointF(2.5, 1.25));
        QCOMPARE(app.find<BarPlot>("allRound").content().bars.at(1).figure, "80% · 80%");
        const HeatMap::Content& trials = app.find<HeatMap>("trials").content();
        QCOMPARE(trials.cells.size(), QSize(2, 3));
        QCOMPARE(trials.label({1, 0}), "rejected");
        QCOMPARE(app.find<QTableWidget>("rejections").item(0, 2)->text(),
                 "Window 7 has the neighbour 8, which is not allowed.");
        QVERIFY(!app.find<QPushButton>("pin").isEnabled()); // It is of another device.

        app.find<QTabWidget>("tuningTabs").setCurrentIndex(1);
        QCOMPARE(app.labelText("memoryRate"), "2.00 TB/s");
        // 2^40 / 2 pairs in 62.5 ms.
        QCOMPARE(app.find<BarPlot>("nearness").content().bars.size(), 1U);
        QVERIFY(app.find<BarPlot>("nearness").content().bars[0].toolTip.contains("8,796 G pairs"));

        QVERIFY(app.answer("openSweep", app.write("bad.json", "{")));
        QVERIFY(app.labelText("tuningMessage").contains("bad.json"));
        QCOMPARE(app.sweep().device.name, "Example GPU");
    }

    void filtersThatLeaveNothingAreExplained() {
        Tuner app;
        QVERIFY(app.showPanel());
        app.choose("sweepKind", "Sum");
        app.choose("sweepFamily", "Sieve");
        QVERIFY(app.press("tune"));
        QVERIFY(app.labelText("tuningMessage").contains("nothing to tune"));
        QVERIFY(app.find<QPushButton>("tune").isEnabled());
    }

    void theHardwareTabMeasuresAndPlacesTheLastRun() {
        Tuner app;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(2000))) && app.run(200) && app.showPanel());
        app.find<QTabWidget>("tuningTabs").setCurrentIndex(1);
        QCOMPARE(app.labelText("fp64Rate"), "–");
        QVERIFY(app.press("measure"));
        QVERIFY(app.labelText("fp64Rate").endsWith("multiply-adds/s") && app.labelText("memoryRate").endsWith("B/s"));
        const BarPlot::Bar last = app.find<BarPlot>("nearness").content().bars.at(0);
        QVERIFY(last.name.startsWith("your last run") && last.value > 0);
    }
};

QTEST_MAIN(TestTuning)

#include "tst_tuning.moc"
