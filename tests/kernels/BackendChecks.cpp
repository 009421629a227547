#include "tests/kernels/BackendChecks.h"

#include "engine/series/samples/BenchSeries.h"
#include "kernels/api/Join.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/BruteForce.h"
#include "tests/support/TestData.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <fstream>
#include <iterator>
#include <utility>

namespace refrain::test {
namespace {

using kernels::Range;
using kernels::Variant;

/// The first number on each line.
std::vector<double> readNumbers(const QJsonValue& name, int skippedLines = 0) {
    std::ifstream file(dataFolder() / "numeric" / name.toString().toStdString());
    std::vector<double> numbers;
    for (std::string line; std::getline(file, line);) {
        if (skippedLines-- <= 0) {
            numbers.push_back(QByteArray::fromStdString(line.substr(0, line.find(','))).toDouble());
        }
    }
    return numbers;
}

} // namespace

Case BackendChecks::randomCase(std::uint64_t seed, std::int64_t longest) {
    SeriesMaker maker(seed);
    Case made;
    const std::array<std::int64_t, 4> windowsUpTo{12, 40, 130, 400};
    made.window = maker.between(3, windowsUpTo[seed % 4]);
    made.series = maker.anything(maker.between(made.window, longest), made.window);
    if (seed % 3 == 0) {
        made.other = maker.anything(maker.between(made.window, longest / 2), made.window);
    }
    return made;
}

void BackendChecks::addSeeds(int count, int rarity) {
    QTest::addColumn<int>("seed");
    for (int seed = 0; seed < std::max(count, qEnvironmentVariableIntValue("REFRAIN_TEST_SEEDS") / rarity); ++seed) {
        QTest::addRow("%d", seed) << seed;
    }
}

std::vector<Variant> BackendChecks::variantsFor(int turn, Precision precision) const {
    std::vector<std::string> instructionSets;
    std::ranges::transform(m_variants, std::back_inserter(instructionSets), &Variant::instructionSet);
    instructionSets.erase(std::unique(instructionSets.begin(), instructionSets.end()), instructionSets.end());
    // Other choices follow the seed modulo 4, so the turns must not.
    const std::string& chosen = instructionSets[(turn + turn / 4) % instructionSets.size()];
    std::vector<Variant> found;
    std::ranges::copy_if(kernels::variantTable(), std::back_inserter(found), [&](const Variant& variant) {
        return kernels::canRun(m_device, variant) && variant.precision() == precision &&
               variant.instructionSet == chosen;
    });
    return found;
}

BackendChecks::BackendChecks(kernels::Device device) : m_device(std::move(device)) {
    std::ranges::copy_if(kernels::variantTable(), std::back_inserter(m_variants), [this](const Variant& variant) {
        return variant.exact && kernels::canRun(m_device, variant);
    });
}

std::vector<Variant> BackendChecks::sieves() const {
    std::vector<Variant> found = variantsFor(0);
    std::erase_if(found, [](const Variant& variant) { return variant.family != kernels::Family::Sieve; });
    return found;
}

std::vector<Variant> BackendChecks::pairRunners(int turn) const {
    std::vector<Variant> found = variantsFor(turn);
    std::erase_if(found, [](const Variant& variant) { return variant.family == kernels::Family::Index; });
    return found;
}

const Variant& BackendChecks::diagonalVariant() const {
    return *std::ranges::find(m_variants, 0, &Variant::stride);
}

void BackendChecks::numericCases_data() {
    QTest::addColumn<QJsonObject>("description");
    QFile file(dataFolder() / "numeric" / "cases.json");
    QVERIFY(file.open(QIODevice::ReadOnly));
    const QJsonArray cases = QJsonDocument::fromJson(file.readAll()).array();
    QVERIFY(!cases.empty() && !m_variants.empty());
    for (const auto& entry : cases) {
        QTest::newRow(qPrintable(entry.toObject().value("name").toString())) << entry.toObject();
    }
}

void BackendChecks::numericCases() {
    QFETCH(const QJsonObject, description);
    Case given{readNumbers(description["input"]), std::nullopt, description["window"].toInt()};
    if (description["input_b"].isString()) {
        given.other = readNumbers(description["input_b"]);
    }
    const std::vector<double> expected = readNumbers(description["expected"], 1);
    BruteForce truth = given.reference();
    for (const Variant& variant : m_variants) {
        const ProfileResult result = given.solve(variant);
        VERIFY_NO_FAULT(variant, given.faultIn(result, truth));
        QCOMPARE(result.profile.distance.size(), expected.size());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            const double distance = result.profile.distance[i];
            QVERIFY2(distance == expected[i] || std::abs(distance - expected[i]) <= exactTolerance, variant.id.c_str());
        }
    }
}

void BackendChecks::randomCases_data() {
    addSeeds(40, 1);
}

