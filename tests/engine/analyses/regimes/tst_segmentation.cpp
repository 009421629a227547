// Regimes by the mix of shapes and by plain shifts.
#include "engine/analyses/regimes/BoundaryText.h"
#include "engine/analyses/regimes/Segmentation.h"
#include "engine/stats/LineFit.h"
#include "engine/stats/Partition.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/Planted.h"
#include "tests/support/Suites.h"

#include <QTest>

namespace refrain::test::planted {

class TestSegmentation : public QObject {
    Q_OBJECT

    static std::vector<std::int64_t> rowsOf(const Segmentation& found) {
        std::vector<std::int64_t> rows(found.boundaries.size());
        std::ranges::transform(found.boundaries, rows.begin(), &RegimeBoundary::row);
        return rows;
    }

    static std::string namesOf(const Segmentation& found) {
        std::string names;
        for (const RegimeStretch& stretch : found.stretches) {
            names += regimeName(stretch.regime);
        }
        return names;
    }

    /// Three shapes of one size and period, in the order A, B, A, C.
    static std::vector<double> returning(std::int64_t rows, std::uint64_t seed) {
        return withNoise(rows, seed, 0.1, [rows](double row) {
            const double at = row / static_cast<double>(rows);
            const double saw = std::fmod(row, 41.3) / 41.3 * 2.4 - 1.2;
            return at > 0.8 ? -saw : (at > 0.25 && at < 0.55 ? sine(row, 41.3) : saw);
        });
    }

    /// `count` stretches of `shortest` to four times as many rows. `valueAt` is given the row and its stretch's number.
    template <typename Function>
    static auto stretchesOf(int count, std::int64_t shortest, double noise, const Function& valueAt) {
        Random random(count);
        std::vector<std::int64_t> edges{0};
        while (std::ssize(edges) <= count) {
            edges.push_back(edges.back() + std::llround(static_cast<double>(shortest) * (1 + 3 * random.uniform())));
        }
        std::vector<double> values = withNoise(edges.back(), count, noise, [&](double row) {
            return valueAt(row,
                           static_cast<int>(std::ranges::upper_bound(edges, std::llround(row)) - edges.begin()) - 1);
        });
        return std::pair(std::move(values), std::vector(edges.begin() + 1, edges.end() - 1));
    }

private slots:
    void spikesWithinTheRangeNeitherMakeNorHideBoundaries() {
        std::vector<double> values =
            withNoise(700, 31, 1, [](double row) { return row >= 200 && row < 450 ? (row < 330 ? 30 : 24) : 0; });
        for (const std::int64_t row : {90, 230, 260, 390}) {
            std::fill_n(values.begin() + row, 3, row < 200 ? 25 : 2);
        }
        QVERIFY(areNear(rowsOf(segmentSeries({values})), {200, 330, 450}, 2));
    }

    void aLeapInAShortWalkIsABoundary() {
        int found = 0;
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            std::vector<double> values = walk(40, seed);
            std::transform(values.begin() + 26, values.end(), values.begin() + 26,
                           [](double value) { return value + 12; });
            found += std::ranges::count(rowsOf(segmentSeries({values})), 26) > 0 ? 1 : 0;
        }
        QVERIFY(found >= 18);
    }

    void aCountIsMetFromAnyColumn() {
        const std::vector<double> idle(60, 1);
        const std::vector<double> faint = withNoise(60, 32, 1, [](double row) { return row < 25 ? 0 : 1.5; });
        const Segmentation found = segmentSeries({idle, faint}, {.count = 2});
        QCOMPARE(rowsOf(found), rowsOf(segmentSeries({faint}, {.count = 2})));
        QCOMPARE(found.boundaries.at(0).columns.at(0), 1U);
    }

