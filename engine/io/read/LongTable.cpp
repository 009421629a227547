#include "engine/io/read/LongTable.h"

#include "engine/io/read/cells/Text.h"
#include "engine/io/read/detect/Names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace refrain::io {
namespace {

using RowList = std::vector<std::size_t>;

constexpr std::size_t maxIdFields = 6;
constexpr std::size_t maxIdsListed = 1000;
constexpr std::size_t maxIdsNamed = 5;

/// Of the rows, those that may still share their time and id with another.
constexpr double maxRepeatedShare = 0.05;

/// The rows in time order; those of one time stay in file order.
RowList rowsByTime(const Table& table) {
    RowList rows(table.rows);
    std::iota(rows.begin(), rows.end(), 0);
    const auto sortBy = [&](const auto& times) {
        if (!std::ranges::is_sorted(times)) {
            std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return times[row]; });
        }
    };
    sortBy(table.time.nanoseconds);
    sortBy(table.time.elapsed);
    return rows;
}

bool shareTime(const TimeAxis& time, std::size_t a, std::size_t b) {
    return time.hasTimestamps() ? time.nanoseconds[a] == time.nanoseconds[b]
                                : time.kind == TimeKind::Elapsed && time.elapsed[a] == time.elapsed[b];
}

/// One reading of which rows belong together.
struct Grouping {
    std::vector<std::size_t> keys;  ///< Places among the label fields.
    std::vector<std::uint32_t> ids; ///< One a row, numbered in order of appearance.
    std::vector<std::size_t> firstRows;

    [[nodiscard]] Grouping with(std::size_t key, const Labels& labels) const {
        Grouping finer{keys, ids, {}};
        finer.keys.push_back(key);
        std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> known;
        for (std::size_t row = 0; row < ids.size(); ++row) {
            const auto [id, isNew] = known.try_emplace({ids[row], labels.codes[row]}, known.size());
            finer.ids[row] = id->second;
            if (isNew) {
                finer.firstRows.push_back(row);
            }
        }
        return finer;
    }

    /// A stray id with a row or two must not be the first.
    void leadWithASeries() {
        RowList counts(firstRows.size());
        for (const std::uint32_t id : ids) {
            ++counts[id];
        }
        const std::size_t enough = std::min<std::size_t>(std::ranges::max(counts) / 2, 5);
        const auto lead = static_cast<std::uint32_t>(
            std::ranges::find_if(counts, [&](std::size_t count) { return count >= enough; }) - counts.begin());
        std::swap(firstRows[0], firstRows[lead]);
        for (std::uint32_t& id : ids) {
            id = id == lead ? 0 : id == 0 ? lead : id;
        }
    }
};

class Splitter {
public:
    Splitter(Table& table, const Layout& layout, std::span<const Labels> labels)
        : m_table(table), m_layout(layout), m_labels(labels), m_order(rowsByTime(table)),
          m_rows(static_cast<double>(table.rows)) {}

    /// Adds the field that leaves the fewest repeated times, until nearly none are left.
    [[nodiscard]] std::optional<Grouping> findGrouping() const {
        const Grouping whole{{}, std::vector<std::uint32_t>(m_order.size()), {0}};
        Grouping best = whole;
        const double atFirst = repeatedShare(whole);
        double repeated = atFirst;
        for (bool helps = repeated > 0.2; helps;) {
            const Grouping before = best;
            const double enough = repeated - maxRepeatedShare;
            for (std::size_t key = 0; key < m_labels.size() && repeated > 0; ++key) {
                if (Grouping finer = before.with(key, m_labels[key]); recurs(finer, 3)) {
                    if (const double left = repeatedShare(finer); left < std::min(enough, repeated - 0.001)) {
                        repeated = left;
                        best = std::move(finer);
                    }
                }
            }
            // Any column of many values parts the rows of a coarse clock, but its "series" are at few of the times.
            const bool isDense = static_cast<double>(best.firstRows.size()) * (1 - atFirst) <= 2;
            if (repeated <= maxRepeatedShare && (isDense || namesSeries(fieldOf(best.keys.front())))) {
                return best;
            }
            helps = repeated > maxRepeatedShare && best.keys.size() > before.keys.size();
        }
        // Sensors that report in turn share no times, and a coarse clock repeats them within one series.
        const double least = m_table.time.kind == TimeKind::None ? 0.9 : 0.2;
        for (std::size_t key = 0; key < m_labels.size(); ++key) {
            if (namesSeries(fieldOf(key))) {
                if (Grouping named = whole.with(key, m_labels[key]); recurs(named, 5) && turnShare(named) >= least) {
                    return named;
                }
            }
        }
        return std::nullopt;
    }