void BackendChecks::randomCases() {
    QFETCH(const int, seed);
    // Every eighth case is long enough to cross several bands and runs on any device.
    const bool isLong = seed / 4 % 8 == 7;
    const Case made = randomCase(seed, isLong ? 24000 : 5000);
    BruteForce truth = made.reference();
    for (const Variant& variant : variantsFor(seed)) {
        const std::vector<int> sizes = kernels::blockSizesOn(m_device, variant);
        const int blockSize = sizes[seed / 5 % sizes.size()];
        VERIFY_NO_FAULT(variant, made.faultIn(made.solve(variant, {}, blockSize), truth, isLong ? 17 : 1));
    }
}

// B is a blurred copy of A, so the only good match of every window lies on one diagonal. Its rows cross every border
// between runs, and the shifts put it on either side of the borders between bands, blocks and vectors.
void BackendChecks::matchesOnEveryBorder() {
    SeriesMaker maker(1);
    constexpr std::int64_t window = 40;
    const std::vector<double> series = maker.make(Shape::Noise, 5 * 2048 + window);
    int turn = 0;
    for (const std::int64_t shift :
         {-2049, -2048, -257, -256, -1, 0, 1, 7, 8, 63, 64, 255, 511, 512, 1023, 1024, 2047}) {
        Case made{series, maker.make(Shape::Noise, std::ssize(series)), window};
        const Range copied = Range{0, std::ssize(series)}.within({-shift, std::ssize(series) - shift});
        for (std::int64_t t = copied.begin; t < copied.end; ++t) {
            (*made.other)[t + shift] = series[t] + 0.01 * maker.noise();
        }
        for (const Variant& variant : pairRunners(turn++)) {
            const Profile profile = made.solve(variant).profile;
            for (std::int64_t i = copied.begin; i + window <= copied.end; ++i) {
                QVERIFY2(profile.index[i] == i + shift, variant.id.c_str());
            }
        }
    }
}

void BackendChecks::unitsOfAnyShapeAddUp() {
    SeriesMaker maker(2);
    Case made{maker.make(Shape::Walk, 6000), std::nullopt, 48};
    maker.damage(made.series, Damage::Spikes, made.window);
    BruteForce truth = made.reference();
    for (const Variant& variant : m_variants) {
        const auto join = kernels::openJoin(made.problem(), m_device, variant);
        VERIFY_NO_FAULT(variant, truth.faultInPartial(join->bestSoFar()));
        for (const Range rows : {Range{3001, 9000}, Range{-5, 1}, Range{1, 3001}}) {
            join->run({rows, {{2500, 2501}, {-100, 333}, {2501, 7000}}});
            VERIFY_NO_FAULT(variant, truth.faultInPartial(join->bestSoFar()));
            join->run({rows, {{333, 2500}}});
        }
        QCOMPARE(join->paths().totalPairs(), made.allowedPairs());
        VERIFY_NO_FAULT(variant, truth.faultIn(join->finish()));
    }
}

void BackendChecks::halvesOfAJoinAreAdopted() {
    SeriesMaker maker(9);
    Case made{maker.make(Shape::Walk, 3000), std::nullopt, 40};
    maker.damage(made.series, Damage::Gaps, made.window);
    maker.damage(made.series, Damage::FlatStretches, made.window);
    BruteForce truth = made.reference();
    for (const Variant& variant : variantsFor(0)) {
        const auto near = kernels::openJoin(made.problem(), m_device, variant);
        const auto far = kernels::openJoin(made.problem(), m_device, variant);
        near->run({near->rows(), {{0, 1000}}});
        Profile lies = near->bestSoFar();
        std::ranges::fill(lies.distance, 0);
        std::ranges::generate(lies.index, [&maker] { return maker.between(-10, 3100); });
        far->adopt(lies);
        far->adopt(near->bestSoFar());
        far->run({far->rows(), {{1000, 3000}}});
        VERIFY_NO_FAULT(variant, truth.faultIn(far->finish()));
    }
}

void BackendChecks::passesTwoToThe31Pairs() {
    SeriesMaker maker(3);
    Case made{maker.make(Shape::Walk, 95000), std::nullopt, 64};
    maker.damage(made.series, Damage::Spikes, made.window);
    maker.damage(made.series, Damage::Gaps, made.window);
    QVERIFY(made.allowedPairs() > std::int64_t{1} << 32);
    BruteForce truth = made.reference();
    std::optional<Profile> first;
    for (const Variant& variant : variantsFor(0)) {
        const ProfileResult result = made.solve(variant);
        VERIFY_NO_FAULT(variant, made.faultIn(result, truth, 101));
        // Brute force takes a sample of the windows; the variants must agree on all of them.
        first = first.value_or(result.profile);
        QVERIFY2(haveSameDistances(result.profile, *first), variant.id.c_str());
    }
}

