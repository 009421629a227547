// A series folded into days or weeks, an hour to a cell, with the typical and the odd ones.
#include "engine/analyses/Parts.h"
#include "engine/core/Errors.h"
#include "engine/profile/Task.h"
#include "engine/series/CalendarStep.h"
#include "engine/series/Series.h"
#include "engine/series/SuggestWindow.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numeric>
#include <vector>

namespace refrain::analyses {
namespace {

using Period = PeriodMap::Period;

std::int64_t hoursPresent(std::span<const double> period) {
    return std::ranges::count_if(period, [](double cell) { return !std::isnan(cell); });
}

/// The root of the mean square, over the hours that both have.
double distanceOfPeriods(std::span<const double> a, std::span<const double> b) {
    double sum = 0;
    double count = 0;
    for (std::size_t hour = 0; hour < a.size(); ++hour) {
        if (const double offset = a[hour] - b[hour]; !std::isnan(offset)) {
            sum += offset * offset;
            ++count;
        }
    }
    return count > 0 ? std::sqrt(sum / count) : HUGE_VAL;
}

/// Days or weeks, named by their dates, with the mean of each hour. `values` go with the series' rows, and may be
/// fewer.
std::vector<Period> foldIntoPeriods(const Series& series, std::span<const double> values, bool byWeek) {
    if (!series.table().time.hasTimestamps()) {
        throw InputError("A calendar needs dates. Choose a time column, or set the sample rate and the start time.",
                         {"time-column", "sample-rate", "start-time"});
    }
    const auto times = std::span(series.table().time.nanoseconds).subspan(series.firstRow(), series.size());
    const CalendarStep step{byWeek ? nanosecondsPerWeek : nanosecondsPerDay};
    const CalendarStep hourly{nanosecondsPerHour};
    const std::int64_t first = step.periodAt(std::ranges::min(times));
    const std::int64_t last = step.periodAt(std::ranges::max(times));
    const std::int64_t hours = step.nanoseconds / nanosecondsPerHour;
    std::vector<Period> periods;
    for (std::int64_t period = first; period <= last; ++period) {
        periods.push_back({timestampText(step.startOf(period)).substr(0, 10), {}, std::vector(hours, absent)});
    }
    const std::int64_t firstHour = hourly.periodAt(step.startOf(first));
    std::vector<double> counts(periods.size() * hours);
    for (std::int64_t row = 0; row < series.size(); ++row) {
        const std::int64_t cell = std::max<std::int64_t>(hourly.periodAt(times[row]) - firstHour, 0);
        Period& period = periods[cell / hours];
        period.rows = {period.rows.empty() ? row : period.rows.begin, row + 1};
        if (row < std::ssize(values) && std::isfinite(values[row])) {
            double& mean = period.values[cell % hours];
            mean = ++counts[cell] == 1 ? values[row] : mean + (values[row] - mean) / counts[cell];
        }
    }
    return periods;
}

struct PeriodRanking {
    std::optional<std::size_t> typical; ///< The period that is nearest to all the others.
    std::vector<double> oddness;        ///< One a period: 1 is usual. NaN for one that lacks a quarter of its hours.
    std::vector<double> fromBulk;       ///< The same by one of its two measures.
};

void divideByUsual(std::vector<double>& distances) {
    // Most periods may be exactly alike.
    const double farthest =
        std::accumulate(distances.begin(), distances.end(), 0.0, [](double a, double b) { return std::fmax(a, b); });
    const double usual = std::max({sampledMedian(distances), farthest / 1000, 1e-300});
    for (double& distance : distances) {
        distance /= usual;
    }
}

/// Within this distance lie two fifths of all the periods, or three fifths of those on the same day of the week. So a
/// weekend is ordinary, and many dead days do not vouch for each other.
double distanceToBulk(const std::vector<double>& toAll, const std::vector<double>& toSameWeekday, bool areDays) {
    constexpr std::size_t minWeeks = 3;
    const double distance =
        areDays ? std::min(quantileOf(toAll, 0.4), quantileOf(toSameWeekday, 0.6)) : quantileOf(toAll, 0.4);
    return std::isfinite(distance) && (!areDays || toSameWeekday.size() >= minWeeks) ? distance : absent;
}

/// A period is odd when it is far, by plain distance, from the bulk. Where the bulk is wide, as over the seasons, it is
/// also odd when it is far from all but a twentieth of the others.
PeriodRanking rankPeriods(std::span<const Period> calendar, const Task& task) {
    constexpr std::size_t maxCompared = 1000;
    const std::size_t periods = calendar.size();
    std::vector<std::int64_t> present(periods);
    for (std::size_t period = 0; period < periods; ++period) {
        present[period] = hoursPresent(calendar[period].values);
    }
    const std::int64_t fullest = std::ranges::max(present);
    std::vector<std::size_t> whole;
    for (std::size_t period = 0; period < periods; ++period) {
        whole.insert(whole.end(), fullest > 0 && 4 * present[period] >= 3 * fullest ? 1 : 0, period);
    }
    PeriodRanking ranking{std::nullopt, std::vector(periods, absent), std::vector(periods, absent)};
    if (whole.size() < 3) {
        return ranking;
    }
    const std::size_t compared = std::min(whole.size(), maxCompared);
    double minSum = HUGE_VAL;
    std::vector<double> distances(compared);
    for (const std::size_t period : whole) {
        task.advance(static_cast<double>(period) / static_cast<double>(periods));
        std::vector<double> toSameWeekday;
        for (std::size_t at = 0; at < compared; ++at) {
            const std::size_t other = whole[at * whole.size() / compared];
            distances[at] = distanceOfPeriods(calendar[period].values, calendar[other].values);
            toSameWeekday.insert(toSameWeekday.end(), other % 7 == period % 7 ? 1 : 0, distances[at]);
        }
        ranking.fromBulk[period] = distanceToBulk(distances, toSameWeekday, calendar[period].values.size() == 24);
        if (const double sum = std::accumulate(distances.begin(), distances.end(), 0.0); sum < minSum) {
            minSum = sum;
            ranking.typical = period;
        }
        const double neighbour = nthSmallest(distances, 1 + compared / 20); // The first is the period itself.
        ranking.oddness[period] = std::isfinite(neighbour) ? neighbour : absent;
    }
    divideByUsual(ranking.oddness);
    divideByUsual(ranking.fromBulk);
    std::ranges::transform(ranking.oddness, ranking.fromBulk, ranking.oddness.begin(),
                           [](double a, double b) { return std::fmax(a, b); });
    return ranking;
}

/// The profile, with each distance at the middle of its window.
std::vector<double> scoreOfRows(const Inputs& inputs, Result& result, const Task& task) {
    result.window = inputs.window() > 0 ? inputs.window() : suggestWindow(inputs.series.values()).window;
    std::vector<double> score(result.window / 2, absent);
    std::ranges::copy(profileOf(inputs.series.values(), std::nullopt, result.window, {}, task)->profile.distance,
                      std::back_inserter(score));
    return score;
}

std::string periodName(const Series& series, const Period& period) {
    constexpr std::array weekdays{"Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"};
    const std::int64_t day = CalendarStep{nanosecondsPerDay}.periodAt(
        series.table().time.nanoseconds[series.firstRow() + period.rows.begin]);
    return fmt::format("{} {}", period.values.size() == 24 ? weekdays[(day % 7 + 7) % 7] : "The week from",
                       period.name);
}

void addPeriods(const Inputs& inputs, std::span<const Period> calendar, const PeriodRanking& ranking, Result& result) {
    const RowRange typical = calendar[*ranking.typical].rows;
    result.add("T", {{},
                     FindingKind::Repeat,
                     typical.begin,
                     typical.size(),
                     ranking.oddness[*ranking.typical],
                     {periodName(inputs.series, calendar[*ranking.typical]) + " is the most typical."}});
    const std::vector<bool> masked = maskedRows(inputs.series.values(), inputs.picking().mask);
    std::vector<std::size_t> odd;
    for (std::size_t period = 0; period < calendar.size(); ++period) {
        const RowRange rows = calendar[period].rows;
        if (ranking.oddness[period] > 1 &&
            std::count(masked.begin() + rows.begin, masked.begin() + rows.end, true) == 0) {
            odd.push_back(period);
        }
    }
    std::ranges::stable_sort(odd, std::greater(), [&](std::size_t period) { return ranking.oddness[period]; });
    const auto listed = std::min<std::size_t>(odd.size(), inputs.settings.get<std::int64_t>("count"));
    constexpr double farOut = 3;
    if (const auto more = std::ranges::count_if(std::span(odd).subspan(listed),
                                                [&](std::size_t period) { return ranking.oddness[period] > farOut; });
        more > 0) {
        result.notices.push_back(
            fmt::format("Not listed: {} more with an oddness above {}. Raise the count to see them.", more, farOut));
    }
    odd.resize(listed);
    for (const std::size_t period : odd) {
        const RowRange rows = calendar[period].rows;
        result.add("O",
                   {{},
                    FindingKind::Anomaly,
                    rows.begin,
                    rows.size(),
                    ranking.oddness[period],
                    {fmt::format("{} is {:.1f} times as far from {} as usual.",
                                 periodName(inputs.series, calendar[period]), ranking.oddness[period],
                                 ranking.oddness[period] == ranking.fromBulk[period] ? "most others" : "its like")},
                    {std::min(typical.begin, inputs.series.size() - rows.size())}});
    }
}

void runCalendar(const Inputs& inputs, Result& result, const Task& task) {
    const auto span = inputs.settings.get<std::string>("per");
    const bool ofScore = inputs.settings.get<std::string>("of") == "score";
    const std::vector<Period> values = foldIntoPeriods(inputs.series, inputs.series.values(), span == "week");
    result.window = 0;
    const std::vector<Period> shown =
        ofScore ? foldIntoPeriods(inputs.series, scoreOfRows(inputs, result, task.part(0, 0.9)), span == "week")
                : values;
    for (const auto& [date, rows, hours] : shown) {
        result.tables["calendar"].push_back(
            {.label = date, .position = rows.begin, .length = rows.size(), .cells = {{"hours", hours}}});
    }
    result.spec.metric = Metric::Plain;
    result.summary = fmt::format("The typical {0}, and the odd {0}s among {1}.", span, values.size());
    if (const PeriodRanking ranking = rankPeriods(values, task.part(0.9, 1)); ranking.typical) {
        addPeriods(inputs, values, ranking, result);
    } else {
        result.notices.push_back(fmt::format("Ranking needs three whole {}s.", span));
    }
}

PeriodMap calendarPicture(const Result& result) {
    constexpr std::array weekdays{"Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "};
    const bool byWeek = result.recipe.settings.get<std::string>("per") == "week";
    PeriodMap map{result.recipe.settings.get<std::string>("of") == "score" ? "Score by the hour" : "Values by the hour",
                  byWeek ? "Weeks overlaid" : "Days overlaid",
                  {},
                  byWeek ? 24U : 6U,
                  {}};
    for (std::size_t hour = 0; hour < (byWeek ? 168U : 24U); ++hour) {
        map.phases.push_back(fmt::format("{}{:02}:00", byWeek ? weekdays.at(hour / 24) : "", hour % 24));
    }
    for (const Finding& period : result.table("calendar")) {
        map.periods.push_back({period.label, period.rows(), cellOr(period.cells, "hours", std::vector<double>())});
        map.periods.back().values.resize(map.phases.size(), absent);
    }
    return map;
}

Layout calendarLayout() {
    constexpr Field hours{.key = "hours", .type = FieldType::Reals, .help = "The mean of each of its hours"};
    const Field date = field::label.named("date").meaning("The day on which the period starts");
    constexpr Field midnight = derived("date", FieldType::Time, {}, "The day on which the period starts",
                                       [](const Entry& entry) -> Cell { return entry.finding->label + "T00:00:00"; });
    Layout layout = entries(
        {field::value("oddness", "Oddness", "How far it is from most others, or from its like; 1 is usual", 1)});
    layout.listings.push_back(
        {.key = "calendar", .sheet = "Calendar", .isFurther = true, .csv = {midnight, hours}, .json = {date, hours}});
    return layout;
}

} // namespace

Analysis calendar() {
    Parameter window = windowParameter();
    window.mayStayUnset = true;
    return {.id = "calendar",
            .title = "Calendar",
            .purpose = "Lay out the days or weeks by the hour, and find the typical and the odd ones",
            .parameters = {{.name = "per",
                            .type = ParameterType::Choice,
                            .caption = "Compare",
                            .help = "Compare days or weeks",
                            .defaultValue = std::string("day"),
                            .choices = {{"day", "Days"}, {"week", "Weeks"}}},
                           {.name = "of",
                            .type = ParameterType::Choice,
                            .caption = "Colour by",
                            .help = "What the hours hold; the score is the matrix profile",
                            .defaultValue = std::string("values"),
                            .choices = {{"values", "Values"}, {"score", "Score"}}},
                           {.name = "count",
                            .caption = "Odd",
                            .help = "How many odd ones to list",
                            .defaultValue = std::int64_t{10},
                            .max = maxCounted},
                           window,
                           maskParameter()},
            .layout = calendarLayout(),
            .pictures = {.showsWhole = true, .periods = calendarPicture},
            .run = runCalendar};
}

} // namespace refrain::analyses
