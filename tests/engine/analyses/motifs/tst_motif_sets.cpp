// Motif sets, shared shapes, and the further ways to find a pattern.
#include "engine/analyses/motifs/Extent.h"
#include "engine/analyses/motifs/MotifSets.h"
#include "engine/analyses/motifs/Scan.h"
#include "engine/analyses/motifs/SharedMotifs.h"
#include "engine/core/Errors.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/Warp.h"
#include "engine/series/SuggestWindow.h"
#include "engine/series/samples/SampleSignals.h"
#include "tests/cli/CliRun.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/Planted.h"
#include "tests/support/Suites.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <iterator>

namespace refrain::test::planted {

class TestMotifSets : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QString written(const char* name, const std::vector<double>& values) const {
        std::ofstream file(m_folder.filePath(name).toStdString());
        std::ranges::copy(values, std::ostream_iterator<double>(file, "\n"));
        return m_folder.filePath(name);
    }

    static std::vector<double> noiseWith(std::uint64_t seed, std::int64_t chirpAt, std::int64_t humpsAt) {
        std::vector<double> values = whiteNoise(1500, seed);
        plant(values, {chirpAt}, 120, chirp);
        plant(values, std::vector(humpsAt < 0 ? 0 : 1, humpsAt), 80, twoHumps);
        return values;
    }

private slots:
    void eachSetHasItsOwnLengthAndAllItsOccurrences() {
        const std::vector<std::int64_t> chirps{300, 2100, 3900, 5500};
        const std::vector<std::int64_t> humps{40, 700, 900, 1150, 1500, 1800, 2600, 2850, 3300, 3600, 4400, 4700, 5100};
        std::vector<double> values = whiteNoise(6000, 1);
        plant(values, chirps, 250, chirp);
        plant(values, humps, 60, twoHumps);
        std::vector<MotifSet> sets = findMotifSets({values});
        QVERIFY(sets.at(1).clear && (sets.size() == 2 || !sets[2].clear));
        std::ranges::sort(std::span(sets).first(2), {}, &MotifSet::length);
        QVERIFY(std::abs(sets[0].length - 60) <= 8 && areNear(sets[0].positions, humps, 8));
        QVERIFY(std::abs(sets[1].length - 250) <= 25 && areNear(sets[1].positions, chirps, 25));
        const auto windowAt = [&](std::size_t at) {
            return std::span(values).subspan(sets[1].positions[at], sets[1].length);
        };
        QCOMPARE(sets[1].distance, windowDistance(windowAt(0), windowAt(1)));

        const MotifSet typed = findMotifSets({values}, {{.mask = {{{0, 1000}}}}, 60}).at(0);
        QVERIFY(typed.length == 60 && areNear(typed.positions, {humps.begin() + 3, humps.end()}, 12));
    }

    void aRareShapeComesBeforeTheCycleAroundIt() {
        std::vector<double> values = withNoise(8000, 2, 0.05, [](double row) { return sine(row, 37.3); });
        const std::vector<std::int64_t> places{510, 1733, 3020, 4951, 6100, 7342};
        plant(values, places, 400, twoHumps);
        const MotifSet first = findMotifSets({values}).at(0);
        QVERIFY(std::abs(first.length - 400) <= 60 && areNear(first.positions, places, 60));
    }

    void quietRowsAreNoPartOfAMotif() {
        const std::vector<std::int64_t> places{700, 2300, 3500, 5100};
        for (const auto& [background, size] :
             {std::pair(whiteNoise(6000, 3), 0.1), {walk(6000, 4), 0.02}, {std::vector(6000, 0.0), 0}}) {
            std::vector<double> values(background.size());
            plant(values, places, 100, chirp);
            std::ranges::transform(values, background, values.begin(),
                                   [scale = size](double own, double under) { return own + scale * under; });
            const MotifSet first = findMotifSets({values}).at(0);
            QVERIFY(first.length >= 90 && first.length <= 140 && areNear(first.positions, places, 20));
            for (const double unit : {10.0, 0.37, 2.9, 0.061}) {
                std::ranges::transform(values, values.begin(), [unit](double value) { return unit * value + 500; });
                const MotifSet scaled = findMotifSets({values}).at(0);
                QCOMPARE(scaled.length, first.length);
                QCOMPARE(scaled.positions, first.positions);
            }
        }
    }

