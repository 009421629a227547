// The checks of BackendChecks that cover every profile kind, metric and precision.
#include "tests/kernels/BackendChecks.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/DistanceMatrix.h"

#include <QTest>

#include <fmt/format.h>

namespace refrain::test {
namespace {

using kernels::Variant;

std::vector<ProfileSpec> specsFor(Metric metric, SeriesMaker& maker) {
    const auto upTo = [&maker](int most) { return static_cast<int>(maker.between(1, most)); };
    const double correlation = upTo(10) / 10.0;
    std::vector<ProfileSpec> specs{
        {upTo(2) == 1 ? ProfileKind::Nearest : ProfileKind::NearestDistance, metric},
        {ProfileKind::Left, metric},
        {ProfileKind::Right, metric},
        {ProfileKind::KNearest, metric, upTo(upTo(2) == 1 ? 4 : 40)},
        {ProfileKind::KNearest, metric, upTo(8), metric == Metric::Plain ? upTo(30) - 1.0 : correlation}};
    if (metric == Metric::Normalised) {
        specs.push_back({ProfileKind::Sum, metric, 1, std::nullopt});
        specs.push_back({ProfileKind::Sum, metric, 1, 2 * correlation - 1.1});
        specs.push_back({ProfileKind::Summary, metric, 1, std::nullopt, upTo(150), upTo(upTo(2) == 1 ? 3 : 150)});
    }
    return specs;
}

} // namespace

std::string BackendChecks::faultInKinds(const Case& made, std::span<const Variant> variants, std::uint64_t seed) const {
    SeriesMaker maker(seed);
    for (const Metric metric : {Metric::Normalised, Metric::Plain}) {
        const DistanceMatrix truth(made.series, made.against(), made.window, metric);
        for (const ProfileSpec& spec : specsFor(metric, maker)) {
            for (const Variant& variant : variants) {
                if (!variant.supports(spec.kind, metric)) {
                    continue;
                }
                const std::vector<int> sizes = kernels::blockSizesOn(m_device, variant);
                const int blockSize = sizes[maker.between(0, std::ssize(sizes) - 1)];
                const std::string fault =
                    truth.faultIn(made.solve(variant, spec, blockSize).profile, spec, variant.precision());
                if (!fault.empty()) {
                    return fmt::format("{} at {}, {} {}: {}", variant.id, blockSize, nameOf(metric), nameOf(spec.kind),
                                       fault);
                }
            }
        }
    }
    return {};
}

void BackendChecks::everyKind_data() {
    addSeeds(24, 4);
}

void BackendChecks::everyKind() {
    QFETCH(const int, seed);
    const std::string fault =
        faultInKinds(randomCase(1000 + seed, seed % 8 == 5 ? 4500 : 1500), variantsFor(seed, Precision::Double), seed);
    QVERIFY2(fault.empty(), fault.c_str());
}

void BackendChecks::screenedKinds_data() {
    addSeeds(12, 8);
}

// Long enough for the screens to carry the job. The diagonal kernel, which everyKind() checks, gives the answers.
void BackendChecks::screenedKinds() {
    QFETCH(const int, seed);
    SeriesMaker maker(4000 + seed);
    // Seeds 6 and 7 have values at the ends of the range, which are slow in long windows.
    const std::array<std::int64_t, 12> windows{100, 5, 9, 17, 40, 300, 40, 5, 9, 17, 100, 300};
    const std::int64_t length = isGpu() ? 120000 : 9000;
    Case made{{}, std::nullopt, windows[seed % 12]};
    made.series = seed < 6 ? maker.make(Shape::Walk, length) : maker.anything(length, made.window);
    if (seed % 5 == 3) {
        made.other = maker.make(Shape::Walk, length);
    }
    for (const ProfileSpec& spec :
         {ProfileSpec{seed % 2 == 0 ? ProfileKind::Nearest : ProfileKind::Left, Metric::Plain},
          {ProfileKind::KNearest, seed % 2 == 0 ? Metric::Normalised : Metric::Plain, 12},
          {ProfileKind::Summary, Metric::Normalised, 1, std::nullopt, 5, 7}}) {
        const Profile walked = made.solve(diagonalVariant(), spec).profile;
        for (const Variant& variant : variantsFor(seed)) {
            if (variant.stride == 0 || made.window < 2 * variant.stride || !variant.supports(spec.kind, spec.metric)) {
                continue;
            }
            const ProfileResult result = made.solve(variant, spec);
            const std::string job = fmt::format("{}, {} {}", variant.id, nameOf(spec.metric), nameOf(spec.kind));
            QVERIFY2(haveSameDistances(result.profile, walked, spec.metric), job.c_str());
            QVERIFY2(result.paths.worstBoundUse < 1, job.c_str());
            QVERIFY2(seed > 0 || variant.stride > 8 || result.paths.sieveShare() > 0.5, job.c_str());
        }
    }
}

void BackendChecks::singlePrecision_data() {
    addSeeds(8, 16);
}

// Single precision makes its promise for random walks and noise only.
void BackendChecks::singlePrecision() {
    QFETCH(const int, seed);
    SeriesMaker maker(seed);
    const Shape shape = seed % 2 == 0 ? Shape::Walk : Shape::Noise;
    const std::array<std::int64_t, 4> windows{4, 17, 64, 200};
    Case made{maker.make(shape, maker.between(1000, 2600)), std::nullopt, windows[seed / 2 % 4]};
    if (seed % 3 == 0) {
        made.other = maker.make(shape, 900);
        maker.damage(made.series, Damage::Gaps, made.window);
    }
    const std::vector<Variant> variants = variantsFor(seed, Precision::Single);
    QVERIFY(!variants.empty());
    const std::string fault = faultInKinds(made, variants, seed);
    QVERIFY2(fault.empty(), fault.c_str());
}

void BackendChecks::singlePrecisionSurvivesAnything() {
    for (int seed = 0; seed < 16; ++seed) {
        const Case made = randomCase(2000 + seed, 2000);
        const BruteForce truth = made.reference();
        for (const Variant& variant : variantsFor(seed, Precision::Single)) {
            // The neighbour may not be the nearest, but it is a real one at the distance given.
            VERIFY_NO_FAULT(variant, truth.faultInPartial(made.solve(variant).profile));
        }
    }
}

} // namespace refrain::test
