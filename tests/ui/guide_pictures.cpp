// Walks through docs/guide.md in the real window, and saves its pictures.
//
//     guide_pictures RECORDINGS FOLDER
#include "tests/ui/WindowDriver.h"

#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QSlider>
#include <QTest>

#include <iostream>

namespace {

using namespace refrain;
using namespace refrain::test;
using ui::Command;

class Guide : public WindowDriver {
public:
    Guide(const QString& recordings, const QString& folder) : m_recordings(recordings), m_folder(folder) {
        context.tuner.silenceHint();
    }

    void begin(const QString& file, int rows) {
        if (!open(m_recordings.filePath(file)) || !run(rows) || !context.workspace.findings()) {
            throw std::runtime_error("Cannot analyse " + file.toStdString());
        }
    }

    void step(Command command) {
        give(command);
        wait();
    }

    void wait() {
        if (!settle()) {
            throw std::runtime_error("A step did not end.");
        }
    }

    void picture(const QString& name) {
        wait();
        QTest::qWait(100);
        if (!window.grab().save(m_folder.filePath(name + ".png"))) {
            throw std::runtime_error("Cannot save " + name.toStdString());
        }
    }

private:
    QDir m_recordings;
    QDir m_folder;
};

void taxi(Guide& guide) {
    guide.begin("anomaly/nyc_taxi.csv", 48);
    guide.step(Command::ExploreWindows);
    guide.picture("windows");
    guide.step(Command::ExploreAnomalies);
    guide.clickRow("entries", 0);
    guide.give(Command::EditNote);
    guide.find<QLineEdit>("noteLabel").setText("Clocks go back");
    guide.find<QDialog>("form").accept();
    guide.picture("taxi");
    guide.step(Command::ExploreForecast);
    guide.clickRow("entries", 0);
    guide.picture("forecast");
}

void heartbeats(Guide& guide) {
    guide.begin("series/mitdb_100.csv", 288);
    guide.clickRow("motifs", 0);
    guide.step(Command::ExploreSimilar);
    guide.find<QSlider>("similarity").setValue(55);
    guide.picture("heartbeats");
}

void tilt(Guide& guide) {
    guide.begin("series/tilt_abp.txt", 210);
    guide.step(Command::ExploreRegimes);
    guide.picture("regimes");
}

void sample(Guide& guide) {
    guide.context.loader.openSample("heartbeat");
    guide.wait();
    guide.step(Command::Run);
    guide.clickRow("motifs", 0);
    guide.context.workspace.view().show({10'265, 15'865});
    guide.context.workspace.setCursor(12'269);
    guide.picture("screenshot");
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    if (argc != 3) {
        std::cerr << "Usage: guide_pictures RECORDINGS FOLDER\n";
        return 2;
    }
    Guide guide(QApplication::arguments()[1], QApplication::arguments()[2]);
    for (const auto part : {taxi, heartbeats, tilt, sample}) {
        part(guide);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
