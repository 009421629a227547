// Drives the real window along the main path, and off it. Set REFRAIN_REQUIRE_GPU to insist that a GPU does the work.
#include "engine/analyses/anomalies/Anomalies.h"
#include "engine/core/Errors.h"
#include "engine/io/ReadTable.h"
#include "engine/profile/GpuStart.h"
#include "engine/profile/search/MotifsAndDiscords.h"
#include "engine/series/samples/Samples.h"
#include "tests/support/Suites.h"
#include "tests/ui/WindowDriver.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/charts/ProfilePlot.h"
#include "ui/charts/SeriesPlot.h"
#include "ui/charts/ShapePlot.h"

#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QMenu>
#include <QMimeData>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
#include <QTest>
#include <QTextDocument>
#include <QTextEdit>
#include <QToolButton>

#include <atomic>
#include <cmath>
#include <thread>

using namespace refrain;
using namespace refrain::ui;
using namespace refrain::test;

namespace {

/// Holds a real run at a known point until it is asked to stop, so that no test races a fast device.
struct Hold {
    enum class Point { Planned, FirstSnapshot };

    std::atomic<bool> reached = false;
    std::atomic<bool> ignoreStop = false;
    std::atomic<bool> released = false;

    void wait(const std::stop_token& stop) {
        reached = true;
        while (!released && (ignoreStop || !stop.stop_requested())) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
};

std::shared_ptr<Hold> holdRuns(ProfileRunner& runner, Hold::Point point) {
    auto hold = std::make_shared<Hold>();
    runner.setProfileFunction(
        [=](const ProfileRequest& request, const ProfileObserver& observer, const std::stop_token& stop) {
            ProfileObserver held = observer;
            if (point == Hold::Point::Planned) {
                held.onPlanned = [&](const ProfilePlan& plan) {
                    observer.onPlanned(plan);
                    hold->wait(stop);
                };
            } else {
                held.snapshotInterval = {};
                held.onSnapshot = [&](Profile best) {
                    observer.onSnapshot(std::move(best));
                    hold->wait(stop);
                };
            }
            return computeProfile(request, held, stop);
        });
    return hold;
}

/// The cells of one column of an exported CSV file.
QByteArrayList csvColumn(const QString& path, const QByteArray& name) {
    const QByteArrayList lines = contentsOf(path).trimmed().split('\n');
    const qsizetype column = lines.first().split(',').indexOf(name);
    QByteArrayList cells;
    for (const QByteArray& line : lines.mid(1)) {
        cells << line.split(',').value(column);
    }
    return cells;
}

/// What the engine makes of a file with no window involved, on the CPU.
struct Expected {
    Expected(const QString& path, std::int64_t window) {
        const auto table = std::make_shared<const Table>(readTable(path.toStdString()));
        const Series series(table, table->findColumn());
        ProfileRequest request;
        request.series = series.values();
        request.window = window;
        request.device = DeviceChoice::Cpu;
        const ProfileResult computed = computeProfile(request);
        profile = computed.profile;
        findings = pickMotifsAndDiscords(series.values(), computed, {.top = usualTop}, {});
        anomalies = findAnomalies(series, {.top = usualTop, .window = window}).anomalies;
        time = table->time;
    }

    Profile profile;
    MotifsAndDiscords findings;
    std::vector<Anomaly> anomalies;
    TimeAxis time;
};

} // namespace

class TestWindow : public QObject {
    Q_OBJECT

private slots:
    void cleanupTestCase() { finishBackgroundDeletes(); }

