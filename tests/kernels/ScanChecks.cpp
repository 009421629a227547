// The checks of BackendChecks that cover the scan, and the constant windows of long series. The scan also takes part in
// those of the index.
#include "kernels/index/ScanPlan.h"
#include "tests/kernels/BackendChecks.h"
#include "tests/support/AwkwardSeries.h"

#include <QTest>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace refrain::test {
namespace {

/// An appliance's power in whole watts: off, or running with a flicker after a surge.
std::vector<double> meterReadings(SeriesMaker& maker, std::int64_t length) {
    std::vector<double> series;
    while (std::ssize(series) < length) {
        series.insert(series.end(), maker.between(1, 700), 0);
        series.push_back(static_cast<double>(maker.between(500, 3000)));
        const auto level = static_cast<double>(maker.between(60, 120));
        for (std::int64_t left = maker.between(1, 2000); left > 0; --left) {
            series.push_back(std::round(level + 0.7 * maker.noise()));
        }
    }
    series.resize(length);
    return series;
}

/// Calls `function(row, columns)` for what each of the plan's tiles compares.
template <typename Function>
void forEachScanned(const kernels::index::ScanPlan& plan, const Function& function) {
    for (std::int64_t run = 0; run < std::ssize(plan.runs()); ++run) {
        const auto [begin, end] = plan.runs()[run];
        const kernels::Range skipped = plan.skipped()[run / kernels::index::runsInSheaf];
        for (std::int64_t block = 0; block < std::ssize(plan.blocks()); ++block) {
            for (std::int64_t row = begin; row < end && (block < skipped.begin || block >= skipped.end); ++row) {
                const std::int64_t first = plan.blocks()[block] + row - begin;
                function(row, kernels::Range{first, first + kernels::index::columnsInBlock});
            }
        }
    }
}

} // namespace

void BackendChecks::scanPlansHoldEveryPair_data() {
    addSeeds(6, 8);
}

void BackendChecks::scanPlansHoldEveryPair() {
    using kernels::Exclusion;
    using kernels::WindowKind;
    QFETCH(const int, seed);
    SeriesMaker maker(seed);
    constexpr std::int64_t count = 1500;
    std::vector<WindowKind> kinds;
    for (std::int64_t turn = seed; std::ssize(kinds) < count; ++turn) {
        kinds.insert(kinds.end(), maker.between(1, 300), turn % 2 == 0 ? WindowKind::Ordinary : WindowKind::Constant);
    }
    kinds.resize(count);
    const bool symmetric = seed % 3 == 0;
    const Exclusion exclusion{seed % 3 == 2 ? -Exclusion::far : -9, seed % 3 == 1 ? Exclusion::far : 9};
    const std::int64_t border = maker.between(0, count);
    std::vector<char> met(count * count);
    for (const kernels::Range rows : {kernels::Range{border, count}, {0, border / 2}, {border / 2, border}}) {
        kernels::index::ScanPlan plan({kinds, kinds, exclusion, 4, symmetric}, rows, rows.end == count ? border : 0);
        std::vector<kernels::Position> cuts;
        for (const kernels::index::ScanRun& run : plan.runs()) {
            cuts.push_back(static_cast<kernels::Position>(maker.between(run.begin + 1, run.end)));
        }
        plan.cutRuns(cuts);
        forEachScanned(plan, [&](std::int64_t row, kernels::Range columns) {
            if (columns = columns.within({0, count}); row < count && !columns.empty()) {
                std::fill_n(met.begin() + row * count + columns.begin, columns.size(), 1);
            }
        });
    }
    std::int64_t missed = 0;
    for (std::int64_t i = 0; i < count; ++i) {
        for (std::int64_t j = 0; j < count && kinds[i] == WindowKind::Ordinary; ++j) {
            const bool isMet = met[i * count + j] != 0 || (symmetric && met[j * count + i] != 0);
            missed += kinds[j] == WindowKind::Ordinary && exclusion.allows(i, j) && !isMet ? 1 : 0;
        }
    }
    QCOMPARE(missed, 0);
}

void BackendChecks::scannedKinds_data() {
    addSeeds(isGpu() ? 21 : 1, 4);
}

// The diagonal kernel, which everyKind() checks, gives the answers.
void BackendChecks::scannedKinds() {
    const auto scan = std::ranges::find_if(m_variants, &kernels::Variant::scans);
    if (scan == m_variants.end()) {
        QSKIP("This device has no scan.");
    }
    QFETCH(const int, seed);
    SeriesMaker maker(6000 + seed);
    const std::array<std::int64_t, 7> windows{128, 31, 512, 64, 129, 1024, 7};
    Case made{{}, std::nullopt, windows[seed % 7]};
    const bool isMeter = seed < 7;
    const auto make = [&](std::int64_t length) {
        std::vector<double> series =
            seed % 2 == 0 || isMeter ? meterReadings(maker, length) : maker.anything(length, made.window);
        maker.damage(series, isMeter ? Damage::Gaps : static_cast<Damage>(maker.between(0, damageCount - 1)),
                     made.window);
        return series;
    };
    made.series = make(60000);
    if (seed % 3 == 2) {
        made.other = make(35000);
    }
    for (const ProfileSpec& spec :
         {ProfileSpec{}, {ProfileKind::Left}, {ProfileKind::Right}, {ProfileKind::KNearest, Metric::Normalised, 3}}) {
        const ProfileResult result = made.solve(*scan, spec);
        const std::string job = fmt::format("{}", nameOf(spec.kind));
        QVERIFY2(haveSameDistances(result.profile, made.solve(diagonalVariant(), spec).profile), job.c_str());
        QVERIFY2(!isMeter || spec.kind != ProfileKind::Nearest || result.paths.indexShare() == 1, job.c_str());
    }
}

void BackendChecks::spikesAndStepsGoToTheScan() {
    if (std::ranges::none_of(m_variants, &kernels::Variant::scans)) {
        QSKIP("This device has no scan.");
    }
    SeriesMaker maker(18);
    const Case made{meterReadings(maker, 400000), std::nullopt, 300};
    BruteForce truth = made.reference();
    ProfileRequest request{made.series, std::nullopt, made.window, DeviceChoice::Auto, ""};
    for (const std::size_t workers : {1, 3}) {
        request.job.workers.assign(workers, m_device.id);
        const ProfileResult result = computeProfile(request);
        QCOMPARE(truth.faultIn(result.profile, 9973).c_str(), "");
        QVERIFY(haveSameDistances(result.profile, made.solve(diagonalVariant()).profile));
        QVERIFY(workers > 1 || result.plan.variant.scans());
    }
}

// Constant windows are found, and given their neighbours, in parts of 65,536.
void BackendChecks::constantWindowsCrossParts() {
    SeriesMaker maker(19);
    Case made{maker.make(Shape::Noise, 3 * 65536 + 100), maker.make(Shape::Noise, 40), 9};
    std::fill_n(made.other->begin() + 20, 10, 1);
    std::fill_n(made.series.begin() + 65535, 9, 2);
    std::fill_n(made.series.begin() + std::ptrdiff_t{2} * 65536 - 20, 40, 3);
    std::fill_n(made.series.begin() + std::ptrdiff_t{3} * 65536, 9, 4);
    BruteForce truth = made.reference();
    QCOMPARE(truth.faultIn(made.solve(diagonalVariant()).profile).c_str(), "");
}

} // namespace refrain::test
