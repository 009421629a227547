#include "engine/core/Errors.h"
#include "tests/support/Planted.h"
#include "tests/support/Suites.h"

#include <QTest>

#include <algorithm>

namespace refrain::test::planted {

class TestCalendar : public QObject {
    Q_OBJECT

private slots:
    void aCalendarFindsTheOddDayAndNotTheWeekends() {
        std::vector<double> values = withNoise(48 * 70, 1, 0.05, [](double row) {
            return sine(row, 48) * (static_cast<int>(row / 48) % 7 / 2 == 1 ? 0.2 : 1); // 1970 began on a Thursday.
        });
        std::fill_n(&values[48 * 33 + 6], 10, -1.0);
        const Result days = analyse("calendar", {seriesOf(values, 1800)});
        QCOMPARE(analysisNamed("calendar").pictures.periods(days).periods.at(5).values.at(3),
                 (values[48 * 5 + 6] + values[48 * 5 + 7]) / 2);
        QCOMPARE(days.findings.at(1).rows(), (RowRange{48 * 33, 48 * 34}));
        QVERIFY(days.findings.at(1).detail().starts_with("Tuesday 1970-02-03"));
        QVERIFY(days.findings.at(1).value > 5 * days.findings.at(2).value);
        const Result weeks =
            analyse("calendar", {.series = seriesOf(values, 1800), .settings = with({{"per", std::string("week")}})});
        QVERIFY(weeks.findings.at(1).detail().starts_with("The week from 1970-02-02"));
        QVERIFY_THROWS_EXCEPTION(InputError, analyse("calendar", {seriesOf(values)}));
    }

    void deadDaysDoNotVouchForEachOther() {
        for (const std::int64_t dead : {7, 10, 30}) {
            const auto isDead = [dead](std::int64_t day) { return day % 4 == 1 && day / 4 < dead; };
            const std::vector<double> values = withNoise(24 * 120, 1, 0.3, [&](double row) {
                const auto day = static_cast<std::int64_t>(row / 24);
                return isDead(day) ? 0 : (10 + 5 * sine(row, 24)) * (day % 7 / 2 == 1 ? 0.5 : 1);
            });
            const Result days =
                analyse("calendar", {.series = seriesOf(values, 3600), .settings = with({{"count", dead}})});
            QCOMPARE(std::ranges::count_if(std::span(days.findings).subspan(1),
                                           [&](const Finding& day) { return isDead(day.position / 24); }),
                     dead);
            QVERIFY(days.notices.empty());
        }
    }
};

const bool calendarAdded = addSuite<TestCalendar>();

} // namespace refrain::test::planted

#include "tst_calendar.moc"