    void opensRunsStopsRunsAgainSelectsAndExports() {
        WindowDriver app;
        const Workspace& workspace = app.context.workspace;
        const QString path = app.write("walk.csv", walkCsv(6000));
        QVERIFY(app.answerFileDialog(Command::Open, path));
        QCOMPARE(app.window.windowTitle(), QString("walk.csv – Refrain"));
        QCOMPARE(app.labelText("source"), QString("6,000 rows · every 1 min"));
        QVERIFY(!app.context.actions[Command::ExportMotifs]->isEnabled());

        const auto hold = holdRuns(app.context.runner, Hold::Point::Planned);
        app.typeWindow(plantedWindow);
        QCOMPARE(app.labelText("windowDuration"), QString("spans 1.1 h"));
        app.give(Command::Run);
        QVERIFY(waitUntil([&] { return hold->reached.load(); }));
        QVERIFY(app.labelText("activity").startsWith("Computing"));
        QVERIFY(app.find<QProgressBar>().isVisible());
        app.give(Command::Stop);
        QVERIFY(app.settle());
        QCOMPARE(workspace.profile()->state, ProfileState::Partial);
        QVERIFY(app.labelText("activity").contains("partial"));
        QVERIFY(app.find<ProfilePlot>().heading().badge.startsWith("Partial"));

        app.context.runner.setProfileFunction(computeProfile);
        ignoreGpuStart();
        QVERIFY(app.run(plantedWindow));
        QCOMPARE(workspace.profile()->state, ProfileState::Complete);
        QVERIFY(app.find<ProfilePlot>().heading().badge.isEmpty());
        QVERIFY(!app.context.actions[Command::Stop]->isEnabled());
        QCOMPARE(app.messages(), QStringList());

        const QString device = app.labelText("deviceInUse");
        const ProfilePlan& plan = workspace.profile()->result.plan;
        qInfo("Device: %s", qUtf8Printable(device));
        QVERIFY(device.contains(QString::fromStdString(plan.device.name)));
        QVERIFY(device.contains(QString::fromStdString(plan.variant.id)));
        QCOMPARE(device.startsWith("No GPU"), !kernels::availableDevices().whyNoGpu.empty());
        if (qEnvironmentVariableIsSet("REFRAIN_REQUIRE_GPU")) {
            QVERIFY2(device.startsWith("GPU: "), qUtf8Printable(device));
        }

        const Expected expected(path, plantedWindow);
        const Motif& best = expected.findings.motifs.front();
        QCOMPARE(best.positions[1] - best.positions[0], plantedSecond - plantedFirst);
        app.clickRow("motifs", 0);
        QCOMPARE(workspace.selectedPositions(), best.positions);
        QCOMPARE(app.find<ShapePlot>().shapeCount(), std::ssize(best.positions));
        const Span visible = workspace.view().visible();
        QVERIFY(visible.width() < workspace.view().whole().width() / 2);
        QVERIFY(visible.first <= static_cast<double>(best.positions[0]));
        QVERIFY(visible.last >= static_cast<double>(best.positions[1] + plantedWindow));

        QVERIFY(app.answerFileDialog(Command::ExportMotifs, app.pathOf("motifs.csv")));
        QByteArrayList positions;
        QByteArrayList times;
        for (const Motif& motif : expected.findings.motifs) {
            for (const std::int64_t position : motif.positions) {
                positions << QByteArray::number(qint64{position});
                times << QByteArray::fromStdString(expected.time.text(position));
            }
        }
        QCOMPARE(csvColumn(app.pathOf("motifs.csv"), "position"), positions);
        QCOMPARE(csvColumn(app.pathOf("motifs.csv"), "time"), times);
        QVERIFY(app.labelText("activity").endsWith("motifs.csv"));

        QVERIFY(app.answerFileDialog(Command::ExportAnomalies, app.pathOf("anomalies.json")));
        const QJsonArray anomalies =
            QJsonDocument::fromJson(contentsOf(app.pathOf("anomalies.json")))["anomalies"].toArray();
        QCOMPARE(anomalies.size(), usualTop);
        for (int rank = 0; rank < anomalies.size(); ++rank) {
            QCOMPARE(anomalies[rank]["position"].toInteger(), expected.anomalies[rank].position);
        }

        QVERIFY(app.answerFileDialog(Command::ExportProfile, app.pathOf("profile")));
        const QByteArrayList distances = csvColumn(app.pathOf("profile.csv"), "distance");
        QCOMPARE(distances.size(), std::ssize(expected.profile.distance));
        for (qsizetype i = 0; i < distances.size(); ++i) {
            QVERIFY(std::abs(distances[i].toDouble() - expected.profile.distance[i]) <= 1e-5);
        }
    }