void BackendChecks::longWindows() {
    SeriesMaker maker(4);
    for (const Shape shape : {Shape::Walk, Shape::CleanSine}) {
        const Case made{maker.make(shape, 9000), std::nullopt, 4099};
        BruteForce truth = made.reference();
        for (const Variant& variant : pairRunners(shape == Shape::Walk ? 0 : 1)) {
            VERIFY_NO_FAULT(variant, made.faultIn(made.solve(variant), truth, 53));
        }
    }
}

void BackendChecks::pathShares_data() {
    QTest::addColumn<Shape>("shape");
    QTest::addColumn<std::optional<Damage>>("damage");
    QTest::addColumn<double>("minSieveShare");
    const auto row = [](const char* name, Shape shape, std::optional<Damage> damage, double share) {
        QTest::newRow(name) << shape << damage << share;
    };
    row("walk", Shape::Walk, std::nullopt, 0.99);
    row("noise", Shape::Noise, std::nullopt, 0.99);
    row("gaps", Shape::Walk, Damage::Gaps, 0.95);
    row("offset", Shape::Walk, Damage::Offset, 0.99);
    row("rescaled", Shape::Walk, Damage::Rescale, 0.99);
    row("spikes slow only their neighbourhood", Shape::Walk, Damage::Spikes, 0.85);
    row("so do steps", Shape::Walk, Damage::LevelSteps, 0.85);
    row("and quiet stretches", Shape::Noise, Damage::QuietStretch, 0.85);
}

void BackendChecks::pathShares() {
    QFETCH(const Shape, shape);
    QFETCH(const std::optional<Damage>, damage);
    QFETCH(const double, minSieveShare);
    SeriesMaker maker(5);
    Case made{maker.make(shape, isGpu() ? 400000 : 50000), std::nullopt, 256};
    if (damage) {
        maker.damage(made.series, *damage, made.window);
    }
    BruteForce truth = made.reference();
    // A diagonal kernel has one path, whatever the damage.
    for (const Variant& variant : damage ? sieves() : pairRunners(0)) {
        const ProfileResult result = made.solve(variant);
        VERIFY_NO_FAULT(variant, made.faultIn(result, truth, isGpu() ? 49999 : 997));
        const double share = result.paths.sieveShare();
        QVERIFY2(variant.family == kernels::Family::Sieve ? share >= minSieveShare : share == 0,
                 (variant.id + " screened " + std::to_string(share)).c_str());
    }
}

// Every window of a noisy ramp correlates with every other to within the screen's error, so every pair is a hit.
void BackendChecks::floodsGoToTheDiagonalKernel() {
    const Case made{SeriesMaker(6).make(Shape::Ramp, isGpu() ? 100000 : 12000), std::nullopt, 64};
    BruteForce truth = made.reference();
    for (const Variant& variant : sieves()) {
        const ProfileResult result = made.solve(variant);
        VERIFY_NO_FAULT(variant, made.faultIn(result, truth, isGpu() ? 499 : 7));
        QVERIFY2(result.paths.diagonalShare() > 0.5, variant.id.c_str());
    }
}

void BackendChecks::streaksAreFollowed_data() {
    QTest::addColumn<int>("window");
    QTest::addColumn<bool>("joined");
    QTest::addColumn<int>("queueRecords");
    QTest::newRow("self-join") << 200 << false << 0;
    QTest::newRow("two series") << 200 << true << 0;
    QTest::newRow("long window") << 1500 << false << 0;
    QTest::newRow("small queue") << 200 << false << 4096;
}

// In a clean sine every diagonal near a multiple of the period is a hit from end to end.
void BackendChecks::streaksAreFollowed() {
    if (!isGpu()) {
        QSKIP("Only a GPU follows streaks.");
    }
    QFETCH(const int, window);
    QFETCH(const bool, joined);
    QFETCH(const int, queueRecords);
    const std::vector<double> sine = generateBenchSeries(BenchKind::Sine, 150000);
    Case made{{sine.begin(), sine.begin() + 100000}, std::nullopt, window};
    if (joined) {
        made.other.emplace(sine.begin() + 100000, sine.end());
    }
    SeriesMaker(10).damage(made.series, Damage::Gaps, window);
    BruteForce truth = made.reference();
    const Profile walked = made.solve(diagonalVariant()).profile;
    for (const Variant& variant : sieves()) {
        const auto join = kernels::openJoin(made.problem(), m_device, variant, {0, queueRecords, {}});
        join->run({join->rows(), {join->diagonals()}});
        const Profile profile = join->finish();
        // A loose screen's streaks overflow a small queue before any is followed, and their tiles are walked.
        const bool overflows = queueRecords > 0 && variant.operands == kernels::OperandFormat::Half;
        QVERIFY2((overflows ? join->paths().redoneTiles : join->paths().followedPairs) > 0, variant.id.c_str());
        QVERIFY2(haveSameDistances(profile, walked), variant.id.c_str());
        VERIFY_NO_FAULT(variant, truth.faultIn(profile, 4999));
    }
}

