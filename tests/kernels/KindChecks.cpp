// The checks of BackendChecks that cover every profile kind, metric and precision.
#include "tests/kernels/BackendChecks.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/DistanceMatrix.h"

#include <QTest>

#include <fmt/core.h>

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

std::string BackendChecks::faultInKinds(const Case& made, std::span<const Variant> variants, std::uint64_t seed) {
    SeriesMaker maker(seed);
    for (const Metric metric : {Metric::Normalised, Metric::Plain}) {
        const DistanceMatrix truth(made.series, made.against(), made.window, metric);
        for (const ProfileSpec& spec : specsFor(metric, maker)) {
            for (const Variant& variant : variants) {
                if (!variant.supports(spec.kind, metric)) {
                    continue;
                }
                const int blockSize = variant.blockSizes[maker.between(0, std::ssize(variant.blockSizes) - 1)];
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
