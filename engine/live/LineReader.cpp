#include "engine/live/LineReader.h"

#include "engine/core/Errors.h"
#include "engine/io/ReadTable.h"
#include "engine/io/read/LongTable.h"
#include "engine/io/read/ReadText.h"
#include "engine/io/read/cells/Text.h"
#include "engine/io/read/detect/Detect.h"
#include "engine/io/read/parse/RowParser.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace refrain {
namespace {

/// Those by which the importer splits the opening lines, or else one that so far names a single series.
std::vector<std::size_t> idFieldsOf(std::string_view opening, const io::Layout& layout, ImportOptions options) {
    options.lenient = true;
    std::vector<std::vector<std::string>> series;
    try {
        series = importTable(DataSource::fromMemory(std::string(opening)), options).report.series;
    } catch (const InputError&) { // The lines that follow may yet be read.
        return {};
    }
    std::vector<std::size_t> fields;
    for (const std::string& condition : series.empty() ? std::vector<std::string>() : series.front()) {
        for (std::size_t field = 0; field < layout.fields.size(); ++field) {
            if (layout.fields[field].shown && condition.starts_with(io::fieldChoice(layout, field) + '=')) {
                fields.push_back(field);
            }
        }
    }
    const auto lone = std::ranges::find_if(
        layout.fields, [](const io::Field& field) { return field.shown && !field.varies && io::namesSeries(field); });
    if (fields.empty() && lone != layout.fields.end() && options.where.empty()) {
        fields.push_back(lone - layout.fields.begin());
    }
    return fields;
}

} // namespace

LineReader::LineReader(std::string_view opening, const ImportOptions& options, bool readsIds)
    : m_options(io::checkedOptions(options)) {
    const io::Sample sample = io::readSample(DataSource::fromMemory(std::string(opening)), m_options);
    m_layout = io::detect(sample, m_options).layout;
    io::requireNumbers(sample, m_layout);
    if (readsIds && !options.keepFileOrder) {
        m_layout.labelFields = idFieldsOf(opening, m_layout, options);
    }
    for (const std::size_t field : m_layout.labelFields) {
        m_layout.fields[field].role = ColumnRole::Text;
    }
    // A count that is whole so far may get decimals later.
    for (io::Field& field : m_layout.fields) {
        field.number.decimalMark = field.number.decimalMark == noMark ? '.' : field.number.decimalMark;
        if (field.shown) {
            m_rows.columns.push_back({field.name, field.role, {}, field.unit});
        }
    }
    m_rows.hasHeader = m_layout.hasHeader;
    m_rows.time.kind = m_layout.time.kind;
    m_line = m_layout.dataLine;
    opening.remove_prefix(opening.starts_with(io::byteOrderMark) ? io::byteOrderMark.size() : 0);
    io::RecordScanner scanner(opening, m_layout.separator);
    for (io::Record record; scanner.line() < m_line && scanner.next(record);) {
    }
    add(scanner.rest());
}

void LineReader::add(std::string_view lines) {
    using enum io::RowKind;
    io::RowParser parser(m_layout, m_options);
    const std::vector<std::size_t> columns = m_rows.numericColumns();
    io::Record record;
    // Line by line, so that a stray quote swallows nothing.
    for (; !lines.empty(); ++m_line) {
        const std::string_view line = lines.substr(0, std::min(lines.find('\n'), lines.size() - 1) + 1);
        lines.remove_prefix(line.size());
        for (io::RecordScanner scanner(line, m_layout.separator); scanner.next(record);) {
            const io::RowKind kind = parser.parse(record);
            // Ever fewer are told, so that a broken file does not flood the log.
            if ((kind == BadNumber || kind == BadRow || kind == Broken) &&
                std::has_single_bit(static_cast<std::uint64_t>(++m_badLines))) {
                m_rows.notices.emplace_back(fmt::format("Line {} cannot be read, and is {}: {}. Such lines so far: {}.",
                                                        m_line, kind == BadNumber ? "taken as missing" : "passed over",
                                                        io::excerpt(record.text), m_badLines));
            }
            if (kind != Data && kind != MissingRow && kind != BadNumber && kind != Marked) {
                m_skippedRows += kind == BadRow || kind == Unselected ? 1 : 0;
                continue;
            }
            while (m_skippedRows > 0 && std::ssize(m_rows.sourceRows) <= m_rows.rows) {
                const std::int64_t row = std::ssize(m_rows.sourceRows);
                m_rows.sourceRows.push_back(row < m_rows.rows ? row : row + m_skippedRows);
            }
            for (std::size_t at = 0; at < columns.size(); ++at) {
                m_rows.columns[columns[at]].values.push_back(parser.values()[at]);
            }
            if (!m_layout.labelFields.empty()) {
                std::string id;
                for (const std::size_t field : m_layout.labelFields) {
                    id += (field == m_layout.labelFields.front() ? "" : ", ") + io::fieldText(record.cell(field));
                }
                m_ids.add(id);
            }
            parser.time().appendTo(m_rows.time);
            ++m_rows.rows;
        }
    }
}

} // namespace refrain
