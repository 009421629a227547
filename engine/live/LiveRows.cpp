#include "engine/live/LiveRows.h"

#include "engine/core/Errors.h"
#include "engine/core/Words.h"
#include "engine/io/read/Clock.h"
#include "engine/io/read/DefaultColumn.h"
#include "engine/io/read/detect/Detect.h"
#include "engine/series/prepare/Preparation.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace refrain {
namespace {

constexpr std::int64_t linesToGuessFrom = 500;
/// A long table of many series shows what it is only after some rounds of them.
constexpr std::int64_t timesToGuessFrom = 8;
constexpr std::int64_t maxLinesToGuessFrom = 16'000;
constexpr std::size_t maxLiveSeries = 1000;
constexpr std::int64_t rowsToStartWith = 16; ///< They tell a series' step in time.

std::int64_t distinctTimesOf(const TimeAxis& time) {
    return std::ssize(std::set(time.nanoseconds.begin(), time.nanoseconds.end())) +
           std::ssize(std::set(time.elapsed.begin(), time.elapsed.end()));
}

void keepRows(Table& table, std::int64_t begin, std::int64_t end) {
    const auto cut = [&](auto& values) {
        if (!values.empty()) {
            values.erase(values.begin() + end, values.end());
            values.erase(values.begin(), values.begin() + begin);
        }
    };
    for (Column& column : table.columns) {
        cut(column.values);
    }
    cut(table.time.nanoseconds);
    cut(table.time.elapsed);
    cut(table.sourceRows);
    table.rows = end - begin;
}

} // namespace

LiveRows::LiveRows(const ImportOptions& options, LiveColumns columns, std::vector<std::string> steps)
    : m_options(io::checkedOptions(options)), m_columns(std::move(columns)), m_steps(std::move(steps)),
      m_linesWanted(linesToGuessFrom) {
    if (options.gaps.handling != GapHandling::Keep) {
        throw InputError("Rows that are still arriving are taken as they come, so gaps cannot be broken or filled.",
                         {"gaps"});
    }
    if (options.sampleRate) {
        m_options.timeColumns.emplace();
    } else if (!options.startTime.empty()) {
        throw InputError("For rows that are still arriving, a start time is not enough. Also set the sample rate.",
                         {"sample-rate"});
    }
}

void LiveRows::open(bool isLast) {
    const std::int64_t lines = std::max(std::ranges::count(m_opening, '\n'), std::ranges::count(m_opening, '\r'));
    if (!isLast && lines < m_linesWanted) {
        return;
    }
    m_json = io::jsonLinesOf(m_opening, m_options);
    m_reader.emplace(m_json ? m_json->header + m_json->translate(m_opening) : m_opening,
                     m_json ? m_json->options : m_options, true);
    Table& read = m_reader->rows();
    if (!isLast && lines < maxLinesToGuessFrom && read.time.kind != TimeKind::None &&
        distinctTimesOf(read.time) < timesToGuessFrom) {
        m_linesWanted = 2 * lines;
        m_reader.reset();
        return;
    }
    m_opening = std::string();
    if (const std::vector<std::string>& ids = m_reader->ids().names; ids.size() > 1) {
        read.notices.push_back({fmt::format("The table holds several series, and each is watched on its own: {}. To "
                                            "watch one alone, choose its rows; to leave them as one, keep the file's "
                                            "order.",
                                            someOf(ids, 5)),
                                {"where", "keep-order"}});
    }
}

