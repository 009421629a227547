#include "engine/series/Gaps.h"

#include "engine/core/Errors.h"
#include "engine/series/CalendarStep.h"
#include "engine/series/TimeOrder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace refrain {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

std::int64_t advanced(std::int64_t time, double by) {
    // The sum wraps safely when `by` alone is beyond the signed range.
    const auto sum = static_cast<std::uint64_t>(time) + static_cast<std::uint64_t>(std::min(std::round(by), 1.8e19));
    return static_cast<std::int64_t>(sum);
}

double advanced(double time, double by) {
    return time + by;
}

std::int64_t stepsIn(double length, double step) {
    return std::llround(std::min(length / step, 1e18));
}

std::string lengthText(const Table& table, double length) {
    return table.time.hasTimestamps() ? durationText(length / 1e9) : fmt::format("{:.6g}", length);
}

template <typename Time>
std::vector<Gap> findGaps(const std::vector<Time>& times, double step) {
    std::vector<Gap> gaps;
    for (std::size_t row = 1; row < times.size(); ++row) {
        if (const double length = timeBetween(times[row - 1], times[row]); length > 1.5 * step) {
            const auto after = static_cast<std::int64_t>(row);
            gaps.push_back({after - 1, after, stepsIn(length, step) - 1});
        }
    }
    return gaps;
}

std::string gapNotice(const Table& table, double step) {
    const Gap& longest = *std::ranges::max_element(table.gaps, {}, &Gap::absentRows);
    return fmt::format("{} from {} to {}, where the usual step of {} would put {} more {}.",
                       table.gaps.size() == 1
                           ? "There is a gap in time"
                           : fmt::format("There are {} gaps in time. The longest is", table.gaps.size()),
                       table.time.text(longest.rowBefore), table.time.text(longest.rowAfter), lengthText(table, step),
                       longest.absentRows, longest.absentRows == 1 ? "row" : "rows");
}

/// The rows of the new table, and where each old row goes.
template <typename Time>
struct Placement {
    std::vector<Time> times;
    std::vector<std::int64_t> newRows; ///< One for each old row.
    std::vector<std::size_t> breaks;   ///< New rows that must stay missing.
};

/// `grid` is the step to resample to; without `snap`, measured rows keep their times and only gaps get new rows.
template <typename Time>
Placement<Time> place(const std::vector<Time>& times, double step, double grid, bool snap, std::int64_t longestFill,
                      std::int64_t maxRows) {
    Placement<Time> placed;
    placed.newRows.reserve(times.size());
    const auto add = [&](Time time) { placed.times.push_back(time); };
    const auto isBreak = [&](double length) { return length > 1.5 * step && stepsIn(length, grid) - 1 > longestFill; };
    double rows = 1;
    for (std::size_t row = 1; row < times.size(); ++row) {
        const double length = timeBetween(times[row - 1], times[row]);
        rows += isBreak(length) ? 2 : length < 0 ? 1 : std::max(length / grid, snap ? 0.0 : 1.0);
    }
    if (rows > static_cast<double>(maxRows)) {
        throw InputError(fmt::format("Filling the gaps would give {:.3g} rows, which need more memory than is free. "
                                     "Choose a longer resampling step or lower the longest fill.",
                                     rows),
                         {"resample", "fill-up-to"});
    }
    // The grid starts afresh after each break and clock change, so that it stays in phase with the rows.
    Time origin{};
    std::int64_t slot = 0;
    for (std::size_t row = 0; row < times.size(); ++row) {
        const double length = row > 0 ? timeBetween(times[row - 1], times[row]) : -1;
        const std::int64_t absent = length > 0 ? stepsIn(length, grid) - 1 : 0;
        const bool breaks = isBreak(length);
        if (breaks) {
            placed.breaks.push_back(placed.times.size());
            add(advanced(placed.times.back(), std::min(grid, timeBetween(placed.times.back(), times[row]) / 2)));
        }
        if (breaks || length < 0) {
            origin = times[row];
            slot = 0;
            add(origin);
        } else if (snap) {
            for (const std::int64_t target = stepsIn(timeBetween(origin, times[row]), grid); slot < target;) {
                add(advanced(origin, static_cast<double>(++slot) * grid));
            }
        } else {
            for (std::int64_t i = 1; i <= absent && length > 1.5 * step; ++i) {
                add(advanced(times[row - 1], length * static_cast<double>(i) / static_cast<double>(absent + 1)));
            }
            add(times[row]);
        }
        placed.newRows.push_back(std::ssize(placed.times) - 1);
    }
    return placed;
}

/// Each row goes to the period that holds it, so that a day runs from midnight to midnight.
Placement<std::int64_t> placeByCalendar(const std::vector<std::int64_t>& times, const CalendarStep& step,
                                        std::int64_t longestFill) {
    Placement<std::int64_t> placed;
    std::int64_t last = 0;
    for (const std::int64_t time : times) {
        const std::int64_t period = step.periodAt(time);
        if (!placed.times.empty() && period - last - 1 > longestFill) {
            placed.breaks.push_back(placed.times.size());
            placed.times.push_back(step.startOf(last + 1));
            last = period - 1;
        }
        for (last = placed.times.empty() || period < last ? period - 1 : last; last < period;) {
            placed.times.push_back(step.startOf(++last));
        }
        placed.newRows.push_back(std::ssize(placed.times) - 1);
    }
    return placed;
}

/// Values that share a new row are averaged.
std::vector<double> moveValues(const std::vector<double>& values, std::span<const std::int64_t> newRows,
                               std::size_t rows) {
    std::vector<double> moved(rows, missing);
    double count = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
        double& mean = moved[static_cast<std::size_t>(newRows[row])];
        count = row > 0 && newRows[row] == newRows[row - 1] ? count : 0;
        if (!std::isnan(values[row])) {
            ++count;
            mean = count == 1 ? values[row] : mean + (values[row] - mean) / count;
        }
    }
    return moved;
}

