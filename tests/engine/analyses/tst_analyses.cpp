#include "engine/core/Errors.h"
#include "engine/questions/AnswerExport.h"
#include "engine/questions/Ask.h"
#include "tests/engine/workbench/Suites.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/BruteForce.h"

#include <QTest>

#include <cmath>
#include <numbers>
#include <sstream>

namespace refrain::test {

class TestQuestions : public QObject {
    Q_OBJECT

    using Positions = std::vector<std::int64_t>;
    using enum QuestionKind;

    /// A stretch of `rows` for each of `powers`, which shape a noisy wave of period 40.
    static std::vector<double> waves(std::initializer_list<int> powers, int rows, std::uint64_t seed = 1) {
        SeriesMaker maker(seed);
        std::vector<double> values;
        for (const int power : powers) {
            for (int row = 0; row < rows; ++row) {
                values.push_back(std::pow(std::sin(row * std::numbers::pi / 20), power) + 0.03 * maker.noise());
            }
        }
        return values;
    }

    static Positions positionsIn(const Answer& answer) {
        Positions positions(answer.entries.size());
        std::ranges::transform(answer.entries, positions.begin(), &Entry::position);
        return positions;
    }

    static Answer answer(const std::vector<double>& values, const Question& question) {
        return ask({seriesOf(values)}, question, onCpu);
    }

private slots:
    void findsEveryOccurrenceAtAnyLevelAndSize() {
        std::vector<double> values = SeriesMaker(2).make(Shape::Noise, 3000);
        Positions planted;
        for (std::int64_t start = 100; start < 2900; start += 200) {
            planted.push_back(start);
            for (int t = 0; t < 50; ++t) {
                values[start + t] =
                    static_cast<double>(start) * (1 + std::sin(t * t / 60.0) + 0.01 * values[start + t]);
            }
        }
        Question question{.kind = Similar, .range = RowRange{300, 350}, .leastCorrelation = 0.99};
        const Answer found = answer(values, question);
        QVERIFY(std::ranges::is_permutation(positionsIn(found), planted));
        QVERIFY(std::ranges::is_sorted(found.entries, std::greater(), &Entry::value));
        const BruteForce truth(values, std::span(values).subspan(300, 50), 50);
        for (const Entry& entry : found.entries) {
            QVERIFY(std::abs(entry.value - kernels::correlationAt(truth.distance(entry.position, 0), 50)) < 1e-7);
        }
        question.picking.mask.ranges = {{0, 1000}};
        QCOMPARE(answer(values, question).entries.size(), planted.size() - 5);
        values[310] = std::nan("");
        QVERIFY_THROWS_EXCEPTION(InputError, answer(values, question));
    }

    void proposesAsManyRegimesAsThereAre() {
        Positions found = positionsIn(answer(waves({1, 5, 2}, 2000), {Regimes, 40}));
        std::ranges::sort(found);
        QCOMPARE(found.size(), 2U);
        QVERIFY(std::abs(found[0] - 2000) <= 40 && std::abs(found[1] - 4000) <= 40);
        for (const Shape shape :
             {Shape::Walk, Shape::Noise, Shape::NoisySine, Shape::CleanSine, Shape::Repeats, Shape::Ramp}) {
            QCOMPARE(positionsIn(answer(SeriesMaker(3).make(shape, 6000), {Regimes, 40})), Positions());
        }
        QCOMPARE(answer(waves({1}, 6000), {.kind = Regimes, .window = 40, .count = 4}).entries.size(), 3U);
        QCOMPARE(answer(waves({1}, 300), {.kind = Regimes, .window = 40, .count = 2}).notices.size(), 1U);
    }

    void followsADriftingPattern() {
        std::vector<double> values = SeriesMaker(4).make(Shape::Noise, 4000);
        for (int link = 0; link < 12; ++link) {
            for (int t = 0; t < 60; ++t) {
                values[100 + 300 * link + t] = 300 * std::sin(t * (t + 2.0 * link) / 150);
            }
        }
        const Answer chain = answer(values, {Chain, 60});
        QCOMPARE(chain.entries.size(), 12U);
        for (int link = 0; link < 12; ++link) {
            QVERIFY(std::abs(chain.entries[link].position - (100 + 300 * link)) < 60);
        }
        QVERIFY(chain.entries.back().value > chain.entries[1].value);
    }

    void snippetsMatchBruteForce() {
        const std::vector<double> values = waves({1, 5}, 400);
        const Answer found = answer(values, {.kind = Snippets, .window = 30, .count = 3});
        QCOMPARE(found.entries.size(), 3U);
        const BruteForce truth(values, values, 30);
        std::vector<double> nearest(values.size() - 29, infinity);
        const auto with = [&](std::int64_t candidate) {
            std::vector<double> lowered = nearest;
            for (std::int64_t i = 0; i < std::ssize(lowered); ++i) {
                lowered[i] = std::min(lowered[i], truth.distance(i, candidate));
            }
            return lowered;
        };
        const auto areaOf = [](const std::vector<double>& curve) {
            return std::accumulate(curve.begin(), curve.end(), 0.0);
        };
        double shares = 0;
        for (const Entry& snippet : found.entries) {
            for (std::int64_t candidate = 0; candidate < std::ssize(nearest); candidate += 30) {
                QVERIFY(areaOf(with(snippet.position)) <= areaOf(with(candidate)) + 1e-3);
            }
            nearest = with(snippet.position);
            shares += snippet.value;
        }
        QCOMPARE(shares, 1.0);
    }

