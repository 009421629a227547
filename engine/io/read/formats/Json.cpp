// JSON and JSON Lines. Lines and a long outermost list are streamed; any other document is held
// whole.
#include "engine/core/Errors.h"
#include "engine/io/read/bytes/ProducedStream.h"
#include "engine/io/read/bytes/TextStream.h"
#include "engine/io/read/cells/Numbers.h"
#include "engine/io/read/cells/Text.h"
#include "engine/io/read/formats/Containers.h"
#include "engine/io/read/formats/CsvLines.h"
#include "engine/io/read/formats/JsonLines.h"
#include "engine/io/read/formats/JsonRecords.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

namespace refrain::io {
namespace {

constexpr std::string_view jsonSpace = " \t\r\n";
constexpr std::size_t maxRecordsPreviewed = 5000;

/// Every name that some record has, in order of appearance.
class JsonColumns {
public:
    void learn(const JsonRecord& record, const ImportLimits& limits) {
        for (const auto& [name, text] : record) {
            if (m_places.try_emplace(name, m_names.size()).second) {
                m_names.push_back(name);
            }
        }
        if (m_names.size() > limits.columns) {
            throw InputError(fmt::format("The records have more than the limit of {} names. Save one record for each "
                                         "point in time.",
                                         limits.columns));
        }
    }

    void write(const JsonRecord& record, CsvLines& csv) const {
        std::vector<std::string_view> cells(m_names.size());
        for (const auto& [name, text] : record) {
            if (const auto place = m_places.find(name); place != m_places.end()) {
                cells[place->second] = text;
            }
        }
        for (const std::string_view cell : cells) {
            csv.text(cell);
        }
        csv.endRow(cells.size());
    }

    /// None for records that are lists, whose first may be a header.
    [[nodiscard]] std::vector<Column> named() const {
        std::vector<Column> columns;
        bool isByPosition = true;
        for (const std::string& name : m_names) {
            isByPosition = isByPosition && name == std::to_string(columns.size());
            columns.push_back({repairUtf8(name), ColumnRole::Text, {}});
        }
        return isByPosition ? std::vector<Column>() : columns;
    }

private:
    std::vector<std::string> m_names;
    std::unordered_map<std::string, std::size_t> m_places;
};

class JsonStream final : public ProducedStream {
public:
    JsonStream(const Content& content, const std::string& encoding, bool isList, JsonColumns columns)
        : m_values(content, encoding, isList), m_columns(std::move(columns)),
          m_keepsLineEnds(content.options.isTextList) {}

    [[nodiscard]] double fraction() const override { return m_values.fraction(); }

private:
    bool produce(std::string& piece) override {
        const std::optional<JsonValue> value = m_values.next();
        if (value) {
            m_record.clear();
            flatten(*value, "", m_record);
            CsvLines csv(piece, m_keepsLineEnds);
            m_columns.write(m_record, csv);
        }
        return value.has_value();
    }

