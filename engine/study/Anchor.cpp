#include "engine/study/Anchor.h"

#include <algorithm>
#include <cmath>

namespace refrain {
namespace {

constexpr std::int64_t openingValues = 16;

bool isSameValue(double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

/// As it was measured, which no preparation changes. Empty when the table no longer has the column.
std::span<const double> anchoredColumn(const Table& table, const Anchor& anchor) {
    for (const Table* holder : {&table.measured(), &table}) {
        if (const std::optional<std::size_t> column = holder->numericColumnLabelled(anchor.column)) {
            return holder->columns[*column].values;
        }
    }
    return {};
}

/// Absent unless the opening occurs exactly once.
std::optional<std::int64_t> onlyOccurrence(std::span<const double> values, std::span<const double> opening) {
    const auto first = std::ranges::search(values, opening, isSameValue);
    if (first.empty() ||
        !std::ranges::search(std::span(first.begin() + 1, values.end()), opening, isSameValue).empty()) {
        return std::nullopt;
    }
    return first.begin() - values.begin();
}

template <typename Time>
std::optional<RowRange> rowsBetween(const std::vector<Time>& times, const std::vector<Time>& ends) {
    const RowRange rows{std::ranges::lower_bound(times, ends.front()) - times.begin(),
                        std::ranges::upper_bound(times, ends.back()) - times.begin()};
    if (!rows.empty()) {
        return rows;
    }
    // After resampling, a short stretch may fall between two rows.
    const bool isWithin = rows.begin > 0 && rows.begin < std::ssize(times);
    return isWithin ? std::optional(RowRange{rows.begin - 1, rows.begin}) : std::nullopt;
}

} // namespace

Anchor anchorAt(const Table& table, std::size_t column, RowRange rows) {
    Anchor anchor{rows, table.sourceRow(rows.begin), table.sourceRow(rows.end - 1), {}, table.label(column)};
    anchor.ends.kind = table.time.kind;
    if (table.time.hasTimestamps()) {
        anchor.ends.nanoseconds = {table.time.nanoseconds[rows.begin], table.time.nanoseconds[rows.end - 1]};
    } else if (table.time.kind == TimeKind::Elapsed) {
        anchor.ends.elapsed = {table.time.elapsed[rows.begin], table.time.elapsed[rows.end - 1]};
    }
    // A column that a formula made may go again.
    anchor.column = table.label(column < table.measured().columns.size() ? column : table.measured().findColumn());
    const auto first = anchoredColumn(table, anchor).begin() + rows.begin;
    anchor.opening.assign(first, first + std::min(openingValues, table.rows - rows.begin));
    return anchor;
}

std::optional<RowRange> AnchorFinder::find(const Anchor& anchor) {
    const std::optional<RowRange> asBefore = from(anchor.rows.begin, anchor.rows.size());
    if (anchor.opening.empty()) {
        return asBefore;
    }
    const std::span<const double> values = anchoredColumn(m_table, anchor);
    const auto opensAlike = [&](const std::optional<RowRange>& rows) {
        if (!rows || values.empty()) {
            return false;
        }
        const std::span<const double> rest = values.subspan(rows->begin);
        const auto [inRest, inOpening] = std::ranges::mismatch(rest, anchor.opening, isSameValue);
        return inRest == rest.end() || inOpening == anchor.opening.end();
    };
    const auto hasSameTimes = [&](RowRange rows) {
        return m_table.time.text(rows.begin) == anchor.ends.text(0) &&
               m_table.time.text(rows.end - 1) == anchor.ends.text(1);
    };
    // First, because repeated times would widen the stretch.
    if (opensAlike(asBefore) && (!sharesClock(anchor) || hasSameTimes(*asBefore))) {
        return asBefore;
    }
    const bool isTimed = sharesClock(anchor) && isInTimeOrder();
    const std::optional<RowRange> timed = isTimed ? byTime(anchor) : std::nullopt;
    if (opensAlike(timed)) {
        return timed;
    }
    // The times may be read differently now, as with another day order. A flat opening would match anywhere.
    const std::optional<RowRange> numbered = bySourceRow(anchor);
    const bool isTelling =
        !std::ranges::all_of(anchor.opening, [&](double v) { return isSameValue(v, anchor.opening[0]); });
    if (isTelling && opensAlike(numbered)) {
        return numbered;
    }
    if (isTimed) {
        return timed;
    }
    const bool isResampled = m_table.unprepared && m_table.unprepared->rows != m_table.rows;
    const std::optional<std::int64_t> moved =
        isTelling && !isResampled ? onlyOccurrence(values, anchor.opening) : std::nullopt;
    return moved ? from(*moved, anchor.rows.size()) : numbered;
}

bool AnchorFinder::sharesClock(const Anchor& anchor) const {
    if (anchor.ends.hasTimestamps()) {
        return m_table.time.hasTimestamps() && anchor.ends.nanoseconds.size() == 2;
    }
    return anchor.ends.kind == TimeKind::Elapsed && m_table.time.kind == TimeKind::Elapsed &&
           anchor.ends.elapsed.size() == 2;
}

bool AnchorFinder::isInTimeOrder() {
    if (!m_inTimeOrder) {
        m_inTimeOrder =
            std::ranges::is_sorted(m_table.time.nanoseconds) && std::ranges::is_sorted(m_table.time.elapsed);
    }
    return *m_inTimeOrder;
}

std::optional<RowRange> AnchorFinder::from(std::int64_t begin, std::int64_t length) const {
    if (begin < 0 || begin >= m_table.rows || length <= 0) {
        return std::nullopt;
    }
    return RowRange{begin, begin + std::min(length, m_table.rows - begin)};
}

std::optional<RowRange> AnchorFinder::byTime(const Anchor& anchor) const {
    return m_table.time.hasTimestamps() ? rowsBetween(m_table.time.nanoseconds, anchor.ends.nanoseconds)
                                        : rowsBetween(m_table.time.elapsed, anchor.ends.elapsed);
}

std::optional<RowRange> AnchorFinder::bySourceRow(const Anchor& anchor) const {
    const auto rowOf = [&](std::int64_t sourceRow) -> std::int64_t {
        if (m_table.sourceRows.empty() || sourceRow < 0) {
            return sourceRow < m_table.rows ? sourceRow : -1;
        }
        if (m_table.unprepared && m_table.time.kind == TimeKind::None) { // Each row stands for several, in order.
            return std::ranges::upper_bound(m_table.sourceRows, sourceRow) - m_table.sourceRows.begin() - 1;
        }
        const auto found = std::ranges::find(m_table.sourceRows, sourceRow);
        return found != m_table.sourceRows.end() ? found - m_table.sourceRows.begin() : -1;
    };
    const std::int64_t first = rowOf(anchor.firstSourceRow);
    const std::int64_t last = rowOf(anchor.lastSourceRow);
    return first >= 0 && last >= 0 ? from(std::min(first, last), std::abs(last - first) + 1)
                                   : from(first, anchor.rows.size());
}

} // namespace refrain
