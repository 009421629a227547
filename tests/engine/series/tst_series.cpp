#include "engine/core/Errors.h"
#include "engine/series/FillValues.h"
#include "engine/series/Gaps.h"
#include "engine/series/Series.h"
#include "engine/series/TimeOrder.h"

#include <QTest>

#include <limits>

using namespace refrain;

namespace {

constexpr std::int64_t minute = 60'000'000'000;
constexpr std::int64_t day = 1440 * minute;
constexpr std::int64_t clockChangeDay = 19'659 * day; // Sunday 2023-10-29

/// Local times in minutes after midnight; the values count the rows.
Table tableAt(const std::vector<std::int64_t>& minutes, std::int64_t midnight = clockChangeDay) {
    Table table;
    table.time.kind = TimeKind::Local;
    table.columns = {{"time", ColumnRole::Time, {}}, {"v", ColumnRole::Numeric, {}}};
    for (const std::int64_t time : minutes) {
        table.time.nanoseconds.push_back(midnight + time * minute);
        table.columns[1].values.push_back(static_cast<double>(table.rows++));
    }
    return table;
}

QString valuesOf(const Table& table) {
    QStringList texts;
    for (const double value : table.columns[1].values) {
        texts << QString::number(value);
    }
    return texts.join(' ');
}

QString ordered(Table table) {
    orderByTime(table, false);
    for (std::int64_t row = 0; row < table.rows; ++row) {
        if (static_cast<double>(table.sourceRow(row)) != table.columns[1].values[static_cast<std::size_t>(row)]) {
            return "wrong source rows";
        }
    }
    return valuesOf(table);
}

Table withGaps(Table table, GapHandling handling, std::int64_t longestFill = 0, std::optional<double> step = {}) {
    handleGaps(table, {handling, longestFill, step}, 1000);
    return table;
}

} // namespace

class SeriesTest : public QObject {
    Q_OBJECT

private slots:
    void findsColumns() {
        Table table;
        table.columns = {{"time", ColumnRole::Time, {}},
                         {"2", ColumnRole::Numeric, {}},
                         {"twin", ColumnRole::Numeric, {}},
                         {"twin", ColumnRole::Numeric, {}},
                         {"", ColumnRole::Numeric, {}}};
        QCOMPARE(table.findColumn(), 1U);
        QCOMPARE(table.findColumn("2"), 1U);
        QCOMPARE(table.findColumn("3"), 3U);
        QCOMPARE(table.findColumn("Column 5"), 4U);
        for (const char* choice : {"time", "twin", "5", "-1", "other"}) {
            QVERIFY_THROWS_EXCEPTION(InputError, static_cast<void>(table.findColumn(choice)));
        }
    }

    void slices() {
        const Series whole(std::make_shared<Table>(tableAt({0, 1, 2, 3, 4})), 1);
        const Series part = whole.slice(1, 5).slice(1, 3);
        QCOMPARE(part.size(), 2);
        QCOMPARE(part.values().back(), 3);
        QCOMPARE(part.sourceRow(0), 2);
        QCOMPARE(part.timeText(0), "2023-10-29T00:02:00");
        QVERIFY_THROWS_EXCEPTION(InputError, static_cast<void>(part.slice(0, 3)));
        QVERIFY_THROWS_EXCEPTION(InputError, static_cast<void>(part.slice(1, 1)));
    }

