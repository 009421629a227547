#include "engine/analyses/anomalies/SearchInput.h"

#include "engine/analyses/Parts.h"
#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Ranges.h"
#include "engine/core/Errors.h"
#include "engine/series/TimeOrder.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace refrain::anomalies {
namespace {

std::int64_t insertedInto(const Gap& gap) {
    return gap.rowAfter - gap.rowBefore - 1;
}

/// The gaps that the table has too few rows for, by the rows of the series. A late sample is no gap.
std::vector<Gap> openGaps(const Series& series) {
    const Table& table = series.table();
    const RowRange own{series.firstRow(), series.firstRow() + series.size()};
    std::vector<Gap> gaps;
    for (const Gap& gap : table.gaps) {
        if (insertedInto(gap) < gap.absentRows && gap.rowBefore >= own.begin && gap.rowAfter < own.end) {
            gaps.push_back({gap.rowBefore - own.begin, gap.rowAfter - own.begin, gap.absentRows});
        }
    }
    if (gaps.empty() || table.time.kind == TimeKind::None) {
        return gaps;
    }
    std::vector<double> steps;
    for (std::int64_t row = own.begin; row + 4 < own.end; row += own.size() / 1000 + 1) {
        steps.push_back(timeBetween(table.time, row, row + 4) / 4);
    }
    const double step = medianOf(std::move(steps));
    std::erase_if(gaps, [&](const Gap& gap) {
        const RowRange near =
            widened({gap.rowBefore + own.begin, gap.rowAfter + own.begin}, 1).within({own.begin, own.end - 1});
        return timeBetween(table.time, near.begin, near.end) < (static_cast<double>(near.size()) + 0.6) * step &&
               gap.absentRows == 1;
    });
    return gaps;
}

} // namespace

SearchInput::SearchInput(const Series& series, const AnomalyOptions& options)
    : rows{.mask = options.mask, .includeConstant = options.includeConstantWindows} {
    m_places = append(series);
    rows.judged = rows.count;
    for (const RowRange range : options.normal) {
        if (range.empty() || range.begin < 0 || range.end > series.size()) {
            throw InputError(fmt::format("The normal rows {}:{} are not within the {} rows of the series.", range.begin,
                                         range.end, series.size()));
        }
        rows.normal.push_back(placesOf(range, series.size()));
    }
    for (RowRange& range : rows.mask.ranges) {
        range = placesOf(range, series.size());
    }
    std::vector<std::int64_t> normalPlaces;
    if (options.normalSeries) {
        rows.breaks.push_back(rows.count);
        normalPlaces = append(*options.normalSeries);
        rows.normal.push_back({rows.judged, rows.count});
    }
    rows.normal = mergedRanges(std::move(rows.normal));

    for (const std::size_t column : options.columns.empty() ? std::vector{series.column()} : options.columns) {
        if (std::ranges::count(columns, column) > 0) {
            continue;
        }
        columns.push_back(column);
        values.push_back(series.withColumn(column).values());
        if (rows.count == series.size()) {
            continue;
        }
        std::vector<double>& copy = m_copies.emplace_back(rows.count, absent);
        for (std::int64_t row = 0; row < series.size(); ++row) {
            copy[placeOf(row)] = values.back()[row];
        }
        if (const std::optional<Series>& normal = options.normalSeries) {
            const std::size_t same = options.columns.empty()
                                         ? normal->column()
                                         : analyses::sameColumnsIn(*normal, series, {&column, 1}).front();
            const std::span<const double> more = normal->withColumn(same).values();
            for (std::int64_t row = 0; row < normal->size(); ++row) {
                copy[normalPlaces.empty() ? rows.judged + row : normalPlaces[row]] = more[row];
            }
        }
        values.back() = copy;
    }
}

std::vector<std::int64_t> SearchInput::append(const Series& series) {
    const std::vector<Gap> gaps = openGaps(series);
    std::int64_t dropped = 0;
    for (const Gap& gap : gaps) {
        dropped += gap.absentRows <= longestDropout ? gap.absentRows : 0;
    }
    // Where the short gaps outweigh the rows, the rows have no even step to restore.
    const bool isEven = dropped <= series.size();
    const std::int64_t first = rows.count;
    std::vector<std::int64_t> places(dropped > 0 && isEven ? series.size() : 0);
    std::int64_t row = 0;
    const auto placeUpTo = [&](std::int64_t end) {
        if (!places.empty()) {
            std::iota(places.begin() + row, places.begin() + end, rows.count);
        }
        rows.count += end - row;
        row = end;
    };
    for (const Gap& gap : gaps) {
        placeUpTo(gap.rowAfter);
        if (gap.absentRows > longestDropout) {
            const std::int64_t begin = rows.count - insertedInto(gap);
            rows.breaks.insert(rows.breaks.end(), begin < rows.count ? 1 : 0, begin);
            rows.breaks.push_back(rows.count);
            rows.holes.push_back({{begin - 1, rows.count + 1}, gap.absentRows});
        } else if (isEven) {
            rows.count += gap.absentRows - insertedInto(gap);
        }
    }
    placeUpTo(series.size());

    const TimeAxis& time = series.table().time;
    if (time.hasTimestamps() && std::ssize(rows.seconds) == first) {
        for (std::int64_t at = 0; at < series.size(); ++at) {
            rows.seconds.resize((places.empty() ? first + at : places[at]) + 1,
                                time.nanoseconds[series.firstRow() + at] / 1'000'000'000);
        }
    }
    return places;
}

RowRange SearchInput::placesOf(RowRange range, std::int64_t count) const {
    range = range.within({0, count});
    return range.empty() ? RowRange() : RowRange{placeOf(range.begin), placeOf(range.end - 1) + 1};
}

std::vector<double> SearchInput::forSeries(std::vector<double> each) const {
    std::ranges::transform(m_places, each.begin(), [&](std::int64_t place) { return each[place]; });
    each.resize(m_places.empty() ? each.size() : m_places.size());
    return each;
}

RowRange SearchInput::inSeries(RowRange places) const {
    const auto rowFrom = [this](std::int64_t place) {
        return std::ranges::lower_bound(m_places, place) - m_places.begin();
    };
    return m_places.empty() ? places : RowRange{rowFrom(places.begin), rowFrom(places.end)};
}

} // namespace refrain::anomalies
