// Presses "Tune this GPU" (or CPU) in the real window, and saves pictures of the panel and the sweep itself.
//
//     QT_QPA_PLATFORM=offscreen QT_SCALE_FACTOR=2 tuning_pictures FOLDER [SWEEP.json]
//
// Given a saved sweep, it shows that one instead. The user's own tunings are left alone.
#include "engine/tuning/SweepArchive.h"
#include "tests/ui/WindowDriver.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/tuning/TuningWindow.h"

#include <QApplication>
#include <QDir>
#include <QTabWidget>

#include <iostream>

using namespace refrain;

namespace {

void takePictures(const QDir& folder, const QString& savedSweep) {
    test::WindowDriver app;
    const ui::TuningRunner& tuner = app.context.tuner;
    const auto require = [](bool holds, const std::string& complaint) {
        if (!holds) {
            throw std::runtime_error(complaint);
        }
    };
    require(folder.mkpath(".") && app.settle(), "Cannot make the folder.");
    app.give(ui::Command::TuningPanel);
    auto& panel = app.find<ui::TuningWindow>();
    panel.resize(1360, 860);
    const auto save = [&](const QImage& picture, const QString& name) {
        require(picture.save(folder.filePath(name + ".png")), "Cannot save a picture.");
    };

    QImage live; // Saved afterwards, as compressing it would disturb the timings.
    if (savedSweep.isEmpty()) {
        app.give(ui::Command::Tune);
        require(test::waitUntil([&] {
                    const auto& status = tuner.status();
                    return !tuner.isTiming() || (status && status->progress.fraction > 0.4 &&
                                                 tuner.sweep()->targets[status->target].seconds > 0.6);
                }),
                "The sweep made no progress.");
        live = panel.grab().toImage();
    } else {
        app.context.tuner.open(savedSweep);
    }
    require(app.settle() && tuner.sweep(), "There is no sweep. " + app.labelText("tuningMessage").toStdString());
    tuning::saveSweep(*tuner.sweep(), QFileInfo(folder.filePath("sweep.json")).filesystemFilePath());
    if (!live.isNull()) {
        save(live, "tuning-live");
    }
    for (const bool dark : {false, true}) {
        app.context.theme.setDark(dark);
        for (const int tab : {0, 1}) {
            app.find<QTabWidget>("tuningTabs").setCurrentIndex(tab);
            require(app.settle(), "The panel did not come to rest.");
            save(panel.grab().toImage(), QString(tab == 0 ? "tuning" : "hardware") + (dark ? "-dark" : ""));
        }
    }
    std::cout << tuner.sweep()->device.name << ": " << app.labelText("sweepState").toStdString() << '\n'
              << app.labelText("tuningMessage").toStdString() << '\n';
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() < 2 || arguments.size() > 3) {
        std::cerr << "Usage: tuning_pictures FOLDER [SWEEP.json]\n";
        return 2;
    }
    int status = 0;
    try {
        takePictures(QDir(arguments[1]), arguments.value(2));
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        status = 1;
    }
    ui::finishBackgroundDeletes();
    return status;
}