    void comparingFindsWhatIsNewEvenIfItRepeats() {
        const std::vector<double> values = waves({1, 1, 8}, 400);
        const Answer byRange =
            answer(values, {.kind = Compare, .window = 40, .picking = {.top = 1}, .range = RowRange{100, 400}});
        const Answer byFile = ask({seriesOf(values), seriesOf(waves({1}, 300, 9))}, {Compare, 40, {.top = 1}}, onCpu);
        for (const Answer* found : {&byRange, &byFile}) {
            QCOMPARE(found->entries.size(), 2U);
            QVERIFY(found->entries[0].position > 760 && found->entries[1].position <= 760);
        }
        const Entry& shared = byRange.entries[1];
        QVERIFY(shared.position >= 400 || shared.position <= 60);
        QVERIFY(std::abs(BruteForce(values, values, 40).distance(shared.position, shared.matches[0]) - shared.value) <
                exactTolerance);
    }

    void thePanProfileFillsInAndMatchesBruteForce() {
        const std::vector<double> values = waves({1, 3}, 200);
        int partials = 0;
        const Answer found = ask({.series = seriesOf(values), .onPartial = [&](const Answer&) { ++partials; }},
                                 {.kind = Windows, .range = RowRange{10, 81}, .count = 4}, onCpu);
        QCOMPARE(partials, 4);
        for (int row = 0; row < 4; ++row) {
            QCOMPARE(found.pan[row].window, 10 << row);
            BruteForce truth(values, std::nullopt, 10 << row);
            for (std::int64_t i = 0; i < 320; ++i) {
                QVERIFY(std::abs(found.pan[row].cells[i] - kernels::correlationAt(truth.nearest(i), 10 << row)) < 1e-6);
            }
        }
    }

    void namesTheChannelsThatTakePart() {
        auto table = std::make_shared<Table>();
        table->rows = 2000;
        for (const char* name : {"a", "b", "c", "flat"}) {
            table->columns.push_back({name, ColumnRole::Numeric, waves({1}, 2000, table->columns.size())});
        }
        std::ranges::fill(table->columns[3].values, 7);
        for (const int column : {0, 2}) {
            std::copy_n(&table->columns[column].values[200], 40, &table->columns[column].values[1000]);
        }
        std::fill_n(&table->columns[1].values[1500], 15, -2);
        const Answer found = ask({Series(table, 0)}, {Channels, 40, {.top = 1}}, onCpu);
        QCOMPARE(found.entries.size(), 4U);
        QCOMPARE(found.entries[1].position, 200);
        QVERIFY(std::ranges::is_permutation(found.entries[1].columns, std::vector<std::size_t>{0, 2}));
        QVERIFY(std::abs(found.entries[3].position - 1500) < 40);
        QCOMPARE(found.entries[3].detail, "b");
    }

    void missingDataIsListedAndNeverRanked() {
        std::vector<double> values = waves({1}, 1500);
        std::fill_n(&values[700], 30, std::nan(""));
        const Answer missing = answer(values, {Missing});
        QCOMPARE(positionsIn(missing), Positions{700});
        QCOMPARE(missing.entries[0].length, 30);
        for (const DiscordMeasure measure : allDiscordMeasures) {
            for (const Entry& entry : answer(values, {.kind = Discords, .window = 40, .measure = measure}).entries) {
                QVERIFY(entry.position + entry.length <= 700 || entry.position >= 730);
            }
        }
    }

    void anySeriesGetsAnAnswerOrAClearError() {
        for (int seed = 0; seed < 24; ++seed) {
            SeriesMaker maker(seed);
            const Series series = seriesOf(maker.anything(seed < 8 ? maker.between(8, 30) : 500, 8));
            for (const auto& entry : questionNames) {
                const Question question{.kind = entry.second,
                                        .window = 8,
                                        .range =
                                            entry.second == Windows ? std::nullopt : std::optional(RowRange{0, 8})};
                try {
                    for (const Entry& found : ask({series}, question, onCpu).entries) {
                        QVERIFY(found.position >= 0 && found.position + found.length <= series.size() &&
                                !std::isnan(found.value));
                    }
                } catch (const InputError& error) {
                    QVERIFY2(entry.second == Channels || entry.second == Similar, error.what());
                }
            }
        }
    }

    void aNoteCannotBecomeAFormula() {
        const Series series = seriesOf(waves({1}, 100));
        const std::vector<Note> notes{{{5, 10}, "=1+1", "a, \"b\""}};
        std::ostringstream out;
        writeAnswer(out, ExportFormat::Csv, series, ask({.series = series, .notes = notes}, {Notes}));
        QCOMPARE(out.str(), "label,position,length,match,detail,time,end_time,source_row,column\n'=1+1,5,5,-1,\"a, "
                            "\"\"b\"\"\",,,5,value\n");
    }
};

const bool questionsAdded = addSuite<TestQuestions>();

} // namespace refrain::test

#include "tst_questions.moc"
