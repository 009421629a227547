#include "engine/core/Errors.h"
#include "engine/profile/ComputeProfile.h"
#include "engine/profile/DefaultVariant.h"
#include "engine/profile/FastestDevice.h"
#include "engine/profile/PendingPairs.h"
#include "engine/profile/RoundPace.h"

#include "engine/series/samples/BenchSeries.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/BruteForce.h"

#include <QTest>

#include <cmath>
#include <map>

using namespace refrain;

namespace {

ProfileRequest requestFor(std::span<const double> series, std::int64_t window, ProfileSpec spec = {}) {
    return {series, std::nullopt, window, DeviceChoice::Auto, "", 0, spec};
}

QString refusalOf(const ProfileRequest& request) {
    try {
        computeProfile(request);
        return "accepted";
    } catch (const InputError& error) {
        return error.what();
    }
}

std::array<std::size_t, 4> sizesOf(const Profile& profile) {
    return {profile.distance.size(), profile.index.size(), profile.sum.size(), profile.summary.cells.size()};
}

} // namespace

class ProfileTest : public QObject {
    Q_OBJECT

    const std::vector<double> m_walk = generateBenchSeries(BenchKind::Walk, 12000);
    const std::span<const double> m_short = std::span(m_walk).first(100);

private slots:
    void theDeviceAndThePathFollowMeasuredRates() {
        using kernels::DeviceKind;
        if (kernels::findVariant("gpu-sieve8") == nullptr) {
            QSKIP("This build has no GPU kernels.");
        }
        const auto ratesOf = [](double fp32, double fp64, double tensor) {
            return std::vector<kernels::HardwareRate>{{std::string(kernels::fp32RateId), "", {}, fp32},
                                                      {std::string(kernels::fp64RateId), "", {}, fp64},
                                                      {std::string(kernels::sieveRateId), "", {}, tensor}};
        };
        const std::vector<kernels::Device> devices{
            {"turing", DeviceKind::Gpu, "", 0, 68, 75}, {"ada", DeviceKind::Gpu, "", 1, 60, 89}, kernels::cpuDevice()};
        std::map<std::string, std::vector<kernels::HardwareRate>> rates{
            {"turing", ratesOf(7e12, 2e11, 0)}, {"ada", ratesOf(20e12, 3e11, 40e12)}, {"cpu", ratesOf(2e12, 1e12, 0)}};
        const auto chosenFor = [&](const ProfileRequest& job) {
            return fastestDevice(devices, job,
                                 [&](const kernels::Device& device) {
                                     return std::span<const kernels::HardwareRate>(rates.at(device.id));
                                 })
                .id;
        };
        QCOMPARE(chosenFor(requestFor({}, 100)), "ada");
        QCOMPARE(chosenFor(requestFor({}, 100, {ProfileKind::Sum})), "cpu");

        const auto pathOn = [&](const kernels::Device& device, std::int64_t window, const ProfileSpec& spec = {}) {
            return defaultVariant(device, spec, Precision::Double, window, rates.at(device.id)).id;
        };
        QCOMPARE(pathOn(devices[0], 100), "gpu-sieve8-float");
        QCOMPARE(pathOn(devices[0], 16, {ProfileKind::Summary}), "gpu-sieve2-float");
        QCOMPARE(pathOn(devices[1], 100, {ProfileKind::Nearest, Metric::Plain}), "gpu-sieve8");
        QCOMPARE(pathOn(devices[1], 4), "gpu-sieve1-float");
        rates["ada"] = ratesOf(20e12, 10e12, 4e12);
        QCOMPARE(pathOn(devices[1], 4), "gpu-sliding8");
        QCOMPARE(pathOn(devices[1], 100), "gpu-sieve8-float");
    }

    void theQuickRatesGiveASpeedToEveryCpuVariantThatRunsPairs() {
        for (const kernels::Variant& variant : kernels::variantTable()) {
            QVERIFY(variant.device == kernels::DeviceKind::Gpu || variant.family == kernels::Family::Index ||
                    expectedSpeedOf(variant, kernels::quickRates(kernels::cpuDevice())) > 0);
        }
    }

    void snapshotsOnlyImproveAndProgressReachesOne_data() {
        QTest::addColumn<QString>("variant");
        QTest::addColumn<int>("fewestSnapshots");
        QTest::newRow("sieve") << "cpu-sieve4-portable" << 2;
        QTest::newRow("index, whose first is its draft") << "cpu-index64-portable" << 1;
    }

    void snapshotsOnlyImproveAndProgressReachesOne() {
        QFETCH(const QString, variant);
        QFETCH(const int, fewestSnapshots);
        std::vector<Profile> snapshots;
        std::vector<double> fractions;
        const ProfileObserver observer{{},
                                       [&](const Progress& progress) { fractions.push_back(progress.fraction); },
                                       [&](Profile profile) { snapshots.push_back(std::move(profile)); },
                                       std::chrono::milliseconds(0)};
        ProfileRequest request = requestFor(m_walk, 50);
        request.variant = variant.toStdString();
        const ProfileResult result = computeProfile(request, observer);
        QVERIFY(result.complete && std::ssize(snapshots) >= fewestSnapshots);
        QVERIFY(std::ranges::is_sorted(fractions));
        QCOMPARE(fractions.back(), 1.0);
        snapshots.push_back(result.profile);
        const test::BruteForce truth(m_walk, std::nullopt, 50);
        for (std::size_t at = 1; at < snapshots.size(); ++at) {
            QCOMPARE(truth.faultInPartial(snapshots[at - 1]), "");
            QVERIFY(std::ranges::equal(snapshots[at].distance, snapshots[at - 1].distance,
                                       [](double later, double earlier) { return later <= earlier + 1e-6; }));
        }
    }