    void aRunOfCyclesIsNoFurtherMotif() {
        const std::vector<double> values = samples::heartbeat();
        const std::vector<MotifSet> sets = findMotifSets({values}, {{.top = 6}});
        QCOMPARE(std::ranges::count_if(sets, &MotifSet::clear), 2);
        QVERIFY(std::abs(sets[0].length - 170) <= 8 && sets[0].positions.size() >= 130); // Whole beats.
        QVERIFY(sets[1].positions.size() == 3 && sets[1].length >= 80 &&
                sets[1].length <= 160); // The calibration pulse.
    }

    void chanceGivesNoClearMotif() {
        for (std::uint64_t seed = 0; seed < 6; ++seed) {
            const std::vector<double> values = (seed % 2 == 0 ? whiteNoise : walk)(3000, seed);
            QVERIFY(std::ranges::none_of(findMotifSets({values}), &MotifSet::clear));
        }
    }

    void aLongSetMayAgreeInOnePlaceAlone() {
        std::vector<double> values = whiteNoise(60'000, 1);
        std::fill_n(&values[12'000], 9, 300.0);
        std::fill_n(&values[42'000], 9, 300.0);
        const std::vector<std::span<const double>> columns{values};
        const motifs::Recording recording(columns, FindingOptions());
        motifs::Candidate set{4000, {0}, {10'002, 40'002}};
        motifs::fitExtent(recording, set);
        QCOMPARE(set.positions.at(1) - set.positions.at(0), 30'000);
        QVERIFY(set.positions[0] <= 12'008 && set.positions[0] + set.length > 12'000);
    }

    void aPlainCycleIsClear() {
        const std::vector<double> values = withNoise(2100, 1, 0.1, [](double row) { return sine(row, 60); });
        QVERIFY(findMotifSets({values}).at(0).clear);
    }

    void rampsAndFlickerAreNotFirst() {
        std::vector<double> values = walk(3000, 3);
        for (const std::int64_t start : {100, 900, 2000}) {
            std::iota(values.begin() + start, values.begin() + start + 150, 0);
        }
        std::ranges::generate(std::span(values).subspan(2400, 500),
                              [row = 0]() mutable { return ++row % 47 == 0 ? 0.1 : 0; });
        plant(values, {500, 1500}, 100, chirp);
        const MotifSet first = findMotifSets({values}, {{}, 100}).at(0);
        QVERIFY(areNear(first.positions, {500, 1500}, 30));
    }

    void namesTheColumnsThatCarryAMotif() {
        std::vector<std::vector<double>> columns(40);
        for (std::uint64_t seed = 0; seed < columns.size(); ++seed) {
            columns[seed] = whiteNoise(1500, seed);
        }
        plant(columns[7], {200, 700, 1200}, 100, chirp);
        plant(columns[38], {200, 700, 1200}, 100, twoHumps);
        MotifSet first = findMotifSets({columns.begin(), columns.end()}).at(0);
        std::ranges::sort(first.columns);
        QCOMPARE(first.columns, (std::vector<std::size_t>{7, 38}));
        QVERIFY(first.clear && areNear(first.positions, {200, 700, 1200}, 15));
    }

    void aScanAgreesWithTheDefinition() {
        const std::vector<double> values = walk(700, 4);
        const motifs::Recording recording(std::array{std::span(values)}, {});
        motifs::Scan scan(recording, 40);
        std::vector<float> sums(scan.windows());
        scan.add(0, {123, 163}, sums);
        for (std::int64_t at = 0; at < std::ssize(sums); ++at) {
            const double distance =
                windowDistance(std::span(values).subspan(123, 40), std::span(values).subspan(at, 40));
            QVERIFY(std::abs(sums[at] - kernels::correlationAt(distance, 40)) < 1e-4);
        }
    }

    void anySeriesGivesSetsThatMakeSense() {
        for (int seed = 0; seed < 120; ++seed) {
            SeriesMaker maker(seed);
            const std::int64_t rows = maker.between(3, seed % 2 == 1 ? 60 : 900);
            const std::int64_t window = maker.between(3, rows);
            const std::vector<double> values = maker.anything(rows, window);
            const std::optional length = seed % 3 == 0 ? std::optional(window) : std::nullopt;
            for (const MotifSet& set : findMotifSets({values}, {{}, length})) {
                QVERIFY(set.positions.size() >= 2 && std::ranges::min(set.positions) >= 0 &&
                        std::ranges::max(set.positions) + set.length <= rows);
                QVERIFY(std::isfinite(set.distance) && std::abs(set.correlation) <= 1 + 1e-9);
            }
            const std::vector<double> other = maker.anything(rows + seed, window);
            for (const SharedMotif& shared : findSharedMotifs({values, other}, {.length = length})) {
                QVERIFY(std::ranges::min(shared.positions) >= 0 && shared.positions[0] + shared.length <= rows &&
                        shared.positions[1] + shared.length <= rows + seed);
            }
        }
    }

    void sharedFindsWhatAllHaveAndWhatOthersLack() {
        const QStringList group{written("a.txt", noiseWith(5, 100, 900)), written("b.txt", noiseWith(6, 1200, 300)),
                                written("c.txt", noiseWith(7, 640, 1400))};
        const auto firstOf = [](const CliRun& run) {
            std::vector<std::int64_t> positions;
            for (const auto& entry : run.json()["entries"].toArray()) {
                if (entry.toObject()["label"] == "C1") {
                    positions.push_back(entry.toObject()["position"].toInt());
                }
            }
            return positions;
        };
        const CliRun all = runCli(QStringList{"shared", "--json"} + group);
        QVERIFY2(areNear(firstOf(all), {100, 640, 1200}, 20), all.output.constData());
        QCOMPARE(all.json()["entries"][2]["file"], "c.txt");
        const CliRun lacked = runCli(QStringList{"shared", "--json"} + group +
                                     QStringList{"--against", written("d.txt", noiseWith(8, 700, -1))});
        QVERIFY2(areNear(firstOf(lacked), {300, 900, 1400}, 20), lacked.output.constData());
        QCOMPARE(runCli({"shared", group[0]}).status, 2);
        QCOMPARE(runCli({"shared", group[0], group[1], "-o", group[1]}).status, 2);

        const QJsonValue similar =
            runCli({"similar", group[0], "--like", "100:220", "--top", "2", "--json", "--in", group[1]})
                .json()["entries"][1];
        QVERIFY(similar["file"] == "b.txt" && similar["position"] == 1200);
    }

    void sharedSaysWhichFileLacksAShapeAndSeesOneInNoise() {
        const std::vector<double> first = noiseWith(5, 100, -1);
        const std::vector<double> second = noiseWith(6, 1200, -1);
        const std::vector<double> plain = whiteNoise(1500, 7);
        for (const SharedMotif& shared : findSharedMotifs({first, second, plain}, {.length = 120})) {
            QVERIFY(!shared.clear && !shared.isThere.at(2));
        }
        const std::vector<double> noisy =
            withNoise(1500, 8, 0.8, [&](double row) { return second[std::llround(row)]; });
        for (const SharedMotif& shared : findSharedMotifs({first, second}, {.length = 120, .against = {noisy}})) {
            QVERIFY(std::abs(shared.positions[0] - 100) > 30);
        }
        QCOMPARE(findSharedMotifs({first, second, noisy}, {.length = 120}).at(0).isThere, std::vector(3, true));
    }

    void warpedMatchesAreAllCounted() {
        const std::vector<double> values = withNoise(60'000, 1, 0.02, [](double row) { return sine(row, 20); });
        QVERIFY(findMatches({values}, {std::span(values).first(20)}, {.radius = 1, .warp = 0.1}).found.size() > 2900);
    }

    void aCycleOfThousandsOfRowsIsSuggested() {
        const std::vector<double> values =
            withNoise(86'400, 1, 1, [](double row) { return std::fmod(row, 3600) < 1100 ? 80 : 0; });
        QCOMPARE(suggestWindow(values).window, 3600);
        QVERIFY(!suggestWindow(walk(86'400, 2)).isPeriod);
    }

    void aWarpFindsFasterAndSlowerRuns() {
        std::vector<double> values = whiteNoise(2000, 9);
        plant(values, {100}, 100, chirp);
        plant(values, {700}, 125, chirp);
        plant(values, {1400}, 82, chirp);
        const auto pattern = std::span(values).subspan(100, 100);
        const double radius = std::sqrt(2 * 100 * 0.05);
        QCOMPARE(findMatches({values}, {pattern}, {radius}).found.size(), 1U);
        std::vector<Match> found = findMatches({values}, {pattern}, {.radius = radius, .warp = 0.3}).found;
        std::ranges::sort(found, {}, &Match::position);
        QCOMPARE(found.size(), 3U);
        QVERIFY(std::abs(found[1].position - 700) <= 4 && std::abs(found[1].length - 125) <= 5 &&
                std::abs(found[2].length - 82) <= 5);
    }

    void theWarpedDistanceIsTheLeastOverAllPaths() {
        const std::vector<double> a = walk(12, 10);
        const std::vector<double> b = walk(12, 11);
        for (const int band : {0, 1, 2, 3, 12}) {
            Eigen::ArrayXXd costs = Eigen::ArrayXXd::Constant(13, 13, HUGE_VAL);
            costs(0, 0) = 0;
            for (int i = 0; i < 12; ++i) {
                for (int j = 0; j < 12; ++j) {
                    costs(i + 1, j + 1) = std::abs(i - j) > band
                                              ? HUGE_VAL
                                              : std::pow(a[i] - b[j], 2) + costs.block(i, j, 2, 2).minCoeff();
                }
            }
            QCOMPARE(warpedDistance(a, b, band), std::sqrt(costs(12, 12)));
        }
    }

    void aPlainSearchTellsLevelsApart() {
        const std::vector<double> values =
            withNoise(600, 12, 0.01, [](double row) { return sine(row, 50) + (row < 400 ? 0 : 5); });
        const Matches found =
            findMatches({values}, {std::span(values).subspan(450, 50)}, {.radius = 1, .metric = Metric::Plain});
        QCOMPARE(found.found.size(), 4U);
    }

    void threeCleanCyclesGiveAPeriodAndChanceNone() {
        for (const std::int64_t period : {24, 300, 2000}) {
            const WindowSuggestion found = suggestWindow(
                withNoise(3 * period, 13, 0.05, [&](double row) { return sine(row, static_cast<double>(period)); }));
            QVERIFY(found.isPeriod && std::abs(found.window - period) <= period / 30 + 1);
        }
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            QVERIFY(!suggestWindow(whiteNoise(std::int64_t{100} << (seed % 6), seed)).isPeriod);
        }
    }

    void nothingIsNewAgainstItself() {
        const QString file = written("same.txt", walk(800, 15));
        const CliRun run = runCli({"compare", file, "--against", file, "--window", "40", "--json"});
        QVERIFY(run.json()["summary"].toString().startsWith("Nothing is new") &&
                run.json()["entries"][0]["label"] == "S1");
    }
};

const bool motifSetsAdded = addSuite<TestMotifSets>();

} // namespace refrain::test::planted

#include "tst_motif_sets.moc"