    JsonValues m_values;
    JsonColumns m_columns;
    bool m_keepsLineEnds;
    JsonRecord m_record;
};

void translateDocument(Content& content, const JsonValue& document) {
    std::vector<JsonTable> tables = tablesIn(document);
    std::erase_if(tables, [](const JsonTable& table) {
        JsonRecord record;
        table.fill(0, record);
        table.fill(table.rows / 2, record);
        table.fill(table.rows - 1, record);
        return std::ranges::none_of(
            record, [](const auto& cell) { return cell.second.empty() || numberShape(cell.second).isNumber(); });
    });
    if (tables.empty()) {
        throw InputError("The JSON holds no list of records or numbers. Open a file with a table in it.");
    }
    if (content.options.isTextList) {
        const auto depthOf = [](const JsonTable& table) { // A list of bare numbers comes after any of records.
            JsonRecord record;
            table.fill(0, record);
            return std::pair(record.size() < 2, table.path.empty() ? -1 : std::ranges::count(table.path, '.'));
        };
        const auto outermost = depthOf(*std::ranges::min_element(tables, {}, depthOf));
        std::erase_if(tables, [&](const JsonTable& table) { return depthOf(table) > outermost; });
    }
    // Short lists beside the data are settings.
    std::ranges::stable_sort(tables, std::greater(), &JsonTable::rows);
    std::erase_if(tables, [&, most = tables.front().rows](const JsonTable& table) {
        return table.rows < std::min<std::size_t>(most, 20) && table.path != content.options.sheet;
    });
    std::vector<std::string> paths(tables.size());
    std::ranges::transform(tables, paths.begin(),
                           [](const JsonTable& each) { return each.path.empty() ? "." : repairUtf8(each.path); });
    const JsonTable& table = tables[content.chooseSheet("list", paths, 0)];

    JsonColumns columns;
    std::string text;
    CsvLines csv(text, content.options.isTextList);
    JsonRecord record;
    for (const bool learns : {true, false}) {
        for (std::size_t row = 0; row < table.rows; ++row) {
            record.clear();
            table.fill(row, record);
            learns ? columns.learn(record, content.options.limits) : columns.write(record, csv);
        }
    }
    content.translate(
        {[rows = DataSource::fromMemory(std::move(text))] { return openBytes(rows, {}); }, columns.named()});
}

/// A log may start "[2024-01-31 08:00]" or "[1.5],".
bool looksLikeJson(std::string_view start) {
    if (start.size() < 2 || (start[0] != '{' && start[0] != '[')) {
        return false;
    }
    const std::string_view rest = start.substr(std::min(start.find_first_not_of(jsonSpace, 1), start.size()));
    if (rest.starts_with('"') || start[0] == '{') {
        return rest.starts_with('"') || rest.starts_with('}');
    }
    const std::size_t end = rest.find(']');
    const bool isNumbers =
        rest.substr(0, end).find_first_not_of("0123456789.,eE+-nulNaIfity \t\r\n") == std::string::npos;
    const std::size_t after = end == std::string::npos ? end : rest.find_first_not_of(jsonSpace, end + 1);
    return rest.starts_with('{') || rest.starts_with('[') ||
           (isNumbers && (after == std::string::npos || (rest[after] == '[' && rest.find(',') < end)));
}

using LineVisitor = std::function<void(std::string_view line, const JsonRecord* record)>;

/// The record is null for a line that is not one value. Such lines are found by halving, since a parser costs much to
/// start.
void forEachJsonLine(std::span<const std::string_view> lines, const ImportOptions& options, const LineVisitor& visit) {
    std::vector<JsonValue> found;
    try {
        const Content content{DataSource::fromMemory(std::string(lines.front().begin(), lines.back().end())), options};
        JsonValues values(content, "utf-8", false);
        while (std::optional<JsonValue> value = values.next()) {
            found.push_back(std::move(*value));
        }
    } catch (const InputError&) {
        found.clear();
    }
    if (found.size() == lines.size()) {
        for (std::size_t at = 0; at < lines.size(); ++at) {
            JsonRecord record;
            flatten(found[at], "", record);
            visit(lines[at], found[at].kind == JsonValue::Kind::Plain ? nullptr : &record);
        }
    } else if (lines.size() == 1) {
        visit(lines.front(), nullptr);
    } else {
        forEachJsonLine(lines.first(lines.size() / 2), options, visit);
        forEachJsonLine(lines.subspan(lines.size() / 2), options, visit);
    }
}

void forEachJsonLine(std::string_view text, const ImportOptions& options, const LineVisitor& visit) {
    std::vector<std::string_view> lines;
    for (std::size_t begin = text.find_first_not_of(jsonSpace); begin < text.size();
         begin = text.find_first_not_of(jsonSpace, begin + lines.back().size())) {
        lines.push_back(text.substr(begin, text.find_first_of("\r\n", begin) - begin));
    }
    if (!lines.empty()) {
        forEachJsonLine(lines, options, visit);
    }
}

} // namespace

std::optional<JsonLines> jsonLinesOf(std::string_view opening, const ImportOptions& options) {
    opening.remove_prefix(opening.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    opening.remove_prefix(std::min(opening.find_first_not_of(jsonSpace), opening.size()));
    // The first line may be the end of a record.
    if (!looksLikeJson(opening) && !looksLikeJson(opening.substr(opening.find('\n') + 1, 4096))) {
        return std::nullopt;
    }
    JsonColumns columns;
    std::int64_t lead = 0; // Of the records over the other lines.
    forEachJsonLine(opening, options, [&](std::string_view /*line*/, const JsonRecord* record) {
        lead += record != nullptr ? 1 : -1;
        columns.learn(record != nullptr ? *record : JsonRecord(), options.limits);
    });
    if (lead <= 1) {
        throw InputError("JSON that is still being written must have one record on each line, as JSON Lines has.");
    }
    JsonLines json{{}, options, {}};
    json.options.separator = ',';
    json.options.decimalMark = options.decimalMark.value_or('.');
    if (const std::vector<Column> named = columns.named(); !named.empty()) {
        CsvLines csv(json.header);
        std::ranges::for_each(named, [&](const Column& column) { csv.text(column.name); });
        csv.endRow();
        json.options.header = true;
        json.options.skipRows = json.options.unitRows = 0;
    }
    json.translate = [columns, options](std::string_view lines) {
        std::string text;
        forEachJsonLine(lines, options, [&](std::string_view line, const JsonRecord* record) {
            CsvLines csv(text);
            if (record != nullptr) {
                columns.write(*record, csv);
            } else {
                csv.text(line);
                csv.endRow();
            }
        });
        return text;
    };
    return json;
}

bool openJson(Content& content) {
    const std::string encoding = encodingNameOf(content.source, content.options);
    std::string start;
    const bool isLong = openText(content.source, encoding, false, content.options.limits)->append(start, 4096);
    start.erase(0, start.find_first_not_of(jsonSpace));
    if (!looksLikeJson(start)) {
        return false;
    }
    if (std::string notice = encodingNotice(encoding, content.options); !notice.empty()) {
        content.notices.emplace_back(std::move(notice));
    }
    content.options.decimalMark = content.options.decimalMark.value_or('.');
    const std::string_view firstLine = trimmed(std::string_view(start).substr(0, start.find_first_of("\r\n")));
    const std::size_t secondLine = start.find_first_not_of(jsonSpace, firstLine.size());
    const bool isList =
        start[0] == '[' && !(firstLine.ends_with(']') && secondLine != std::string::npos && start[secondLine] == '[');

    JsonValues values(content, encoding, isList);
    JsonColumns columns;
    JsonRecord record;
    std::size_t count = 0;
    bool wrapsTables = false;
    for (std::optional<JsonValue> value; (!content.isPreview || count < maxRecordsPreviewed) && (value = values.next());
         ++count) {
        if (count == 0 && !isList && values.isAtEnd()) {
            translateDocument(content, *value);
            return true;
        }
        if (isList && isLong && count < 2 &&
            std::ranges::any_of(tablesIn(*value), [](const JsonTable& table) { return table.rows > 64; })) {
            wrapsTables = true;
            break;
        }
        record.clear();
        flatten(*value, "", record);
        columns.learn(record, content.options.limits);
    }
    if (wrapsTables) {
        translateDocument(content, JsonValues(content, encoding, false).next().value_or(JsonValue()));
        return true;
    }
    if (values.isCutShort() && count == 0) {
        throw InputError("The JSON is cut short. Check that the export or download finished.");
    }
    if (values.isCutShort()) {
        content.notices.emplace_back(
            fmt::format("The JSON is cut short after {}, which are read.", counted(count, "record")));
    }
    content.translate({[=, json = content] { return std::make_unique<JsonStream>(json, encoding, isList, columns); },
                       columns.named()});
    return true;
}

} // namespace refrain::io
