// The checks of BackendChecks that cover the index and the draft on series long enough for a deep tree. The small
// cases of the other checks run them against brute force too.
#include "tests/kernels/BackendChecks.h"
#include "tests/support/AwkwardSeries.h"

#include <QTest>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace refrain::test {

using kernels::Variant;

std::vector<Variant> BackendChecks::indexes(int turn) const {
    std::vector<Variant> found = variantsFor(turn);
    std::erase_if(found, [](const Variant& variant) { return variant.family != kernels::Family::Index; });
    return found;
}

void BackendChecks::indexedKinds_data() {
    addSeeds(13, 4);
}

// The diagonal kernel, which everyKind() checks, gives the answers. The windows have every number of axes.
void BackendChecks::indexedKinds() {
    QFETCH(const int, seed);
    SeriesMaker maker(5000 + seed);
    const std::array<std::int64_t, 7> windows{17, 3, 33, 49, 65, 97, 129};
    const std::int64_t length = isGpu() ? 40000 : 6000;
    Case made{{}, std::nullopt, windows[seed % 7] - seed / 7 % 2 * (seed % 7 == 1 ? -5 : 1)};
    made.series = seed < 7 ? maker.make(Shape::Walk, length) : maker.anything(length, made.window);
    if (seed % 4 == 3) {
        made.other = seed < 7 ? maker.make(Shape::Walk, length / 2) : maker.anything(length / 2, made.window);
    }
    const Metric metric = seed % 2 == 0 ? Metric::Normalised : Metric::Plain;
    const Metric other = seed % 2 == 0 ? Metric::Plain : Metric::Normalised;
    for (const ProfileSpec& spec : {ProfileSpec{ProfileKind::Nearest, metric},
                                    {seed % 3 == 0 ? ProfileKind::Left : ProfileKind::Right, other},
                                    {ProfileKind::KNearest, seed % 4 < 2 ? metric : other, 5}}) {
        const Profile walked = made.solve(diagonalVariant(), spec).profile;
        for (const Variant& variant : indexes(seed)) {
            if (!variant.supports(spec.kind, spec.metric)) {
                continue;
            }
            const ProfileResult result = made.solve(variant, spec);
            const std::string job = fmt::format("{}, {} {}", variant.id, nameOf(spec.metric), nameOf(spec.kind));
            QVERIFY2(haveSameDistances(result.profile, walked, spec.metric), job.c_str());
            // Windows of three have so many near neighbours that they flood a scan.
            const bool mayGiveUp = seed >= 7 || spec.metric == Metric::Plain || (variant.scans() && made.window == 3);
            QVERIFY2(mayGiveUp || result.paths.indexShare() == 1, job.c_str());
        }
    }
}

void BackendChecks::theIndexTakesLongWindows() {
    SeriesMaker maker(11);
    Case made{maker.make(Shape::Walk, 6000), std::nullopt, 1031};
    maker.damage(made.series, Damage::Spikes, made.window);
    BruteForce truth = made.reference();
    for (const Variant& variant : indexes(0)) {
        VERIFY_NO_FAULT(variant, made.faultIn(made.solve(variant), truth, 53));
    }
}

// A pulse train has thousands of copies of a few windows. Those around each odd sample have one of them as nearest.
void BackendChecks::copiesAreNotMeasuredOneByOne() {
    SeriesMaker maker(12);
    Case made{std::vector<double>(20000), std::nullopt, 16};
    for (std::size_t t = 0; t < made.series.size(); ++t) {
        made.series[t] = (t % 7 == 0 ? 5 : 0) + (t % 500 == 250 ? maker.noise() / 4 + static_cast<double>(t) / 4e3 : 0);
    }
    for (const ProfileKind kind : {ProfileKind::Nearest, ProfileKind::Left, ProfileKind::Right}) {
        const Profile walked = made.solve(diagonalVariant(), {kind}).profile;
        for (const Variant& variant : indexes(0)) {
            const ProfileResult result = made.solve(variant, {kind});
            QVERIFY2(haveSameDistances(result.profile, walked), variant.id.c_str());
            QVERIFY2(result.paths.indexShare() == 1 && result.paths.directSums < 5000, variant.id.c_str());
        }
    }
}

// The repeats differ by less than the points' precision, so only FP64 can tell which is nearest.
void BackendChecks::nearTiesSurviveRounding() {
    SeriesMaker maker(13);
    const std::vector<double> cycle = maker.make(Shape::Noise, 150);
    for (const double blur : {3e-6, 1e-4, 3e-3}) {
        Case made{std::vector<double>(3000), std::nullopt, 40};
        for (std::size_t t = 0; t < made.series.size(); ++t) {
            made.series[t] = 1e6 + cycle[t % cycle.size()] + blur * maker.noise();
        }
        for (const Metric metric : {Metric::Normalised, Metric::Plain}) {
            const Profile walked = made.solve(diagonalVariant(), {ProfileKind::Nearest, metric}).profile;
            for (const Variant& variant : indexes(0)) {
                if (!variant.supports(ProfileKind::Nearest, metric)) {
                    continue;
                }
                const ProfileResult result = made.solve(variant, {ProfileKind::Nearest, metric});
                QVERIFY2(haveSameDistances(result.profile, walked, metric), variant.id.c_str());
                QVERIFY2(result.paths.indexShare() == 1, variant.id.c_str());
            }
        }
    }
}