    void writesTimes() {
        QCOMPARE(timestampText(-1), "1969-12-31T23:59:59.999999999");
        QCOMPARE(timestampText(120'000), "1970-01-01T00:00:00.000120");
        QCOMPARE(timestampText(std::numeric_limits<std::int64_t>::min()), "1677-09-21T00:12:43.145224192");
        QCOMPARE(durationText(108'000), "1 d 6 h");
        QCOMPARE(durationText(125e-6), "125 µs");
    }

    void sortsAndKeepsEqualTimesInFileOrder() {
        QCOMPARE(ordered(tableAt({600, 620, 610, 600})), "0 3 2 1");
        QCOMPARE(ordered(tableAt({630, 620, 620, 610})), "3 1 2 0");
    }

    void keepsARepeatedHourInFileOrder() {
        QCOMPARE(ordered(tableAt({90, 120, 150, 120, 150, 180})), "0 1 2 3 4 5");
        QCOMPARE(ordered(tableAt({90, 120, 150, 120, 150, 180, 60})), "6 0 1 2 3 4 5");
        QCOMPARE(ordered(tableAt({270, 240, 210, 180, 150, 120, 150, 120, 90})), "8 7 6 5 4 3 2 1 0");
        QCOMPARE(ordered(tableAt({110, 121, 140, 147, 123, 125, 170, 190})), "0 1 2 3 4 5 6 7");
    }

    void tellsLateRowsFromAClockChange() {
        QCOMPARE(ordered(tableAt({30, 60, 90, 150, 120, 180, 210, 240, 270, 300})), "0 1 2 4 3 5 6 7 8 9");
        QCOMPARE(ordered(tableAt({690, 720, 750, 720, 750, 780})), "0 1 3 2 4 5");
    }

    void listsGaps() {
        const Table table = withGaps(tableAt({0, 10, 20, 60, 70, 84}), GapHandling::Keep);
        QVERIFY(table.gaps == std::vector<Gap>({{2, 3, 3}}));
        QCOMPARE(valuesOf(table), "0 1 2 3 4 5");
    }

    void breaksAtGaps() {
        const Table table = withGaps(tableAt({0, 10, 20, 60, 70}), GapHandling::Break);
        QCOMPARE(valuesOf(table), "0 1 2 nan 3 4");
        QCOMPARE(table.time.text(3), "2023-10-29T00:30:00");
        QVERIFY(table.sourceRows == std::vector<std::int64_t>({0, 1, 2, Table::insertedRow, 3, 4}));
        QVERIFY(table.gaps == std::vector<Gap>({{2, 4, 3}}));
    }

    void fillsShortGapsOnly() {
        const Table table = withGaps(tableAt({0, 10, 20, 60, 71, 80, 130, 140}), GapHandling::Fill, 3);
        QCOMPARE(valuesOf(table), "0 1 2 2.25 2.5 2.75 3 4 5 nan 6 7");
        QCOMPARE(table.time.text(7), "2023-10-29T01:10:00");
    }

    void resamples() {
        QCOMPARE(valuesOf(withGaps(tableAt({0, 10, 20, 30, 40}), GapHandling::Fill, 0, 1800)), "1 3.5");
        QCOMPARE(valuesOf(withGaps(tableAt({0, 10, 20}), GapHandling::Fill, 0, 300)), "0 0.5 1 1.5 2");
        QVERIFY_THROWS_EXCEPTION(InputError, withGaps(tableAt({0, 10}), GapHandling::Fill, 0, 0.001));
        QVERIFY_THROWS_EXCEPTION(InputError, withGaps(tableAt({0, 10}), GapHandling::Fill, 0, -1));
    }

    void leavesMonthsOnTheirDays() {
        const Table table = withGaps(tableAt({0, 31 * 1440, 59 * 1440, 120 * 1440}, 0), GapHandling::Fill, 1);
        QCOMPARE(valuesOf(table), "0 1 2 2.5 3");
        QCOMPARE(table.time.text(4), "1970-05-01T00:00:00");
    }

    void pointsOutFillValues() {
        const std::vector<FillValue> found = findLikelyFillValues(std::vector<double>{1, -9999, 5, -9999});
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].value, -9999);
        QCOMPARE(found[0].count, 2);
        QVERIFY(findLikelyFillValues(std::vector<double>{12, 990, 999}).empty());
        QVERIFY(findLikelyFillValues(std::vector<double>{1, 2, -5000}).empty());
        QCOMPARE(findLikelyFillValues(std::vector<double>{1, -200, -200, 2, -200}).at(0).count, 3);
    }
};

QTEST_APPLESS_MAIN(SeriesTest)
#include "tst_series.moc"
