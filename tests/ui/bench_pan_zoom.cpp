// Times frames of the real window while panning and zooming a long series with a score and a profile under it.
//
//     QT_QPA_PLATFORM=offscreen build/bin/bench_pan_zoom [POINTS]     100 million unless given; needs 42 bytes a point
//     QT_QPA_PLATFORM=offscreen build/bin/bench_pan_zoom POINTS LANES that many columns, as lanes
//     QT_QPA_PLATFORM=offscreen build/bin/bench_pan_zoom FILE         also times the longest stall while opening it
#include "tests/ui/WindowDriver.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/charts/ChannelsPlot.h"
#include "ui/charts/SeriesPlot.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QTimer>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

using namespace refrain;
using namespace refrain::ui;
using namespace refrain::test;

namespace {

constexpr std::int64_t window = 100;

/// Noise on a slow wave: nearly every column of pixels is tall, which is the costly case.
std::vector<double> noise(std::int64_t count) {
    std::minstd_rand random(1);
    std::vector<double> values(count);
    for (std::int64_t i = 0; i < count; ++i) {
        values[i] = 2 + std::sin(static_cast<double>(i) * 1e-6) + static_cast<double>(random()) * 2e-9;
    }
    return values;
}

void showNoise(Workspace& workspace, std::int64_t points, int columns) {
    auto table = std::make_shared<Table>();
    table->rows = points;
    for (int column = 1; column <= columns; ++column) {
        table->columns.push_back({"noise " + std::to_string(column), ColumnRole::Numeric, noise(points)});
    }
    table->time.kind = TimeKind::Utc;
    table->time.nanoseconds.resize(points);
    for (std::int64_t row = 0; row < points; ++row) {
        table->time.nanoseconds[row] = 1'700'000'000'000'000'000 + row * 100'000'000;
    }
    workspace.setSeries(makeSharedOffThread<SeriesData>(table, 0));
}

/// Drawing does not care that the distances are made up.
void showMadeUpProfile(Workspace& workspace) {
    ProfileResult result;
    result.window = window;
    result.profile.distance = noise(workspace.series()->series.size() - window + 1);
    result.profile.index.resize(result.profile.distance.size());
    workspace.setProfile(makeSharedOffThread<ProfileData>(std::make_shared<const ProfileResult>(std::move(result)),
                                                          ProfileState::Running, 0.5, Readout::Distance, nullptr));
}

/// Five hundred anomalies, on a score that crosses its threshold in every column of pixels.
void showMadeUpAnomalies(Workspace& workspace, int lanes) {
    const std::int64_t rows = workspace.series()->series.size();
    Result list{.recipe = {"anomalies"}};
    for (std::int64_t at = 0; at < 500; ++at) {
        list.add("A",
                 {.kind = FindingKind::Anomaly, .position = at * 263 % 500 * (rows / 500), .length = 2, .value = 5});
    }
    for (int lane = 0; lanes > 1 && lane < lanes; ++lane) {
        list.channels.push_back(lane);
    }
    list.scores = std::make_shared<const RowScores>(RowScores{noise(rows), {list.channels.size(), noise(rows)}, 4});
    workspace.setList(FindingKind::Anomaly, makeSharedOffThread<ResultData>(
                                                std::make_shared<const Result>(std::move(list)), workspace.series()));
}

void timeOpening(WindowDriver& app, const QString& path) {
    QElapsedTimer total;
    QElapsedTimer sinceTick;
    qint64 longestStall = 0;
    QTimer ticks;
    QObject::connect(&ticks, &QTimer::timeout, [&] { longestStall = std::max(longestStall, sinceTick.restart()); });
    total.start();
    sinceTick.start();
    ticks.start(1);
    if (app.open(path)) {
        std::printf("opened in %lld ms; longest stall of the GUI thread %lld ms\n", total.elapsed(),
                    std::max(longestStall, sinceTick.elapsed()));
    }
}

/// Counts the paints of the plots, as proof that the frames being timed were drawn.
struct PaintCounter : QObject {
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::Paint && watched->parent() != nullptr &&
            watched->parent()->inherits("QChartView")) {
            ++paints;
        }
        return false;
    }

    int paints = 0;
};

/// A frame is one input event and all the layout and painting that follow from it.
void timeFrames(const QString& name, int frames, const std::function<void(int)>& act) {
    PaintCounter counter;
    qApp->installEventFilter(&counter);
    std::vector<double> milliseconds;
    for (int frame = 0; frame < frames; ++frame) {
        QElapsedTimer timer;
        timer.start();
        act(frame);
        // The scene, then the widgets, each ask for their update through the queue.
        for (int pass = 0; pass < 4; ++pass) {
            QCoreApplication::processEvents();
        }
        milliseconds.push_back(static_cast<double>(timer.nsecsElapsed()) * 1e-6);
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    std::printf("%-30s median %5.1f ms   95%% %5.1f ms   worst %5.1f ms   %.1f plots a frame\n", qPrintable(name),
                milliseconds[frames / 2], milliseconds[frames * 95 / 100], milliseconds.back(),
                static_cast<double>(counter.paints) / frames);
}

int measure(const QString& argument, int lanes) {
    WindowDriver app;
    Workspace& workspace = app.context.workspace;
    if (QFileInfo::exists(argument)) {
        timeOpening(app, argument);
    } else if (argument.toLongLong() >= 1000) {
        showNoise(workspace, argument.toLongLong(), std::max(lanes, 1));
    }
    if (!workspace.series() || workspace.series()->series.size() < 1000) {
        std::fputs("Give a number of points, or a file that opens without questions, with 1000 rows or more.\n",
                   stderr);
        return 2;
    }
    showMadeUpProfile(workspace);
    app.context.lists.stop();
    app.context.analyses.stop();
    if (lanes > 1) {
        app.give(Command::ShowLanes);
    }
    if (!app.settle()) {
        return 1;
    }
    showMadeUpAnomalies(workspace, lanes);

    ViewRange& view = workspace.view();
    TimePlot& plot = lanes > 1 ? static_cast<TimePlot&>(app.find<ChannelsPlot>()) : app.find<SeriesPlot>();
    std::printf("%.0f points, window of %d x %d at scale %g\n", view.whole().width() + 1, app.window.width(),
                app.window.height(), app.window.devicePixelRatioF());
    const int notches = static_cast<int>(std::log(view.whole().width() / 8) / std::log(1.3));
    timeFrames("wheel, all the way in and out", 4 * notches, [&](int frame) {
        const QPointF at = plot.plotArea().center();
        QWheelEvent event(at, at, {}, {0, frame / notches % 2 == 0 ? 120 : -120}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&plot, &event);
    });
    for (auto width = static_cast<std::int64_t>(view.whole().width() + 1) / 2; width >= 50; width /= 10) {
        view.show({0, static_cast<double>(width)});
        timeFrames(QString("pan, %1 in view").arg(width), 100,
                   [&](int) { view.pan(static_cast<double>(width) / 101); });
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        const QApplication application(argc, argv);
        const int status =
            measure(QApplication::arguments().value(1, "100000000"), QApplication::arguments().value(2).toInt());
        finishBackgroundDeletes();
        return status;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