// So long a window is always followed.
void BackendChecks::followingMeasuresTheBound() {
    if (!isGpu()) {
        QSKIP("Only a GPU follows streaks.");
    }
    const Case made{generateBenchSeries(BenchKind::Walk, 60000), std::nullopt, 2048};
    for (const Variant& variant : sieves()) {
        const kernels::PathCounts paths = made.solve(variant).paths;
        QVERIFY2(paths.followedPairs > 0 && paths.worstBoundUse > 0 && paths.worstBoundUse < 1, variant.id.c_str());
    }
}

void BackendChecks::tensorCoresRoundAsAssumed() {
    if (!isGpu() || m_device.loadCode(m_device.ordinal).architecture < 80) {
        QSKIP("The code uses no tensor cores.");
    }
    const double error = m_device.loadCode(m_device.ordinal).productError;
    qInfo("One product is off by up to %.2f times 2^-25.", error * 0x1p25);
    QVERIFY(error > 0x1p-25 && 3 * error <= kernels::tensorEpsilonOf(m_device));
}

void BackendChecks::scoutsLoseNothing_data() {
    addSeeds(8, 8);
}

// Long enough for a GPU to scout. The diagonal kernel, which never does, gives every window's answer.
void BackendChecks::scoutsLoseNothing() {
    QFETCH(const int, seed);
    SeriesMaker maker(3000 + seed);
    Case made{{}, std::nullopt, maker.between(32, seed % 4 == 3 ? 1200 : 300)};
    const std::int64_t length = isGpu() ? 100000 : 12000;
    made.series = seed < 4 ? maker.make(Shape::Walk, length) : maker.anything(length, made.window);
    if (seed % 3 == 2) {
        made.other = maker.make(Shape::Walk, length);
    }
    const std::array kinds{ProfileKind::Nearest, ProfileKind::Left, ProfileKind::Right, ProfileKind::KNearest};
    const ProfileSpec spec{kinds[(seed + seed / 4) % 4]};
    const Profile walked = made.solve(diagonalVariant(), spec).profile;
    for (const Variant& variant : sieves()) {
        const ProfileResult result = made.solve(variant, spec);
        QVERIFY2(seed >= 4 || result.paths.scoutedPairs > 0, variant.id.c_str());
        QVERIFY2(haveSameDistances(result.profile, walked), variant.id.c_str());
    }
}

void BackendChecks::fullQueueIsRedone() {
    if (!isGpu()) {
        QSKIP("Only a GPU queues its hits.");
    }
    const Case made{SeriesMaker(7).make(Shape::Walk, 9000), std::nullopt, 100};
    BruteForce truth = made.reference();
    for (const Variant& variant : sieves()) {
        const auto join = kernels::openJoin(made.problem(), m_device, variant, {0, 1024, {}});
        join->run({join->rows(), {join->diagonals()}});
        QVERIFY(join->paths().redoneTiles > 0);
        VERIFY_NO_FAULT(variant, truth.faultIn(join->finish()));
    }
}

void BackendChecks::quick_data() {
    QTest::addColumn<QString>("id");
    for (const Precision precision : kernels::allPrecisions) {
        for (const Variant& variant : variantsFor(0, precision)) {
            QTest::newRow(variant.id.c_str()) << QString::fromStdString(variant.id);
        }
    }
}

void BackendChecks::quick() {
    QFETCH(QString, id);
    const Variant& variant = *kernels::findVariant(id.toStdString());
    SeriesMaker maker(8);
    Case self{maker.make(Shape::Walk, 4500), std::nullopt, 45};
    for (const Damage damage : {Damage::Spikes, Damage::Gaps, Damage::FlatStretches, Damage::RangeEnds}) {
        maker.damage(self.series, damage, self.window);
    }
    const Case joined{maker.make(Shape::Walk, 700), self.series, self.window};
    const Case flooded{maker.make(Shape::Ramp, 1500), std::nullopt, 32};
    const Case streaky{generateBenchSeries(BenchKind::Sine, 7000), std::nullopt, 64};
    Case small{maker.make(Shape::Walk, 400), std::nullopt, 32};
    if (variant.exact) {
        for (const Case* made : {&std::as_const(self), &joined, &flooded, &streaky}) {
            BruteForce truth = made->reference();
            VERIFY_NO_FAULT(variant, made->faultIn(made->solve(variant), truth));
        }
        maker.damage(small.series, Damage::Spikes, small.window);
    }
    const std::string fault = faultInKinds(small, {&variant, 1}, 0);
    QVERIFY2(fault.empty(), fault.c_str());
}

} // namespace refrain::test