    void showsTheDraftAndLabelsAStoppedRunPartial() {
        WindowDriver app;
        const Workspace& workspace = app.context.workspace;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(60000))));
        app.choose("device", "CPU"); // A GPU could be through before its first snapshot.
        const auto hold = holdRuns(app.context.runner, Hold::Point::FirstSnapshot);
        app.give(Command::Run);
        QVERIFY(waitUntil([&] { return workspace.profile() != nullptr; }));
        QCOMPARE(workspace.profile()->state, ProfileState::Running);
        QCOMPARE(app.find<ProfilePlot>().heading().badge, QString("Draft · Best so far"));
        QVERIFY(waitUntil([&] { return workspace.list(FindingKind::Repeat) != nullptr; }) && !app.motifs().empty());
        QCOMPARE(app.labelText("motifsNote"), "from a draft");
        QVERIFY(app.labelText("activity").contains("draft"));
        QVERIFY(!app.context.actions[Command::ExportProfile]->isEnabled());
        QVERIFY(!app.context.actions[Command::ExportMotifs]->isEnabled());

        app.give(Command::Stop);
        QVERIFY(app.settle());
        QCOMPARE(workspace.profile()->state, ProfileState::Partial);
        QVERIFY(app.find<QTableView>("motifs").model()->rowCount() > 0);
        QVERIFY(app.labelText("motifsNote").contains("partial"));
        QVERIFY(app.answerFileDialog(Command::ExportMotifs, app.pathOf("motifs.csv")));
        QVERIFY(app.messages().join(' ').contains("partial"));
    }

    void oneBarCoversTheProfileAndBothLists() {
        WindowDriver app;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(20'000))));
        std::vector<int> places;
        QString whileRanking;
        const auto look = [&] {
            if (app.context.runner.isComputing() || app.context.analyses.isRanking()) {
                places.push_back(app.find<QProgressBar>().isVisible() ? app.find<QProgressBar>().value() : -1);
                whileRanking = app.labelText("activity");
            }
        };
        const QObject observer;
        connect(&app.context.runner, &ProfileRunner::busyChanged, &observer, look);
        connect(&app.context.lists, &ListPicker::busyChanged, &observer, look);
        app.give(Command::Run);
        QVERIFY(app.settle());
        QVERIFY(std::ranges::is_sorted(places) && places.front() == 0 && places.back() > 0);
        QVERIFY2(whileRanking.endsWith(" left") && !whileRanking.startsWith("Computing"), qPrintable(whileRanking));
    }

    void opensAnotherFileWithoutWaitingForTheRun() {
        WindowDriver app;
        QVERIFY(app.open(app.write("first.csv", walkCsv(3000))));
        const auto hold = holdRuns(app.context.runner, Hold::Point::Planned);
        hold->ignoreStop = true;
        app.give(Command::Run);
        QVERIFY(waitUntil([&] { return hold->reached.load(); }));

        const bool opened = app.open(app.write("second.csv", walkCsv(2000)));
        hold->released = true;
        QVERIFY(opened);
        finishBackgroundDeletes();
        QVERIFY(app.settle());
        QCOMPARE(app.context.workspace.series()->series.size(), 2000);
        QVERIFY(!app.context.workspace.profile());
    }

    void closesWithoutWaitingForTheRun() {
        std::shared_ptr<Hold> hold;
        {
            WindowDriver app;
            QVERIFY(app.open(app.write("walk.csv", walkCsv(3000))));
            hold = holdRuns(app.context.runner, Hold::Point::Planned);
            hold->ignoreStop = true;
            app.give(Command::Run);
            QVERIFY(waitUntil([&] { return hold->reached.load(); }));
            QVERIFY(app.window.close());
        }
        // A window that waited would never get here. The job still has its share of the hold.
        QVERIFY(hold.use_count() > 1);
        hold->released = true;
        finishBackgroundDeletes();
        QCOMPARE(hold.use_count(), 1);
    }

    void runsASampleFromTheWelcomeView() {
        WindowDriver app;
        app.give(Command::RunOnOpening);
        const SampleInfo& sample = sampleCatalogue().front();
        auto& card = app.find<QPushButton>("sample." + QString::fromStdString(std::string(sample.id)));
        QVERIFY(card.accessibleName().contains("synthetic"));
        QTest::mouseClick(&card, Qt::LeftButton);
        QVERIFY(app.settle());
        QVERIFY(!card.isVisible());
        QVERIFY(app.window.windowTitle().contains("synthetic"));
        QCOMPARE(app.list(FindingKind::Repeat).window, sample.window);

        app.find<QSpinBox>("top").setValue(2);
        QVERIFY(app.settle());
        QCOMPARE(app.find<QTableView>("anomalies").model()->rowCount(), 2);

        app.give(Command::Close);
        QVERIFY(card.isVisible());
        QVERIFY(!app.context.actions[Command::Run]->isEnabled());
    }

    void opensADroppedFileAndThenFindsItAmongTheRecent() {
        WindowDriver app;
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(app.write("R&D.csv", walkCsv(500)))});
        QDragEnterEvent enter({200, 200}, Qt::CopyAction | Qt::MoveAction, &dropped, Qt::LeftButton, Qt::ShiftModifier);
        QDropEvent drop({200, 200}, Qt::CopyAction | Qt::MoveAction, &dropped, Qt::LeftButton, Qt::ShiftModifier);
        QCoreApplication::sendEvent(&app.window, &enter);
        QCoreApplication::sendEvent(&app.window, &drop);
        QCOMPARE(drop.dropAction(), Qt::CopyAction);
        QVERIFY(app.settle());
        QVERIFY(app.window.windowTitle().startsWith("R&D.csv"));

        app.give(Command::Close);
        QAction* recent = app.find<QMenu>("recentFiles").actions().first();
        QCOMPARE(recent->text(), QString("R&&D.csv"));
        recent->trigger();
        QVERIFY(app.settle());
        QCOMPARE(app.context.workspace.series()->series.size(), 500);
    }

    void switchesColumns() {
        WindowDriver app;
        QByteArray text = "up,label,down\n";
        for (int row = 0; row < 200; ++row) {
            text +=
                QByteArray::number(row * row % 17 + 0.5) + ",x," + QByteArray::number(-(row * row % 13) - 0.5) + '\n';
        }
        app.context.loader.openFile(app.write("two.csv", text), {.column = "down", .window = 12});
        QVERIFY(app.settle());
        QCOMPARE(app.find<QComboBox>("column").count(), 2);
        QCOMPARE(app.find<QComboBox>("column").currentText(), QString("down"));
        app.give(Command::Run);
        QVERIFY(app.settle());

        app.choose("column", "up");
        QVERIFY(app.settle());
        QCOMPARE(app.context.workspace.series()->series.values()[2], 4.5);
        QCOMPARE(app.find<QSpinBox>("window").value(), 12);
        QVERIFY(!app.context.workspace.profile());

        app.context.loader.openFile(app.pathOf("two.csv"), {.column = "sideways", .window = {}});
        QVERIFY(app.settle());
        QVERIFY(app.messages().first().contains("sideways"));
    }

    void keepsItsWorkWhenAFileCannotBeOpened_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("absent") << "absent.csv";
        QTest::newRow("empty") << "empty.csv";
        QTest::newRow("folder") << "folder";
    }

    void keepsItsWorkWhenAFileCannotBeOpened() {
        QFETCH(QString, name);
        WindowDriver app;
        app.write("empty.csv", {});
        QVERIFY(QDir().mkdir(app.pathOf("folder")));
        QVERIFY(app.open(app.write("walk.csv", walkCsv(2000))));
        QVERIFY(app.run(plantedWindow));

        QVERIFY(app.open(app.pathOf(name)));
        QCOMPARE(app.messages().size(), 1);
        const QString message = app.messages().first();
        QVERIFY2(message.contains(name), qUtf8Printable(message));
        QVERIFY(!app.motifs().empty());
        QCOMPARE(RecentFiles::paths(), QStringList{app.pathOf("walk.csv")});

        QTest::mouseClick(&app.find<QToolButton>("dismiss"), Qt::LeftButton);
        QCOMPARE(app.messages(), QStringList());
        app.give(Command::Messages);
        QVERIFY(app.find<QTextEdit>().toPlainText().contains(message));
    }

    void explainsAWindowThatCannotBeUsed() {
        WindowDriver app;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(2000))));
        QVERIFY(app.run(plantedWindow));
        for (const int window : {2, 2001}) {
            QVERIFY(app.run(window));
            QCOMPARE(app.messages().size(), 1);
            QVERIFY(app.messages().first().contains("window", Qt::CaseInsensitive));
            QCOMPARE(app.context.log.messages().back().severity, Severity::Error);
            QCOMPARE(app.list(FindingKind::Repeat).window, plantedWindow);
        }

        QVERIFY(app.run(1999));
        QCOMPARE(app.messages().size(), 1);
        QCOMPARE(app.context.log.messages().back().severity, Severity::Notice);
        QCOMPARE(app.find<QTableView>("motifs").model()->rowCount(), 0);
    }

    void explainsAnAbsentGpu() {
        if (kernels::availableDevices().whyNoGpu.empty()) {
            QSKIP("This computer has a GPU.");
        }
        WindowDriver app;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(2000))));
        app.choose("device", "GPU");
        QVERIFY(app.run(plantedWindow));
        QVERIFY(app.messages().first().contains("GPU"));
        QVERIFY(!app.context.workspace.profile());
    }

    void showsTheTopDiscordsWhileTheProfileFillsIn() {
        WindowDriver app;
        const Workspace& workspace = app.context.workspace;
        const QString path = app.write("walk.csv", walkCsv(200'000));
        QVERIFY(app.open(path));
        app.choose("device", "CPU");
        const auto hold = holdRuns(app.context.runner, Hold::Point::FirstSnapshot);
        app.typeWindow(plantedWindow);
        app.give(Command::Run);
        const auto isExact = [&](FindingKind list) {
            return workspace.list(list) && !workspace.list(list)->result->approximate;
        };
        QVERIFY(waitUntil([&] { return isExact(FindingKind::Anomaly); }));
        QCOMPARE(workspace.profile()->state, ProfileState::Running);
        QVERIFY(!app.context.actions[Command::ExportAnomalies]->isEnabled());
        const std::vector<Finding> ahead = app.anomalies();
        app.clickRow("anomalies", 0);

        hold->released = true;
        QVERIFY(waitUntil([&] { return isExact(FindingKind::Repeat); }));
        QCOMPARE(workspace.profile()->state, ProfileState::Complete);
        QCOMPARE(workspace.selectedPositions().at(0), ahead.at(0).position);
        const std::vector<Discord> expected =
            pickDiscords(workspace.series()->series.values(), workspace.profile()->result, {.top = 5});
        QVERIFY(std::ranges::equal(ahead, expected, {}, &Finding::position, &Discord::position));
        app.give(Command::Stop);
        QVERIFY(app.settle());
    }

    void recoversFromAFailedLaunch() {
        WindowDriver app;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(2000))));
        app.context.runner.setProfileFunction(
            [](const ProfileRequest&, const ProfileObserver& observer, const std::stop_token&) -> ProfileResult {
                observer.onSnapshot({.distance = {1, 2}, .index = {1, 0}});
                throw kernels::DeviceError("The launch failed.");
            });
        QVERIFY(app.run(plantedWindow));
        QCOMPARE(app.messages(), QStringList{"The launch failed."});
        QVERIFY(!app.context.workspace.profile());

        app.context.runner.setProfileFunction(computeProfile);
        QVERIFY(app.run(plantedWindow));
        QCOMPARE(app.messages(), QStringList());
        QVERIFY(!app.motifs().empty());
    }

    void aFailedOrStoppedExportLeavesItsTargetAlone() {
        WindowDriver app;
        const QString target = app.write("kept.csv", "old");
        app.context.exporter.write(target, [](std::ostream& out, const std::stop_token&) {
            out << "half";
            throw std::runtime_error("The disk is full.");
        });
        QVERIFY(app.settle());
        QVERIFY(app.messages().first().contains("The disk is full."));

        app.context.exporter.write(target, [](std::ostream& out, const std::stop_token& stop) {
            out << "half";
            Hold().wait(stop);
            throw Stopped();
        });
        app.give(Command::Stop);
        QVERIFY(app.settle());
        QCOMPARE(contentsOf(target), QByteArray("old"));
    }

    void refusesToExportOverTheOpenFile() {
        WindowDriver app;
        const QString path = app.write("walk.csv", walkCsv(2000));
        QVERIFY(app.open(path));
        QVERIFY(app.run(plantedWindow));
        app.give(Command::ExportMotifs);
        emit app.find<QFileDialog>().fileSelected(path); // As after "Replace?" was answered with yes.
        QVERIFY(app.settle());
        QVERIFY(app.messages().first().contains("another name"));
        QCOMPARE(contentsOf(path), walkCsv(2000));
    }

    void finishesAnExportAfterTheWindowHasClosed() {
        const Sandbox folder;
        const auto hold = std::make_shared<Hold>();
        WindowDriver().context.exporter.write(folder.pathOf("late.csv"),
                                              [hold](std::ostream& out, const std::stop_token& stop) {
                                                  hold->wait(stop);
                                                  out << (stop.stop_requested() ? "stopped" : "whole");
                                              });
        hold->released = true;
        finishBackgroundDeletes();
        QCOMPARE(contentsOf(folder.pathOf("late.csv")), QByteArray("whole"));
    }

    void textFromTheFileStaysText() {
        const QString name = "<b>x</b><img src=a>&amp;%1";
        WindowDriver app;
        QVERIFY(app.open(app.write("<i>[*].csv", walkCsv(500, name.toUtf8()))));
        QCOMPARE(app.window.windowHandle()->title(), QString("<i>[*].csv – Refrain"));
        QCOMPARE(app.find<QComboBox>("column").currentText(), name);
        QCOMPARE(app.find<SeriesPlot>().heading().title, name);
        QVERIFY(app.find<SeriesPlot>().toSvg().contains(name.toHtmlEscaped().toUtf8()));

        QTextDocument toolTip;
        toolTip.setHtml(app.find<QComboBox>("column").toolTip());
        QCOMPARE(toolTip.toPlainText(), name);

        QVERIFY(app.open(app.pathOf("<h1>absent.csv")));
        QVERIFY(app.messages().first().contains("<h1>absent.csv"));
        for (const QLabel* label : app.window.findChildren<QLabel*>()) {
            QVERIFY2(label->text().isEmpty() || label->textFormat() == Qt::PlainText, qUtf8Printable(label->text()));
        }
    }
};

const bool windowAdded = addSuite<TestWindow>();

#include "tst_window.moc"