    /// "id=pump_a", with one condition for each key.
    [[nodiscard]] std::vector<std::string> conditionsOf(const Grouping& grouping, std::size_t id) const {
        std::vector<std::string> conditions;
        conditions.reserve(grouping.keys.size());
        for (const std::size_t key : grouping.keys) {
            conditions.push_back(fieldChoice(m_layout, m_layout.labelFields[key]) + '=' + labelOf(grouping, key, id));
        }
        return conditions;
    }

    void split(const Grouping& grouping, const ImportLimits& limits) {
        for (const std::size_t key : grouping.keys) {
            Column& column = m_table.columns[m_layout.labelFields[key]];
            column = {column.name, ColumnRole::RowLabels, {}};
        }
        std::vector<RowList> members(grouping.firstRows.size());
        for (const std::size_t row : m_order) {
            members[grouping.ids[row]].push_back(row);
        }
        RowList kept = members.front();
        std::ranges::sort(kept);

        std::vector<Column> columns = columnsOf(grouping, 0, kept);
        std::vector<std::string> apart;
        for (std::size_t id = 1; id < members.size(); ++id) {
            const RowList rows = alignedRows(members.front(), members[id], kept);
            if (rows.empty() || columns.size() + m_table.columns.size() > limits.columns) {
                apart.push_back(excerpt(nameOf(grouping, id)));
                continue;
            }
            for (Column& column : columnsOf(grouping, id, rows)) {
                if (std::ranges::any_of(column.values, [](double value) { return !std::isnan(value); })) {
                    columns.push_back(std::move(column));
                }
            }
        }
        m_table.columns = std::move(columns);
        keepTimes(kept);
        report(grouping, apart);
    }

private:
    static constexpr std::size_t absentRow = std::numeric_limits<std::size_t>::max();

    [[nodiscard]] const Field& fieldOf(std::size_t key) const { return m_layout.fields[m_layout.labelFields[key]]; }

    [[nodiscard]] std::string labelOf(const Grouping& grouping, std::size_t key, std::size_t id) const {
        return fieldText(m_labels[key].names[m_labels[key].codes[grouping.firstRows[id]]]);
    }

    [[nodiscard]] std::string nameOf(const Grouping& grouping, std::size_t id) const {
        std::string name;
        for (const std::size_t key : grouping.keys) {
            name += (key == grouping.keys.front() ? "" : ", ") + labelOf(grouping, key, id);
        }
        return name;
    }

    [[nodiscard]] bool recurs(const Grouping& grouping, std::size_t times) const {
        const std::size_t ids = grouping.firstRows.size();
        return ids < Labels::most && ids * times <= m_order.size();
    }

    [[nodiscard]] double repeatedShare(const Grouping& grouping) const {
        RowList last(grouping.firstRows.size(), absentRow);
        double repeated = 0;
        for (const std::size_t row : m_order) {
            const std::size_t before = std::exchange(last[grouping.ids[row]], row);
            repeated += before != absentRow && shareTime(m_table.time, before, row) ? 1 : 0;
        }
        return repeated / m_rows;
    }