template <typename Time>
void moveRows(Table& table, std::vector<Time>& times, Placement<Time>& placed) {
    std::vector<std::int64_t> sourceRows(placed.times.size(), Table::insertedRow);
    for (std::size_t row = placed.newRows.size(); row-- > 0;) {
        sourceRows[static_cast<std::size_t>(placed.newRows[row])] = table.sourceRow(static_cast<std::int64_t>(row));
    }
    table.sourceRows = std::move(sourceRows);
    for (Column& column : table.columns) {
        if (!column.values.empty()) {
            column.values = moveValues(column.values, placed.newRows, placed.times.size());
        }
    }
    for (Gap& gap : table.gaps) {
        gap.rowBefore = placed.newRows[static_cast<std::size_t>(gap.rowBefore)];
        gap.rowAfter = placed.newRows[static_cast<std::size_t>(gap.rowAfter)];
    }
    std::erase_if(table.gaps, [](const Gap& gap) { return gap.rowAfter - gap.rowBefore < 2; });
    times = std::move(placed.times);
    table.rows = std::ssize(times);
}

template <typename Time>
void handle(Table& table, std::vector<Time>& times, const GapOptions& options, std::int64_t maxRows,
            bool followsCalendar) {
    const double step = usualStep(table.time);
    if (step == 0) {
        if (options.handling == GapHandling::Fill) {
            fillMissingValues(table, options.longestFill);
        }
        return;
    }
    table.gaps = findGaps(times, step);
    if (!table.gaps.empty()) {
        table.notices.emplace_back(gapNotice(table, step));
    }
    if (options.handling == GapHandling::Keep && !table.gaps.empty()) {
        table.notices.back() += " Windows run across gaps, unless those are broken or filled.";
        table.notices.back().about = {"gaps"};
    } else if (options.handling == GapHandling::Break && !table.gaps.empty()) {
        Placement<Time> placed = place(times, step, step, false, 0, maxRows);
        moveRows(table, times, placed);
        table.notices.back() += " A row of missing values in each gap keeps windows from spanning it.";
    } else if (options.handling == GapHandling::Fill) {
        const bool stamps = table.time.hasTimestamps();
        const double grid = options.step ? *options.step * (stamps ? 1e9 : 1) : step;
        const bool snap = options.step || !stamps || step < 28 * 86400e9; // Months and years have no even step.
        Placement<Time> placed = place(times, step, grid, snap, options.longestFill, maxRows);
        if constexpr (std::is_integral_v<Time>) {
            if (followsCalendar && grid > 1.01 * step && grid < 9e18) {
                placed = placeByCalendar(times, {std::llround(grid)}, options.longestFill);
            }
        }
        const std::int64_t rowsBefore = table.rows;
        moveRows(table, times, placed);
        table.notices.push_back(fmt::format("Resampled from {} rows to {}, at a step of {}. Gaps too long to fill, "
                                            "which no window spans: {}.",
                                            rowsBefore, table.rows, lengthText(table, grid), placed.breaks.size()));
        // A finer grid leaves empty rows between any two measured ones; those are no gaps.
        fillMissingValues(table, std::max(options.longestFill, stepsIn(1.5 * step, grid) - 2),
                          std::move(placed.breaks));
    }
}

} // namespace

void handleGaps(Table& table, const GapOptions& options, std::int64_t maxRows, bool followsCalendar) {
    if (options.longestFill < 0 || (options.step && !(*options.step > 0 && *options.step < 1e290))) {
        throw InputError("The resampling step must be positive, and the longest fill must "
                         "not be negative.",
                         {"resample", "fill-up-to"});
    }
    if (options.handling == GapHandling::Fill && options.step && table.time.kind == TimeKind::None) {
        throw InputError("The table has no time to resample by. Choose a time column.", {"time-column"});
    }
    if (table.time.hasTimestamps()) {
        handle(table, table.time.nanoseconds, options, maxRows, followsCalendar);
    } else {
        handle(table, table.time.elapsed, options, maxRows, followsCalendar);
    }
}

void findGapsAgain(Table& table) {
    const double step = usualStep(table.time);
    table.gaps =
        table.time.hasTimestamps() ? findGaps(table.time.nanoseconds, step) : findGaps(table.time.elapsed, step);
}

std::int64_t interpolate(std::span<double> values, std::int64_t longestFill) {
    std::int64_t filled = 0;
    std::size_t known = 0;
    for (std::size_t row = 1; row < values.size(); ++row) {
        if (std::isnan(values[row])) {
            continue;
        }
        const double rise = values[row] - values[known];
        if (const auto run = static_cast<std::int64_t>(row - known - 1); run <= longestFill && std::isfinite(rise)) {
            for (std::size_t i = known + 1; i < row; ++i) {
                values[i] = values[known] + rise * static_cast<double>(i - known) / static_cast<double>(row - known);
            }
            filled += run;
        }
        known = row;
    }
    return filled;
}

void fillMissingValues(Table& table, std::int64_t longestFill, std::vector<std::size_t> breaks) {
    breaks.push_back(static_cast<std::size_t>(table.rows));
    std::int64_t filled = 0;
    for (Column& column : table.columns) {
        std::size_t begin = 0;
        for (std::size_t i = 0; i < breaks.size() && !column.values.empty(); begin = breaks[i++] + 1) {
            filled += interpolate(std::span(column.values).subspan(begin, breaks[i] - begin), longestFill);
        }
    }
    if (filled > 0) {
        table.notices.emplace_back(fmt::format("Values filled in by linear interpolation: {}.", filled));
    }
}

} // namespace refrain