    void aStopKeepsTheBestSoFar() {
        const std::stop_source stop;
        int rounds = 0;
        ProfileObserver observer;
        observer.onProgress = [&](const Progress&) {
            ++rounds;
            std::stop_source(stop).request_stop();
        };
        const ProfileResult result = computeProfile(requestFor(m_walk, 50), observer, stop.get_token());
        QVERIFY(!result.complete);
        QCOMPARE(rounds, 1);
        QVERIFY(std::ranges::all_of(result.profile.distance, [](double distance) { return std::isfinite(distance); }));
        QCOMPARE(test::BruteForce(m_walk, std::nullopt, 50).faultInPartial(result.profile), "");
    }

    void aStopBeforeTheStartStillGivesTheKindsShape() {
        std::stop_source stop;
        stop.request_stop();
        for (const ProfileKind kind : kernels::allProfileKinds) {
            const ProfileRequest request = requestFor(m_short, 10, {kind});
            const ProfileResult stopped = computeProfile(request, {}, stop.get_token());
            QVERIFY(!stopped.complete);
            QCOMPARE(sizesOf(stopped.profile), sizesOf(computeProfile(request).profile));
        }
    }

    void onlyAProfileWithNoPairGetsANotice() {
        std::vector<double> holed(m_short.begin(), m_short.end());
        for (std::size_t t = 0; t < holed.size(); t += 5) {
            holed[t] = std::nan("");
        }
        for (const ProfileKind kind : kernels::allProfileKinds) {
            QVERIFY(computeProfile(requestFor(m_short, 79, {kind})).notices.empty());
            QVERIFY(QString::fromStdString(computeProfile(requestFor(m_short, 80, {kind})).notices.at(0))
                        .contains("more than 20 apart"));
            QVERIFY(QString::fromStdString(computeProfile(requestFor(holed, 10, {kind})).notices.at(0))
                        .contains("missing values"));
        }
        const ProfileSpec copiesOnly{ProfileKind::KNearest, Metric::Normalised, 2, 1.0};
        QVERIFY(QString::fromStdString(computeProfile(requestFor(m_short, 10, copiesOnly)).notices.at(0))
                    .contains("threshold"));
    }

    void refusalsNameTheCause() {
        QVERIFY(refusalOf(requestFor(m_short, 2)).contains("at least 3"));
        QVERIFY(refusalOf(requestFor(m_short, 101)).contains("longer than the series"));
        QVERIFY(refusalOf(requestFor(m_short.first(2), 3)).contains("only 2 values"));
        QVERIFY(refusalOf(requestFor(m_short, 10, {ProfileKind::Sum, Metric::Plain})).contains("no plain-distance"));
        QVERIFY(refusalOf(requestFor(m_short, 10, {ProfileKind::KNearest, Metric::Normalised, 0})).contains("from 1"));
        ProfileRequest request = requestFor(m_walk, 200);
        request.against = m_short;
        QVERIFY(refusalOf(request).contains("longer than the second series"));
        request = requestFor(m_short, 10);
        request.variant = "warp-drive";
        QVERIFY(refusalOf(request).contains("no variant \"warp-drive\""));
    }

    void anAbsentGpuIsExplained() {
        if (kernels::availableDevices().whyNoGpu.empty()) {
            QSKIP("This computer has a GPU.");
        }
        ProfileRequest request = requestFor(m_short, 10);
        request.device = DeviceChoice::Gpu;
        QVERIFY(refusalOf(request).contains(QString::fromStdString(kernels::availableDevices().whyNoGpu)));
    }

    void roundsAndTilesDealEveryPairOnce() {
        test::SeriesMaker random(4);
        for (int trial = 0; trial < 60; ++trial) {
            const auto other =
                trial % 2 == 0 ? std::optional(std::span(m_walk).last(random.between(30, 400))) : std::nullopt;
            const kernels::JoinExtent extent = kernels::extentOf(
                {std::span(m_walk).first(random.between(30, 400)), other, 30, {kernels::allProfileKinds[trial % 7]}});
            std::map<std::pair<std::int64_t, std::int64_t>, int> visits;
            const auto visit = [&](const kernels::Patch& patch, int times) {
                for (std::int64_t i = patch.rows.begin; i < patch.rows.end; ++i) {
                    const auto columns = kernels::Range{i + patch.diagonals.begin, i + patch.diagonals.end}.within(
                        {0, extent.columnCount});
                    for (std::int64_t j = columns.begin; j < columns.end; ++j) {
                        visits[{i, j}] += times;
                    }
                }
            };
            visit(extent.whole, -1);
            for (PendingPairs pending(extent, {extent.whole}); !pending.empty();) {
                const Patches taken = random.between(0, 2) == 0
                                          ? pending.takeTile(random.between(20, 150))
                                          : pending.takeRound({random.between(1, 40), 900,
                                                               static_cast<double>(random.between(50, 5000))});
                QVERIFY(pairsIn(extent, taken) > 0);
                if (random.between(0, 4) == 0) {
                    pending.putBack(taken);
                } else {
                    std::ranges::for_each(taken, [&](const kernels::Patch& patch) { visit(patch, 1); });
                }
            }
            QVERIFY(std::ranges::all_of(visits, [](const auto& pair) { return pair.second == 0; }));
        }
    }

    void theTimeLeftIgnoresTheSlowStart() {
        RoundPace pace(256);
        pace.record(1e7, 0.5);
        QVERIFY(!pace.secondsFor(1e12));
        for (int round = 0; round < 20; ++round) {
            pace.record(1e9, 0.1);
        }
        QVERIFY(std::abs(pace.secondsFor(1e12).value() - 100) < 1);
    }
};

QTEST_GUILESS_MAIN(ProfileTest)
#include "tst_profile.moc"