    /// Of the rows in time order, those whose id is not that of the row before.
    [[nodiscard]] double turnShare(const Grouping& grouping) const {
        double turns = 0;
        for (std::size_t at = 1; at < m_order.size(); ++at) {
            turns += grouping.ids[m_order[at]] != grouping.ids[m_order[at - 1]] ? 1 : 0;
        }
        return turns / m_rows;
    }

    /// For each of `kept`, the row of `other` at its time. Empty if that would lose a row, or leave most absent.
    [[nodiscard]] RowList alignedRows(const RowList& first, const RowList& other, const RowList& kept) const {
        if (other.size() > first.size() || 2 * other.size() < first.size()) {
            return {};
        }
        RowList rows(first.size(), absentRow);
        auto next = other.begin();
        for (const std::size_t row : first) {
            if (next != other.end() && (m_table.time.kind == TimeKind::None || shareTime(m_table.time, row, *next))) {
                rows[std::ranges::lower_bound(kept, row) - kept.begin()] = *next++;
            }
        }
        return next == other.end() ? rows : RowList();
    }

    [[nodiscard]] std::vector<Column> columnsOf(const Grouping& grouping, std::size_t id, const RowList& rows) const {
        std::vector<Column> columns;
        for (std::size_t at = 0; at < m_table.columns.size(); ++at) {
            const Column& whole = m_table.columns[at];
            Column& column = columns.emplace_back(Column{whole.name, whole.role, {}, whole.unit});
            if (whole.role == ColumnRole::Numeric) {
                column.values.reserve(rows.size());
                for (const std::size_t row : rows) {
                    column.values.push_back(row == absentRow ? missingValue : whole.values[row]);
                }
            }
            if (whole.role == ColumnRole::Numeric && m_layout.fields[at].shown) {
                column.id = nameOf(grouping, id);
                column.name = fmt::format("{} ({})", m_table.label(at), column.id);
            }
        }
        return columns;
    }

    void keepTimes(const RowList& kept) {
        const auto keep = [&]<typename Value>(std::vector<Value>& values) {
            std::vector<Value> left(values.empty() ? 0 : kept.size());
            for (std::size_t at = 0; at < left.size(); ++at) {
                left[at] = values[kept[at]];
            }
            values = std::move(left);
        };
        keep(m_table.time.nanoseconds);
        keep(m_table.time.elapsed);
        keep(m_table.sourceRows);
        if (m_table.sourceRows.empty()) {
            m_table.sourceRows.assign(kept.begin(), kept.end());
        }
        m_table.rows = std::ssize(kept);
    }

    void report(const Grouping& grouping, const std::vector<std::string>& apart) const {
        std::vector<std::string> example = conditionsOf(grouping, 1);
        std::ranges::transform(example, example.begin(), [](const std::string& each) { return excerpt(each); });
        std::vector<std::string> keys;
        keys.reserve(grouping.keys.size());
        for (const std::size_t key : grouping.keys) {
            keys.push_back(m_layout.label(m_layout.labelFields[key]));
        }
        const std::size_t count = grouping.firstRows.size();
        const std::size_t left = apart.size();
        const std::string others =
            left == 0 ? "Each other has columns of its own."
                      : fmt::format("{}Not read, since {} too few or other times: {}.",
                                    left + 1 < count ? "Those with the same times have columns of their own. " : "",
                                    left == 1 ? "it has" : "they have", someOf(apart, maxIdsNamed));
        m_table.notices.push_back(
            {fmt::format("The table holds {} series, told apart by {}. The rows are those of {}. {} To read one alone, "
                         "choose the rows where {}, for instance; to leave them as one, keep the file's order.",
                         count, fmt::join(keys, " and "), excerpt(nameOf(grouping, 0)), others,
                         fmt::join(example, " and ")),
             {"where", "keep-order"}});
    }

