// Tiles, sharing and real faults on a GPU. The faults spoil it for others, so this program runs alone.
#include "engine/analyses/anomalies/Anomalies.h"
#include "engine/series/samples/BenchSeries.h"
#include "tests/engine/profile/longjobs/GpuFaults.h"
#include "tests/engine/profile/longjobs/SharingChecks.h"
#include "tests/support/BruteForce.h"
#include "tests/support/MadeSeries.h"
#include "tests/support/Suites.h"
#include "tests/support/TestData.h"

#include <QTest>

#include <iostream>

using namespace refrain;
using namespace refrain::test;

class GpuFaultTest : public QObject {
    Q_OBJECT

    static ProfileRequest requestFor(std::span<const double> series) {
        return {series, std::nullopt, 32, DeviceChoice::Gpu, ""};
    }

private slots:
    void theAnomalyScoreIsThatOfTheCpu() {
        for (const std::int64_t rows : {300, 5000, 700'000}) {
            std::vector<double> values = generateBenchSeries(BenchKind::Walk, rows);
            std::fill_n(values.begin() + rows / 2, 40, 3.0);
            const Series series = seriesOf(values);
            for (const AnomalyOptions& options : {AnomalyOptions(), {.normal = {{10, rows / 3}}}}) {
                QVERIFY(findAnomalies(series, options, {DeviceChoice::Gpu}).scores ==
                        findAnomalies(series, options, {DeviceChoice::Cpu}).scores);
            }
        }
    }

    void aFullGpuDoesTheJobInTiles() {
        // Larger than what earlier jobs can have left in the memory pool.
        const std::vector<double> series = generateBenchSeries(BenchKind::Noise, 8'000'000);
        ProfileRequest request = requestFor(series);
        request.window = 64;
        const std::shared_ptr<void> occupied = occupyGpuMemory(400 << 20);
        QVERIFY(occupied);
        const ProfileResult result = computeProfile(request);
        QVERIFY(mentions(result.notices, "smaller tiles") && result.plan.device.kind == kernels::DeviceKind::Gpu);
        QCOMPARE(BruteForce(series, std::nullopt, 64).faultIn(result.profile, 400'000).c_str(), "");
    }

    void theCpuTakesOverFromACrashedGpu() {
        const std::vector<double> series = generateBenchSeries(BenchKind::Walk, 100'000);
        const QTemporaryDir folder;
        ProfileRequest request = requestFor(series);
        request.job.checkpoints = eagerCheckpoints(folder);
        ProfileObserver observer;
        observer.onProgress = [](const Progress& progress) { progress.fraction > 0.2 ? crashGpu() : void(); };
        const ProfileResult result = computeProfile(request, observer);
        QVERIFY(mentions(result.notices, "The CPU takes over") && result.plan.device.id == "cpu");
        qInfo("%s", result.notices.at(0).c_str());
        QCOMPARE(BruteForce(series, std::nullopt, 32).faultIn(result.profile, 500).c_str(), "");
    }

    void everyDetectorGoesOnAfterTheCrash() {
        const Series series = seriesOf(cyclicValues(3000));
        const AnomalyOptions every{.detectors = {allDetectors.begin(), allDetectors.end()}};
        const AnomalyList list = findAnomalies(series, every);
        QVERIFY(mentions(list.notices, "again on the CPU"));
        QCOMPARE(list.anomalies.at(0).position,
                 findAnomalies(series, every, {DeviceChoice::Cpu}).anomalies.at(0).position);
    }
};

int main(int argc, char** argv) {
    const kernels::DeviceList& list = kernels::availableDevices();
    if (list.devices.front().kind != kernels::DeviceKind::Gpu) {
        std::cout << "SKIP: " << list.whyNoGpu << '\n';
        return skippedExitStatus;
    }
    SharingChecks sharing(list.devices.front());
    GpuFaultTest faults;
    const int failures = QTest::qExec(&sharing, argc, argv);
    return failures + QTest::qExec(&faults, argc, argv) == 0 ? 0 : 1;
}

#include "tst_gpu_long_jobs.moc"