void LiveRows::shareOutRows() {
    Table& read = m_reader->rows();
    if (m_rowsRead == 0 && read.rows > 0 && m_columns.names.empty() && !m_columns.all) {
        io::chooseDefaultColumn(read);
    }
    const std::vector<std::uint32_t> ids = std::exchange(m_reader->ids().codes, {});
    const Table fresh = read;
    read.sourceRows.clear();
    keepRows(read, 0, 0);
    const std::vector<std::size_t> columns = read.numericColumns();
    for (std::int64_t row = 0; row < fresh.rows; ++row, ++m_rowsRead) {
        const std::size_t series = ids.empty() ? 0 : ids[row];
        if (series == m_series.size() && series <= maxLiveSeries) {
            m_series.push_back({read});
            m_series.back().rows.notices.clear();
            if (series == maxLiveSeries) {
                read.notices.emplace_back(fmt::format("Only the first {} series are watched.", maxLiveSeries));
            }
        }
        if (series >= maxLiveSeries) {
            continue;
        }
        Table& held = m_series[series].rows;
        for (const std::size_t column : columns) {
            held.columns[column].values.push_back(fresh.columns[column].values[row]);
        }
        if (fresh.time.hasTimestamps()) {
            held.time.nanoseconds.push_back(fresh.time.nanoseconds[row]);
        } else if (fresh.time.kind == TimeKind::Elapsed) {
            held.time.elapsed.push_back(fresh.time.elapsed[row]);
        }
        held.sourceRows.push_back(m_rowsRead);
        ++held.rows;
    }
}

/// In a long table "flow" is that of every series, and "flow (pump 2)" that of one, as when the file is opened.
std::vector<Column> LiveRows::chosenColumns(const Table& table, const std::string& id) const {
    std::vector<std::size_t> places = m_columns.all ? table.numericColumns() : std::vector<std::size_t>();
    const std::string ending = id.empty() ? "" : " (" + id + ')';
    for (const std::string& name :
         m_columns.names.empty() && !m_columns.all ? std::vector{std::string()} : m_columns.names) {
        const std::vector<std::size_t> numeric = table.numericColumns();
        const auto ofOne = std::ranges::find_if(
            numeric, [&](std::size_t place) { return !id.empty() && name.starts_with(table.label(place) + " ("); });
        if (ofOne == numeric.end() || table.numericColumnLabelled(name)) {
            places.push_back(table.findColumn(name));
        } else if (name == table.label(*ofOne) + ending) {
            places.push_back(*ofOne);
        }
    }
    std::vector<Column> columns;
    for (const std::size_t place : std::set(places.begin(), places.end())) {
        columns.push_back(table.columns[place]);
        columns.back().name = table.label(place) + ending;
    }
    return columns;
}

Table LiveRows::preparedRows(std::size_t series, bool isLast) {
    Held& held = m_series[series];
    const auto timed = std::make_shared<Table>(held.rows);
    io::setClock(*timed, m_options, held.first);
    m_reach = m_reach ? *m_reach : reachOfSteps(timed, m_steps);
    const std::int64_t begin = held.given - held.first;
    const std::int64_t end = held.rows.rows - (isLast ? 0 : *m_reach);
    if (end - begin < (held.given == 0 && !isLast ? rowsToStartWith : 1)) {
        return {};
    }
    const std::shared_ptr<const Table> prepared = prepareTable(timed, m_steps);
    const std::vector<std::string>& ids = m_reader->ids().names;
    Table rows;
    rows.columns = chosenColumns(*prepared, ids.empty() ? "" : ids[series]);
    rows.time = prepared->time;
    rows.sourceRows = held.rows.sourceRows;
    keepRows(rows, begin, end);
    held.given += rows.rows;
    const std::int64_t spent = std::max<std::int64_t>(end - *m_reach, 0);
    keepRows(held.rows, spent, held.rows.rows);
    held.first += spent;
    return rows;
}

std::vector<LiveRows::Part> LiveRows::add(std::string_view lines, bool isLast) {
    if (m_reader) {
        m_reader->add(m_json ? std::string_view(m_json->translate(lines)) : lines);
    } else {
        m_opening += lines;
        open(isLast);
    }
    std::vector<Part> parts;
    if (m_reader) {
        shareOutRows();
    }
    for (std::size_t series = 0; series < m_series.size(); ++series) {
        if (Table rows = m_series[series].rows.rows > 0 ? preparedRows(series, isLast) : Table();
            !rows.columns.empty()) {
            parts.push_back({series, std::move(rows)});
        }
    }
    return parts;
}

std::vector<Message> LiveRows::takeNotices() {
    return m_reader ? std::exchange(m_reader->rows().notices, {}) : std::vector<Message>();
}

} // namespace refrain
