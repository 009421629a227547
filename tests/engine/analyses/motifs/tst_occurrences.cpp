// Occurrences that are far apart, run at other speeds, or show in several columns.
#include "engine/analyses/motifs/MotifSets.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/Warp.h"
#include "tests/cli/CliRun.h"
#include "tests/support/Planted.h"
#include "tests/support/Suites.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <fstream>

namespace refrain::test::planted {

class TestOccurrences : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QString tableOf(const char* name, const char* header, const std::vector<std::vector<double>>& columns) const {
        std::ofstream file(m_folder.filePath(name).toStdString());
        file << header << '\n';
        for (std::size_t row = 0; row < columns[0].size(); ++row) {
            for (const std::vector<double>& column : columns) {
                file << column[row] << (&column == &columns.back() ? '\n' : ',');
            }
        }
        return m_folder.filePath(name);
    }

    static std::vector<std::int64_t> positionsIn(const CliRun& run) {
        std::vector<std::int64_t> positions;
        for (const auto entry : run.json()["entries"].toArray()) {
            positions.push_back(entry.toObject()["position"].toInteger());
        }
        return positions;
    }

private slots:
    void aRareShortShapeIsFoundInALongSeries() {
        const std::vector<std::int64_t> places{3000, 61'234, 118'000};
        std::vector<double> values = whiteNoise(120'000, 1);
        plant(values, places, 40, chirp);
        const MotifSet first = findMotifSets({values}, {.length = 40}).at(0);
        QVERIFY(first.clear && areNear(first.positions, places, 4));
    }

    void aFewPoorCyclesDoNotHideTheCycle() {
        std::vector<double> values =
            withNoise(30'000, 2, 0.05, [](double row) { return twoHumps(std::fmod(row, 50) / 50); });
        Random random(3);
        for (std::int64_t row = 0; row < std::ssize(values); ++row) {
            values[row] += row / 50 % 60 == 7 ? static_cast<double>(row) / 20'000 * random.gaussian() : 0;
        }
        const MotifSet first = findMotifSets({values}).at(0);
        QVERIFY(first.clear && std::abs(first.length - 50) <= 5 && first.positions.size() >= 580);
    }

    void eachOccurrenceHasItsOwnLengthAndDistance() {
        const std::vector<std::int64_t> places{200, 900, 1500, 2300, 3000, 3800, 4500, 5200};
        const std::vector<std::int64_t> lengths{200, 200, 160, 200, 250, 200, 180, 225};
        std::vector<double> values = whiteNoise(6000, 4);
        for (std::size_t at = 0; at < places.size(); ++at) {
            plant(values, {places[at]}, lengths[at], chirp);
        }
        const std::vector<MotifSet> sets = findMotifSets({values});
        const MotifSet& first = sets.at(0);
        QVERIFY(areNear(first.positions, places, 25) && (sets.size() == 1 || !sets[1].clear));
        const auto rowsAt = [&](std::size_t at) {
            return std::span(values).subspan(first.positions[at], first.lengths[at]);
        };
        const auto plantedAt = [&](std::size_t at) {
            return static_cast<double>(
                lengths[std::ranges::lower_bound(places, first.positions[at] - 25) - places.begin()]);
        };
        const std::size_t typical = first.distances[0] == 0 ? 0 : 1;
        for (std::size_t at = 0; at < places.size(); ++at) {
            const double stretch = static_cast<double>(first.lengths[at]) / static_cast<double>(first.length);
            QVERIFY(std::abs(stretch - plantedAt(at) / plantedAt(typical)) < 0.03);
            QCOMPARE(first.distances[at], windowDistance(rowsAt(typical), resampled(rowsAt(at), first.length)));
        }

        const QString file = tableOf("speeds.csv", "v", {values});
        const QJsonValue listed = runCli({"motifs", file, "--json"}).json()["motifs"][0];
        QCOMPARE(runCli({"motifs", file, "-o", m_folder.filePath("motifs.csv")}).status, 0);
        const QList<QByteArray> lines = readFile(m_folder.filePath("motifs.csv")).split('\n');
        const auto cellAt = [&](int line, const char* key) {
            return lines[line].trimmed().split(',')[lines[0].trimmed().split(',').indexOf(key)].toDouble();
        };
        for (int at = 0; at < 8; ++at) {
            QCOMPARE(listed["lengths"][at].toInteger(), first.lengths[at]);
            QCOMPARE(cellAt(at + 1, "length"), listed["lengths"][at].toDouble());
            QCOMPARE(cellAt(at + 1, "own_distance"), listed["own_distances"][at].toDouble());
        }
    }

    void aMatchIsMeasuredInEveryColumn() {
        std::vector<double> a = whiteNoise(2000, 5);
        std::vector<double> b = whiteNoise(2000, 6);
        plant(a, {100, 700, 1300}, 80, chirp);
        plant(b, {100, 1300, 1700}, 80, twoHumps);
        b[750] = NAN;
        const ColumnValues pattern{std::span(a).subspan(100, 80), std::span(b).subspan(100, 80)};
        const Matches matches = findMatches({a, b}, pattern);
        for (const Match& match : matches.found) {
            const double truth = std::hypot(windowDistance(pattern[0], std::span(a).subspan(match.position, 80)),
                                            windowDistance(pattern[1], std::span(b).subspan(match.position, 80)));
            QVERIFY(std::abs(match.distance - truth / std::numbers::sqrt2) < 1e-6);
        }
        QCOMPARE(matches.found.at(1).position, 1300);
        QCOMPARE(findMatches({a, b}, pattern, {.radius = 4, .warp = 0.1}).found.size(), 2U);

        b[750] = 0;
        const QString file = tableOf("two.csv", "a,b,idle", {a, b, std::vector(2000, 3.0)});
        const QStringList like{"similar", file, "--like", "100:180", "--similarity", "0.9", "--json"};
        QVERIFY(areNear(positionsIn(runCli(like + QStringList{"--column", "a"})), {100, 700, 1300}, 0));
        const CliRun all = runCli(like + QStringList{"--all-columns"});
        QVERIFY(areNear(positionsIn(all), {100, 1300}, 0) && (all.output + all.errors).contains("there: idle"));
        const QString swapped = tableOf("swapped.csv", "b,a", {b, a});
        QVERIFY(areNear(positionsIn(runCli(like + QStringList{"--columns", "a,b", "--in", swapped})),
                        {100, 100, 1300, 1300}, 0));
    }

    void whatIsNewIsSoughtInEveryColumn() {
        const auto cycle = [](std::uint64_t seed) {
            return withNoise(2000, seed, 0.05, [](double row) { return sine(row, 40); });
        };
        std::vector<double> flow = cycle(7);
        plant(flow, {1200}, 40, chirp);
        const QString today = tableOf("today.csv", "hiss,flow", {whiteNoise(2000, 8), flow});
        const QString normal = tableOf("normal.csv", "flow,hiss", {cycle(9), whiteNoise(2000, 10)});
        const QStringList compare{"compare", today, "--window", "40", "--all-columns", "--json", "--against"};
        const QJsonValue first = runCli(compare + QStringList{normal}).json()["entries"][0];
        QVERIFY(first["label"] == "N1" && first["channels"][0] == "flow" &&
                std::abs(first["position"].toInt() - 1200) <= 30);
        const CliRun lacking = runCli(compare + QStringList{tableOf("lacking.csv", "flow", {cycle(9)})});
        QVERIFY(lacking.status == 2 && lacking.errors.contains("hiss"));
    }
};

const bool occurrencesAdded = addSuite<TestOccurrences>();

} // namespace refrain::test::planted

#include "tst_occurrences.moc"
