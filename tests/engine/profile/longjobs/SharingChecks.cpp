#include "tests/engine/profile/longjobs/SharingChecks.h"

#include "engine/profile/DefaultVariant.h"
#include "engine/profile/Planner.h"
#include "engine/profile/TuningLookup.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/BruteForce.h"
#include "tests/support/DistanceMatrix.h"

#include <QTest>

#include <array>
#include <utility>

namespace refrain::test {
namespace {

/// Tiles of a few hundred rows.
constexpr std::int64_t littleMemory = 120'000;

std::vector<double> awkwardWalk(SeriesMaker& maker, std::int64_t length, std::int64_t window) {
    std::vector<double> values = maker.make(Shape::Walk, length);
    for (const Damage damage : {Damage::Gaps, Damage::FlatStretches, Damage::Spikes, Damage::PlantedCopies}) {
        maker.damage(values, damage, window);
    }
    return values;
}

std::vector<ProfileSpec> everySpec(Metric metric) {
    std::vector<ProfileSpec> specs{{ProfileKind::KNearest, metric, 4, metric == Metric::Plain ? 9 : 0.9}};
    for (const ProfileKind kind : kernels::allProfileKinds) {
        if (metric == Metric::Normalised || (kind != ProfileKind::Sum && kind != ProfileKind::Summary)) {
            specs.push_back({.kind = kind, .metric = metric, .summaryRows = 37, .summaryColumns = 23});
        }
    }
    return specs;
}

} // namespace

std::string faultInAnyKind(std::uint64_t seed, const Detour& compute) {
    SeriesMaker maker(seed);
    const std::int64_t window = maker.between(16, 40);
    const std::vector<double> series = awkwardWalk(maker, maker.between(1400, 1700), window);
    const std::vector<double> other = awkwardWalk(maker, maker.between(900, 2000), window);
    for (const auto against : {std::optional<std::span<const double>>(), {other}}) {
        for (const Metric metric : {Metric::Normalised, Metric::Plain}) {
            const DistanceMatrix truth(series, against, window, metric);
            for (const ProfileSpec& spec : everySpec(metric)) {
                const ProfileResult result = compute({series, against, window, DeviceChoice::Auto, "", 0, spec});
                const std::string fault =
                    result.complete ? truth.faultIn(result.profile, spec, Precision::Double) : "incomplete";
                if (!fault.empty()) {
                    return std::string(against ? "AB " : "self ")
                        .append(nameOf(metric))
                        .append(" ")
                        .append(nameOf(spec.kind))
                        .append(": ")
                        .append(fault);
                }
            }
        }
    }
    return {};
}

std::shared_ptr<Checkpoints> eagerCheckpoints(const QTemporaryDir& folder) {
    return std::make_shared<Checkpoints>(CheckpointOptions{.folder = folder.path().toStdString(), .interval = {}});
}

ProfileResult computeRounds(const ProfileRequest& request, int rounds) {
    std::stop_source stop;
    ProfileObserver observer;
    observer.onProgress = [&](const Progress& progress) {
        if (--rounds <= 0 && progress.fraction < 1) {
            stop.request_stop();
        }
    };
    return computeProfile(request, observer, stop.get_token());
}

bool mentions(const std::vector<std::string>& notices, std::string_view words) {
    return std::ranges::any_of(notices,
                               [&](const std::string& notice) { return notice.find(words) != std::string::npos; });
}

ProfileRequest SharingChecks::on(int workers, std::int64_t memoryLimit, ProfileRequest request) const {
    request.job.workers.assign(workers, m_device.id);
    request.job.memoryLimit = memoryLimit;
    return request;
}

void SharingChecks::inTiles() {
    for (const std::uint64_t seed : {1, 2}) {
        bool asExpected = true;
        const auto compute = [&](const ProfileRequest& request) {
            ProfileResult result = computeProfile(on(1, littleMemory, request));
            const kernels::JoinExtent extent = extentOf(problemOf(request));
            asExpected = asExpected && mentions(result.notices, "in tiles") && result.plan.device.id == m_device.id &&
                         result.paths.totalPairs() == extent.pairsIn(extent.whole);
            return result;
        };
        QCOMPARE(faultInAnyKind(seed, compute).c_str(), "");
        QVERIFY(asExpected);
    }
}

void SharingChecks::onSeveralWorkers() {
    for (const std::int64_t limit : {std::int64_t{0}, littleMemory}) {
        bool tookOver = false;
        const auto compute = [&](ProfileRequest request) {
            const QTemporaryDir folder;
            request.job.checkpoints = eagerCheckpoints(folder); // So that they exchange after every round.
            ProfileResult result = computeProfile(on(3, limit, request));
            tookOver = tookOver || mentions(result.notices, "takes over") || mentions(result.notices, "others do");
            return result;
        };
        QCOMPARE(faultInAnyKind(3 + limit, compute).c_str(), "");
        QVERIFY(!tookOver);
    }
}

void SharingChecks::stoppedAndResumed() {
    SeriesMaker random(5);
    int resumes = 0;
    const auto compute = [&](ProfileRequest request) {
        const QTemporaryDir folder;
        ProfileResult result;
        result.complete = false;
        for (int run = 0; run < 200 && !result.complete; ++run) {
            request.job.checkpoints = eagerCheckpoints(folder);
            const bool tiled = run == 0 || random.between(0, 1) == 0;
            result = computeRounds(on(static_cast<int>(random.between(1, 2)), tiled ? littleMemory : 0, request), 2);
            resumes += mentions(result.notices, "Resuming at") && result.plan.device.id == m_device.id ? 1 : 0;
        }
        return result;
    };
    QCOMPARE(faultInAnyKind(6, compute).c_str(), "");
    QVERIFY(resumes >= 28);
}

void SharingChecks::aLongSeriesGivesTheSameDistancesEveryWay() {
    const std::int64_t length = m_device.kind == kernels::DeviceKind::Gpu ? 400'000 : 30'000;
    SeriesMaker maker(7);
    const std::vector<double> series = awkwardWalk(maker, length, 64);
    const ProfileRequest free = on(1, 0, {series, std::nullopt, 64, DeviceChoice::Auto, ""});
    const ProfileResult plain = computeProfile(free);
    QCOMPARE(BruteForce(series, std::nullopt, 64).faultIn(plain.profile, length / 100).c_str(), "");
    const auto agrees = [&](const ProfileResult& other, std::int64_t kernels::PathCounts::* way) {
        return other.complete && other.plan.device.id == m_device.id && other.paths.*way > 0 &&
               std::ranges::equal(other.profile.distance, plain.profile.distance, [](double one, double another) {
                   return one == another || std::abs(one - another) <= exactTolerance;
               });
    };
    const ProfilePlan sieve = planProfile(free);
    std::vector ways{std::pair(sieve.variant.id, &kernels::PathCounts::sievePairs),
                     std::pair(tuning::rivalOf(sieve, {}, 64)->variant.id, &kernels::PathCounts::indexPairs)};
    if (const kernels::Variant* scan = defaultScan(m_device, {}); scan != nullptr) {
        ways.emplace_back(scan->id, &kernels::PathCounts::indexPairs);
    }
    for (const auto& [variant, way] : ways) {
        ProfileRequest request = free;
        request.variant = variant;
        QVERIFY(agrees(computeProfile(on(1, 150 * length, request)), way));
        QVERIFY(agrees(computeProfile(on(4, 0, request)), way));
        QVERIFY(agrees(computeProfile(on(2, 150 * length, request)), way));

        // Each method goes on from the others' checkpoint, and from its own does no work twice.
        for (const auto& [next, nextWay] : ways) {
            const QTemporaryDir folder;
            request.job.checkpoints = eagerCheckpoints(folder);
            request.variant = variant;
            std::stop_source stop;
            ProfileObserver observer;
            observer.onProgress = [&](const Progress& progress) {
                if (progress.fraction > 0.2) {
                    stop.request_stop();
                }
            };
            const ProfileResult first = computeProfile(request, observer, stop.get_token());
            request.variant = next;
            const ProfileResult rest = computeProfile(request);
            QVERIFY2(!first.complete && first.paths.totalPairs() > 0, variant.c_str());
            QVERIFY2(agrees(rest, nextWay), next.c_str());
            QVERIFY(next != variant || first.paths.totalPairs() + rest.paths.totalPairs() == plain.paths.totalPairs());
        }
    }
}

void SharingChecks::aJoinLeavesOutTheIndicesWhenAsked() {
    SeriesMaker maker(8);
    const std::vector<double> series = awkwardWalk(maker, 800, 20);
    const ProfileSpec spec{ProfileKind::NearestDistance};
    const ProfilePlan plan = planProfile(on(1, 0, {series, std::nullopt, 20, DeviceChoice::Auto, "", 0, spec}));
    const auto join = kernels::openJoin({series, std::nullopt, 20, spec}, plan.device, plan.variant);
    join->run({join->rows(), {join->diagonals()}});
    QCOMPARE(
        DistanceMatrix(series, std::nullopt, 20, spec.metric).faultIn(join->finish(), spec, Precision::Double).c_str(),
        "");
}

} // namespace refrain::test
