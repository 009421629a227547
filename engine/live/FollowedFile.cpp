#include "engine/live/FollowedFile.h"

#include "engine/core/Errors.h"
#include "engine/core/Paths.h"
#include "engine/io/ReadTable.h"
#include "engine/io/read/FinishTable.h"
#include "engine/live/ExtendProfile.h"
#include "engine/series/CalendarStep.h"
#include "engine/series/prepare/Preparation.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

namespace refrain {
namespace {

const std::filesystem::path& pathToFollow(const Source& source) {
    if (source.path.empty() || !source.joined.empty() || !source.table) {
        throw InputError("Only a single file can be followed.");
    }
    std::string start(512, '\0');
    start.resize(std::ifstream(source.path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    if (start.find('\0') != std::string::npos || start.starts_with('[') || start.starts_with('{')) {
        throw InputError(
            "Only plain text with a row on each line, such as CSV, can be followed. Reload this file instead.");
    }
    return source.path;
}

/// The window is the study's only where the watcher has room for it.
WatchOptions watchOptionsFor(std::int64_t window, const TimeAxis& time) {
    WatchOptions options{.clock = clockOf(time)};
    options.window = window >= shortestWindow && window <= options.history / 4 ? std::optional(window) : std::nullopt;
    return options;
}

bool beginsWith(std::span<const double> values, std::span<const double> start) {
    return values.size() >= start.size() &&
           std::ranges::equal(values.first(start.size()), start,
                              [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

bool haveSameRows(const Table& a, const Table& b) {
    const auto heading = [](const Column& column) {
        return std::tie(column.name, column.role, column.unit, column.id);
    };
    return std::ranges::equal(a.columns, b.columns, {}, heading, heading) && a.sourceRows == b.sourceRows &&
           a.defaultColumn == b.defaultColumn && a.time.kind == b.time.kind && checksumOf(a) == checksumOf(b);
}

/// A date such as 01/01 raises no question, and yet leaves open how the next day's is to be read.
bool mayBeReadOtherwise(const ImportResult& imported) {
    const std::vector<std::int64_t>& times = imported.table.time.nanoseconds;
    const std::chrono::year_month_day date = dateAt(times.empty() ? 0 : times.back());
    return !imported.report.questions.empty() ||
           (imported.report.detected.dayOrder &&
            static_cast<unsigned>(date.day()) == static_cast<unsigned>(date.month()));
}

} // namespace

FollowedFile::FollowedFile(const Source& source, SeriesDef series, std::int64_t window)
    : m_source(source), m_series(std::move(series)), m_tail(pathToFollow(source)),
      m_watcher(watchOptionsFor(window, source.table->time)), m_knownAtStart(source.table->rows),
      m_unchangedFrom(source.table->rows) {
    if (source.pasted) { // It was followed across a rotation before, and may hold the start of the file as it is now.
        readOn();
        const std::string now = std::exchange(m_text, *source.pasted);
        const std::size_t lastLine = m_text.find_last_of('\n', m_text.size() - 2) + 1;
        const std::size_t seen = now.rfind(m_text.substr(lastLine));
        const bool overlaps =
            seen != std::string::npos && m_text.ends_with(now.substr(0, seen + m_text.size() - lastLine));
        m_text += overlaps ? now.substr(seen + m_text.size() - lastLine) : now;
        m_hasRestarted = true;
    }
}

bool FollowedFile::readOn() {
    const std::size_t before = m_text.size();
    for (FileTail::Lines lines = m_tail.take(); !lines.text.empty() || lines.restarted; lines = m_tail.take()) {
        m_text += lines.text; // The reader passes over a header that comes again.
        m_hasRestarted = m_hasRestarted || lines.restarted;
    }
    return m_text.size() > before;
}

Table FollowedFile::finishedRows(const std::stop_token& stop) {
    ImportResult result{m_reader->rows(), {m_detected, {}, {}}};
    result.table.sourceName = utf8Of(m_source.path.filename());
    result.table.notices = m_importNotices;
    result.table.fileEnds = {result.table.sourceRows.empty() ? result.table.rows : result.table.sourceRows.back() + 1};
    io::finishTable(result, io::MemoryBudget(m_detected.limits), stop);
    return std::move(result.table);
}

// The table must be the one that opening the file gives. So the importer has the last word: at the start, when a line
// does not fit the guesses, and whenever the text has doubled, which costs two readings in all.
Table FollowedFile::tableSoFar(const std::stop_token& stop) {
    if (m_reader) {
        const std::int64_t badLines = m_reader->badLines();
        m_reader->add(std::string_view(m_text).substr(std::exchange(m_parsedBytes, m_text.size())));
        if (m_reader->badLines() == badLines && m_text.size() < m_nextCheck) {
            return finishedRows(stop);
        }
    }
    return importWhole(stop);
}

Table FollowedFile::importWhole(const std::stop_token& stop) {
    const DataSource text = DataSource::fromMemory(m_text, utf8Of(m_source.path.filename()));
    ImportOptions options = m_source.options;
    options.analysedColumn.reset();
    ImportResult imported;
    try {
        imported = importTable(text, options, {}, stop);
    } catch (const InputError&) { // One bad line must not end the following.
        m_source.options.lenient = options.lenient = true;
        imported = importTable(text, options, {}, stop);
    }
    if (mayBeReadOtherwise(imported) || (!m_reader && m_text.size() < m_nextCheck)) {
        m_reader.reset();
        return std::move(imported.table);
    }
    m_detected = imported.report.detected;
    m_importNotices.clear();
    m_parsedBytes = m_text.size();
    m_nextCheck = 2 * m_text.size();
    try {
        if (!m_reader) {
            m_reader.emplace(m_text, m_detected);
        }
        if (const Table own = finishedRows(stop); haveSameRows(own, imported.table)) {
            std::ranges::copy_if(imported.table.notices, std::back_inserter(m_importNotices),
                                 [&](const Message& notice) { return std::ranges::count(own.notices, notice) == 0; });
        } else {
            m_reader.reset();
        }
    } catch (const InputError&) { // It is a layout that only the importer knows.
        m_reader.reset();
    }
    return std::move(imported.table);
}

std::vector<Novelty> FollowedFile::watch(std::span<const double> values, const TimeAxis& time, const Task& task) {
    constexpr std::int64_t rowsAtATime = 4096;
    std::vector<Novelty> news;
    while (m_watched < std::ssize(values)) {
        task.advance(0);
        const std::int64_t count = std::min(rowsAtATime, std::ssize(values) - m_watched);
        std::ranges::move(m_watcher.add(values.subspan(m_watched, count), time), std::back_inserter(news));
        m_watched += count;
    }
    std::ranges::move(m_watcher.flush(), std::back_inserter(news));
    std::erase_if(news, [&](const Novelty& each) {
        return each.position + each.length <= m_knownAtStart || each.position + each.length > std::ssize(values);
    });
    return news;
}

std::optional<Growth> FollowedFile::look(const KeptProfile* known, const Task& task) {
    if (!readOn() && m_watched > 0) {
        return std::nullopt;
    }
    const auto read = std::make_shared<const Table>(tableSoFar(task.stop));
    Growth growth{m_source, std::nullopt, {}};
    Source& source = growth.source;
    source.table = prepareTable(read, source.steps, task.stop);
    source.pasted = m_hasRestarted ? std::make_shared<const std::string>(m_text) : nullptr;
    source.checksum.reset();

    const std::string column = m_source.table->label(m_series.column);
    const std::size_t place = source.table->numericColumnLabelled(column).value_or(source.table->findColumn());
    const std::span<const double> values = source.table->columns[place].values;
    const std::span<const double> before = m_source.table->columns[m_series.column].values;
    growth.news = watch(values, source.table->time, task);
    const bool hasOnlyGrown = place == m_series.column && beginsWith(values, before);
    if (hasOnlyGrown && values.size() == before.size()) {
        return std::nullopt;
    }
    m_unchangedFrom = hasOnlyGrown ? m_unchangedFrom : std::ssize(values);
    if (known != nullptr && hasOnlyGrown && !known->series.rows && canExtend(*known->result) &&
        std::ssize(known->result->profile.distance) + known->result->window - 1 >= m_unchangedFrom) {
        growth.profile = *known;
        growth.profile->result = std::make_shared<const ProfileResult>(extendProfile(*known->result, values, task));
    }
    m_source = source;
    m_series.column = place;
    return growth;
}

} // namespace refrain
