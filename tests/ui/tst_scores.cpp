// The score lane and the kinds of anomaly, through the real window.
#include "engine/project/ProjectFile.h"
#include "tests/cli/CliRun.h"
#include "tests/support/Spikes.h"
#include "tests/support/Suites.h"
#include "tests/ui/WindowDriver.h"
#include "ui/charts/ChannelsPlot.h"
#include "ui/charts/ScorePlot.h"
#include "ui/charts/ShapePlot.h"
#include "ui/models/FindingsModel.h"

#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
#include <QTest>

#include <filesystem>
#include <memory>

using namespace refrain;
using namespace refrain::test;
using ui::Command;

class TestScores : public QObject {
    Q_OBJECT

    static bool begin(WindowDriver& app) { return app.open(app.write("spikes.csv", spikes::csv())) && app.run(50); }

    static const QAbstractItemModel& listIn(const WindowDriver& app) {
        return *app.find<QTableView>("anomalies").model();
    }

private slots:
    void anomaliesAreMarkedAboveTheThreshold() {
        WindowDriver app;
        QVERIFY(begin(app));
        auto& plot = app.find<ui::ScorePlot>();
        const std::vector<ui::ScorePlot::Marker> markers = plot.markers();
        QVERIFY(plot.isVisible());
        QCOMPARE(markers.size(), 12U);
        for (const ui::ScorePlot::Marker& marker : markers) {
            QVERIFY(plot.plotArea().contains(marker.point));
            QVERIFY(marker.point.y() <= plot.scale().y(app.list(FindingKind::Anomaly).scores->threshold));
        }
        QTest::mouseClick(&plot, Qt::LeftButton, {}, markers[7].point.toPoint());
        QVERIFY(app.context.workspace.selection() == (ui::Selection{FindingKind::Anomaly, 7}));
        QCOMPARE(app.labelText("anomaliesDetail").toStdString(), app.anomalies()[7].reasons.front());

        QVERIFY(app.answerFileDialog(Command::ExportScores, app.pathOf("scores.csv")));
        QCOMPARE(contentsOf(app.pathOf("scores.csv")), runCli({"anomalies", app.pathOf("spikes.csv"), "--window", "50",
                                                               "--scores", "-", "-o", app.pathOf("a.csv")})
                                                           .output);
        app.resultOf("Regimes");
        QVERIFY(!plot.isVisible());
    }

    void topCutsTheListOnlyOnceItIsChosen() {
        WindowDriver app;
        QVERIFY(begin(app));
        QCOMPARE(app.labelText("anomaliesNote"), "12 confident");
        app.find<QSpinBox>("top").setValue(4);
        QVERIFY(app.settle());
        QCOMPARE(listIn(app).rowCount(), 4);
        QCOMPARE(app.labelText("anomaliesNote"), "8 more are confident");
        app.find<QPushButton>("allAnomalies").click();
        QVERIFY(app.settle());
        QCOMPARE(listIn(app).rowCount(), 12);
    }

    void aKindIsLabelledInOneStep() {
        WindowDriver app;
        QVERIFY(begin(app));
        const ui::Workspace& workspace = app.context.workspace;
        app.choose("anomalyKinds", "K2 dip (4)");
        QCOMPARE(listIn(app).rowCount(), 4);
        QCOMPARE(app.find<ui::ShapePlot>().shapeCount(), 4U);
        for (int step = 0; step < 5; ++step) {
            app.give(Command::NextAnomaly);
            QCOMPARE(workspace.highlightedFinding()->kindLabel(), "K2");
        }
        app.give(Command::LabelKind);
        QVERIFY(app.answerForm({{"eventLabel", "dropout"}}));
        QCOMPARE(workspace.annotations().events.size(), spikes::down.size());
        for (std::size_t at = 0; at < spikes::down.size(); ++at) {
            const ListedEvent& event = workspace.annotations().events[at];
            QVERIFY(event.label == "dropout" && overlap(event.rows, {spikes::down[at], spikes::down[at] + 1}));
        }
        QVERIFY(listIn(app).index(3, 1).data(ui::FindingsModel::SublineRole).toString().endsWith("K2 dip · “dropout”"));
        app.give(Command::Undo);
        QVERIFY(app.settle() && workspace.annotations().events.empty());
    }

    void aProjectKeepsTheScoresAndOneWithoutThemGetsThemByRun() {
        WindowDriver app;
        const QString project = app.pathOf("spikes.refrain");
        QCOMPARE(runCli({"analyze", app.write("spikes.csv", spikes::csv()), "--all-columns", "--save", project}).status,
                 0);
        QVERIFY(app.open(project));
        auto& plot = app.find<ui::ScorePlot>();
        QVERIFY(plot.isVisible());
        app.clickRow("anomalies", 0);
        QCOMPARE(plot.column(), 1U);
        auto& lanes = app.find<ui::ChannelsPlot>();
        QTest::mouseClick(&lanes, Qt::LeftButton, {}, lanes.lanes().at(1).scale.area.center().toPoint());
        QCOMPARE(plot.column(), 2U);

        Study study = app.context.document.study();
        Result earlier = app.list(FindingKind::Anomaly);
        earlier.scores.reset();
        study.keep(std::make_shared<const Result>(earlier));
        saveStudy(std::filesystem::path(app.pathOf("earlier.refrain").toStdU16String()), study);
        QVERIFY(app.open(app.pathOf("earlier.refrain")));
        QVERIFY(!plot.isVisible() && app.list(FindingKind::Anomaly).positions() == earlier.positions());
        app.give(Command::Run);
        QVERIFY(app.settle() && plot.isVisible());
    }
};

const bool scoresAdded = addSuite<TestScores>();

#include "tst_scores.moc"