void BackendChecks::rowsAreSettledInAnyParts() {
    SeriesMaker maker(14);
    Case made{maker.make(Shape::Walk, 5000), std::nullopt, 20};
    maker.damage(made.series, Damage::Gaps, made.window);
    maker.damage(made.series, Damage::FlatStretches, made.window);
    BruteForce truth = made.reference();
    for (const Variant& variant : indexes(0)) {
        const auto join = kernels::openJoin(made.problem(), m_device, variant);
        for (const kernels::Range rows : {kernels::Range{3001, 9000}, {-5, 1}, {1, 3001}}) {
            std::vector<double> shares;
            QVERIFY(join->settle(rows, [&](double share) { shares.push_back(share); }));
            QVERIFY(std::ranges::is_sorted(shares) && (shares.empty() || shares.back() == 1));
            VERIFY_NO_FAULT(variant, truth.faultInPartial(join->bestSoFar()));
        }
        QCOMPARE(join->paths().totalPairs(), made.allowedPairs());
        VERIFY_NO_FAULT(variant, truth.faultIn(join->finish()));
    }
}

void BackendChecks::theDataChooseTheMethod_data() {
    QTest::addColumn<Shape>("shape");
    QTest::addColumn<int>("window");
    QTest::addColumn<double>("indexShare");
    QTest::newRow("a short window") << Shape::Walk << 10 << 1.0;
    QTest::newRow("exact repeats") << Shape::Repeats << 24 << 1.0;
    QTest::newRow("noise") << Shape::Noise << 100 << 0.0;
    QTest::newRow("a long window") << Shape::Walk << 1000 << 0.0;
}

void BackendChecks::theDataChooseTheMethod() {
    QFETCH(const Shape, shape);
    QFETCH(const int, window);
    QFETCH(const double, indexShare);
    const Case made{SeriesMaker(15).make(shape, isGpu() ? 400000 : 20000), std::nullopt, window};
    ProfileRequest request{made.series, std::nullopt, window, DeviceChoice::Auto, ""};
    request.job.workers = {m_device.id};
    const ProfileResult result = computeProfile(request);
    BruteForce truth = made.reference();
    QCOMPARE(made.faultIn(result, truth, std::ssize(made.series) / 7).c_str(), "");
    QCOMPARE(result.paths.indexShare(), indexShare);
    QCOMPARE(result.plan.variant.family == kernels::Family::Index, indexShare == 1);
}

// Most of a window of noise lies outside the axes, so they rule out nothing.
void BackendChecks::aFloodedSearchLeavesTheJobToThePairs() {
    const Case made{SeriesMaker(16).make(Shape::Noise, isGpu() ? 40000 : 5000), std::nullopt, 300};
    BruteForce truth = made.reference();
    const Variant variant = indexes(0).front();
    const ProfileResult result =
        computeProfile({made.series, std::nullopt, made.window, DeviceChoice::Auto, variant.id, 1});
    VERIFY_NO_FAULT(variant, made.faultIn(result, truth, std::ssize(made.series) / 7));
    QCOMPARE(result.paths.indexShare(), 0);
}

void BackendChecks::draftsAreTrue_data() {
    addSeeds(12, 8);
}

void BackendChecks::draftsAreTrue() {
    QFETCH(const int, seed);
    const std::vector<Variant> drafts = variantsFor(seed, Precision::Draft);
    QVERIFY(!drafts.empty());
    const std::string fault = faultInKinds(randomCase(3000 + seed, 1500), drafts, seed);
    QVERIFY2(fault.empty(), fault.c_str());
}

void BackendChecks::draftsAreNear_data() {
    QTest::addColumn<Shape>("shape");
    QTest::addColumn<int>("window");
    QTest::newRow("walk") << Shape::Walk << 64;
    QTest::newRow("walk, long window") << Shape::Walk << 2000;
    QTest::newRow("noise") << Shape::Noise << 100;
    QTest::newRow("sine") << Shape::NoisySine << 200;
    QTest::newRow("bursts") << Shape::Bursts << 80;
    QTest::newRow("sparse events") << Shape::SparseEvents << 128;
}

void BackendChecks::draftsAreNear() {
    QFETCH(const Shape, shape);
    QFETCH(const int, window);
    SeriesMaker maker(17);
    Case made{maker.make(shape, 30000), std::nullopt, window};
    // By plain distance, the bursts' quiet windows are below the precision of the points.
    const Metric second = shape == Shape::Bursts ? Metric::Normalised : Metric::Plain;
    for (const ProfileSpec& spec : {ProfileSpec{}, {ProfileKind::Left, second}}) {
        const std::vector<double> exact = made.solve(diagonalVariant(), spec).profile.distance;
        for (const Variant& variant : variantsFor(0, Precision::Draft)) {
            const std::vector<double> draft = made.solve(variant, spec).profile.distance;
            std::size_t near = 0;
            for (std::size_t i = 0; i < exact.size(); ++i) {
                near += draft[i] <= 1.1 * exact[i] + exactTolerance ? 1 : 0;
            }
            QVERIFY2(100 * near >= 95 * exact.size(),
                     fmt::format("{}, {}: {} near", variant.id, nameOf(spec.metric), near).c_str());
        }
    }
}

} // namespace refrain::test