    Table& m_table;
    const Layout& m_layout;
    std::span<const Labels> m_labels;
    RowList m_order;
    double m_rows;
};

bool mayBeId(const Column& column, bool beforeTime, bool afterId) {
    if (column.role == ColumnRole::Time ||
        hasWord(column.name, " time date hour hr minute period interval day week month quarter year flag quality ")) {
        return false;
    }
    if (column.role != ColumnRole::Numeric) {
        return true;
    }
    const auto start = std::span(column.values).first(std::min<std::size_t>(column.values.size(), 1000));
    const bool isWhole = std::ranges::all_of(start, [](double value) { return value == std::trunc(value); });
    // Such as the number of the instrument at a site.
    const bool refinesId = afterId && std::ranges::all_of(start, [](double value) { return value >= 1 && value <= 9; });
    return hasWord(column.name, " depth height lat latitude lon longitude ") ||
           (isWhole && (beforeTime || refinesId || isIdentifierName(column.name) ||
                        hasWord(column.name, " store item unit code sensor channel node ")));
}

} // namespace

bool namesSeries(const Field& field) {
    const std::vector<std::string> words = wordsOf(field.name);
    const bool isKind =
        hasWord(field.name, " sensor device tag tagname station site meter entity topic variable parameter "
                            "symbol ticker series metric channel signal node host machine ");
    return !words.empty() &&
           (words.back() == "id" || (isKind && (isListed(words.back(), " name code no nr number ") ||
                                                (words.size() == 1 && field.role != ColumnRole::Numeric))));
}

std::vector<std::size_t> likelyIdFields(const Table& table, const Layout& layout) {
    std::vector<std::size_t> fields;
    for (std::size_t field = 0; field < layout.fields.size(); ++field) {
        const bool beforeTime = !layout.time.fields.empty() && field < layout.time.fields.front();
        if (layout.fields[field].shown &&
            mayBeId(table.columns[field], beforeTime, field > 0 && namesSeries(layout.fields[field - 1]))) {
            fields.push_back(field);
        }
    }
    // Some column must be left to hold the values.
    const auto isNumeric = [&](std::size_t field) { return layout.fields[field].role == ColumnRole::Numeric; };
    if (std::ranges::count_if(fields, isNumeric) == std::ssize(table.numericColumns())) {
        std::erase_if(fields, isNumeric);
    }
    const auto isNamed = [&](std::size_t field) { return namesSeries(layout.fields[field]); };
    std::ranges::stable_partition(fields, isNamed);
    fields.resize(std::min(fields.size(), maxIdFields));
    if (!fields.empty() && (!isNamed(fields.front()) || !layout.fields[fields.front()].varies)) {
        const RowList order = rowsByTime(table);
        std::size_t repeated = 0;
        for (std::size_t at = 1; at < order.size(); ++at) {
            repeated += shareTime(table.time, order[at - 1], order[at]) ? 1 : 0;
        }
        const auto isInOrder = [&](const auto&... direction) {
            return std::ranges::is_sorted(table.time.nanoseconds, direction...) &&
                   std::ranges::is_sorted(table.time.elapsed, direction...);
        };
        const bool namedAndStacked = isNamed(fields.front()) && !isInOrder() && !isInOrder(std::greater());
        if (5 * repeated <= order.size() && !namedAndStacked) {
            fields.clear();
        }
    }
    return fields;
}

void splitLongTable(ImportResult& result, const Layout& layout, std::span<const Labels> labels,
                    const ImportLimits& limits) {
    Splitter splitter(result.table, layout, labels);
    if (std::optional<Grouping> grouping = splitter.findGrouping()) {
        grouping->leadWithASeries();
        for (std::size_t id = 0; id < std::min(grouping->firstRows.size(), maxIdsListed); ++id) {
            result.report.series.push_back(splitter.conditionsOf(*grouping, id));
        }
        splitter.split(*grouping, limits);
    }
}

} // namespace refrain::io