    void anyNumberOfStepsIsFound() {
        for (const int count : {2, 8, 300}) {
            const auto [values, cuts] = stretchesOf(count, 40, 1, [](double, int stretch) { return stretch % 2 * 8; });
            const Segmentation found = segmentSeries({values});
            QVERIFY(areNear(rowsOf(found), cuts, 2));
            QVERIFY(std::ranges::all_of(found.stretches, [](const RegimeStretch& each) { return each.regime < 2; }));
        }
        const std::vector<double> even =
            withNoise(6000, 0, 1, [](double row) { return std::fmod(row, 2000) < 1000 ? 0 : 20; });
        QCOMPARE(namesOf(segmentSeries({even})), "ABABAB");
        const std::vector<double> brief = withNoise(20, 1, 1, [](double row) { return row < 11 ? 0 : 30; });
        QCOMPARE(rowsOf(segmentSeries({brief})), std::vector<std::int64_t>{11});
        const std::vector<double> unequal =
            withNoise(50'000, 2, 1, [](double row) { return row >= 31'000 && row < 31'040 ? 9 : 0; });
        QVERIFY(areNear(rowsOf(segmentSeries({unequal})), {31'000, 31'040}, 1));
    }

    void spreadsTrendsAndShapesMayAlternate() {
        Random random(5);
        const auto [loud, loudCuts] =
            stretchesOf(24, 60, 0, [&](double, int stretch) { return random.gaussian() * (stretch % 2 * 7 + 1); });
        QVERIFY(areNear(rowsOf(segmentSeries({loud})), loudCuts, 10));
        double level = 0;
        const auto [zigzag, turns] =
            stretchesOf(12, 300, 1, [&](double, int stretch) { return level += stretch % 2 == 0 ? 0.05 : -0.05; });
        QVERIFY(areNear(rowsOf(segmentSeries({zigzag})), turns, 50));
        const auto [speeds, changes] = stretchesOf(48, 300, 0.04, [](double row, int stretch) {
            return sine(row, std::array{11.0, 29.0, 17.0}.at(stretch % 3));
        });
        const Segmentation found = segmentSeries({speeds});
        QVERIFY(areNear(rowsOf(found), changes, 50));
        QVERIFY(namesOf(found).starts_with("ABCABCABC"));
    }

    void aCycleIsOneRegime() {
        for (const double period : {12.5, 20.01, 61.98, 300.0}) {
            const std::vector<double> smooth = withNoise(5000, 3, 0.02, [&](double row) { return sine(row, period); });
            QCOMPARE(namesOf(segmentSeries({smooth})), "A");
            const std::vector<double> saw =
                withNoise(5000, 4, 0.02, [&](double row) { return std::fmod(row / period, 1); });
            QCOMPARE(namesOf(segmentSeries({saw})), "A");
        }
    }

    void aCountCutsNoNoiseWhileAChangeIsLeft() {
        const auto [values, cuts] = stretchesOf(8, 100, 1, [](double, int stretch) { return stretch % 2 * 6; });
        for (const int count : {3, 8, 11}) {
            const std::vector<std::int64_t> rows = rowsOf(segmentSeries({values}, {count}));
            QCOMPARE(std::ssize(rows), count - 1);
            QCOMPARE(std::ranges::count_if(cuts,
                                           [&](std::int64_t cut) {
                                               return std::ranges::any_of(
                                                   rows, [cut](std::int64_t row) { return std::abs(row - cut) <= 2; });
                                           }),
                     std::min(count - 1, 7));
        }
    }

    void aBoundarySaysWhatChangesAndByHowMuch() {
        const auto textOf = [](Change found, const auto& valueAt) {
            return regimes::changeText(withNoise(800, 0, 0, valueAt), {0, 400}, {400, 800}, found);
        };
        QCOMPARE(textOf(Change::Level, [](double row) { return row < 400 ? 41 : 47; }), "the mean rises from 41 to 47");
        QCOMPARE(textOf(Change::Trend, [](double row) { return row < 400 ? row : 600 - row / 2; }),
                 "the slope falls from 1 to -0.5 a row");
        QCOMPARE(
            textOf(Change::Spread, [](double row) { return std::cos(row * std::numbers::pi) * (row < 400 ? 2 : 9); }),
            "the standard deviation rises from 2 to 9");
        QCOMPARE(textOf(Change::Shape, [](double row) { return sine(row, row < 400 ? 29 : 11); }),
                 "the cycle shortens from 29 to 11 rows");
    }

    void aRegimeThatReturnsKeepsItsName() {
        for (const std::int64_t rows : {4000, 120'000}) {
            const std::vector<double> values = returning(rows, 1);
            const Segmentation found = segmentSeries({values});
            QVERIFY(areNear(rowsOf(found), {rows / 4, rows * 55 / 100, rows * 4 / 5}, 45));
            QCOMPARE(namesOf(found), "ABAC");
            QCOMPARE(found.stretches[0].typical, found.stretches[2].typical);
            QCOMPARE(found.stretches[1].typical.within(found.stretches[1].rows), found.stretches[1].typical);
        }
    }

    void aCountIsMet() {
        const std::vector<double> shapes = returning(4000, 2);
        const std::vector<double> nothing = whiteNoise(2000, 3);
        for (const int count : {1, 2, 4, 7}) {
            QCOMPARE(std::ssize(segmentSeries({shapes}, {count}).stretches), count);
            QCOMPARE(std::ssize(segmentSeries({nothing}, {count}).stretches), count);
        }
    }

    void changePointsAreSeenInAFewHundredRows() {
        const std::vector<std::pair<Change, std::vector<double>>> cases{
            {Change::Level, withNoise(300, 4, 1, [](double row) { return row < 180 ? 1e6 : 1e6 + 3; })},
            {Change::Trend, withNoise(300, 5, 1, [](double row) { return std::max(row - 180, 0.0) / 5; })},
            {Change::Spread, withNoise(300, 6, 0, [random = std::make_shared<Random>(6)](double row) {
                 return random->gaussian() * (row < 180 ? 1 : 5);
             })}};
        for (const auto& [change, values] : cases) {
            const Segmentation found = segmentSeries({values});
            QVERIFY(areNear(rowsOf(found), {180}, 12));
            QCOMPARE(found.boundaries[0].change, change);
        }
        const std::vector<double> steps =
            withNoise(3000, 7, 1, [](double row) { return std::fmod(row, 1000) < 500 ? 0 : 4; });
        QCOMPARE(namesOf(segmentSeries({steps})), "ABABAB");
    }

    void chanceGivesNoBoundary() {
        for (std::uint64_t seed = 0; seed < 24; ++seed) {
            const std::vector<double> values =
                (seed % 2 == 0 ? whiteNoise : walk)(std::int64_t{250} << (seed / 6), seed);
            QCOMPARE(namesOf(segmentSeries({values})), "A");
        }
    }

    void eachBoundaryNamesItsColumns() {
        const std::vector<std::vector<double>> columns{
            whiteNoise(4000, 8), returning(4000, 9),
            withNoise(4000, 10, 1, [](double row) { return row < 1600 ? 0 : 5; })};
        const Segmentation found = segmentSeries({columns.begin(), columns.end()});
        QVERIFY(areNear(rowsOf(found), {1000, 1600, 2200, 3200}, 45));
        for (const RegimeBoundary& boundary : found.boundaries) {
            QCOMPARE(boundary.columns, std::vector<std::size_t>{std::abs(boundary.row - 1600) < 50 ? 2U : 1U});
        }
    }

    void thePartitionIsTheCheapestOfAll() {
        constexpr Place size = 12;
        const std::vector<double> values = walk(size, 11);
        const auto costOf = [&](Place begin, Place end) {
            return end - begin < 2 ? HUGE_VAL : LineFit(values, {begin, end}).squares();
        };
        const auto sumOver = [&](const std::vector<Place>& edges, double penalty) {
            return std::inner_product(edges.begin(), edges.end() - 1, edges.begin() + 1, 0.0, std::plus(), costOf) +
                   penalty * static_cast<double>(edges.size());
        };
        const Partition partition(size + 1, costOf);
        for (unsigned cuts = 0; cuts < 1U << (size - 1); ++cuts) {
            std::vector<Place> edges{0};
            for (Place place = 1; place <= size; ++place) {
                edges.insert(edges.end(), place == size ? 1 : (cuts >> (place - 1)) & 1, place);
            }
            for (const double penalty : {0.1, 1.0, 100.0}) {
                QVERIFY(sumOver(partition.withPenalty(penalty), penalty) <= sumOver(edges, penalty) + 1e-9);
            }
            const std::vector<Place> asMany = partition.withCuts(std::ssize(edges) - 2);
            QCOMPARE(asMany.size(), std::min<std::size_t>(edges.size(), size / 2 + 1));
            QVERIFY(sumOver(asMany, 0) <= sumOver(edges, 0) + 1e-9);
        }
    }

    void linesJoinAsTheirPointsDo() {
        const std::vector<double> values = walk(100, 12);
        LineFit joined(values, {0, 37});
        joined.add(LineFit(values, {37, 100}));
        const LineFit whole(values, {0, 100});
        QCOMPARE(joined.at(50), whole.at(50));
        QCOMPARE(joined.slope(), whole.slope());
        QCOMPARE(joined.residualSquares(), whole.residualSquares());
    }

    void anySeriesIsCoveredOnce() {
        for (int seed = 0; seed < 150; ++seed) {
            SeriesMaker maker(seed);
            const std::int64_t rows = maker.between(3, seed % 2 == 1 ? 80 : 1200);
            const std::int64_t window = maker.between(3, rows);
            const std::vector<double> values = maker.anything(rows, window);
            const Segmentation found =
                segmentSeries({values}, {seed % 3 == 0 ? std::optional(seed % 50 + 1) : std::nullopt, window});
            std::int64_t next = 0;
            for (const RegimeStretch& stretch : found.stretches) {
                QVERIFY(stretch.rows.begin == next && !stretch.rows.empty() && !stretch.typical.empty() &&
                        stretch.typical.end <= rows);
                next = stretch.rows.end;
            }
            QCOMPARE(next, rows);
            QVERIFY(std::ranges::all_of(found.boundaries,
                                        [](const RegimeBoundary& each) { return std::isfinite(each.crossings); }));
        }
    }
};

const bool segmentationAdded = addSuite<TestSegmentation>();

} // namespace refrain::test::planted

#include "tst_segmentation.moc"
