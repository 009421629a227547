#include "engine/io/ReadTable.h"

#include "engine/core/Errors.h"

#include <fmt/core.h>

#include <charconv>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <limits>
#include <optional>

namespace refrain {
namespace {

std::vector<std::string> split(const std::string& line, char separator) {
    std::vector<std::string> fields(1);
    for (const char c : line) {
        if (c == separator) {
            fields.emplace_back();
        } else if (c != '\r' && c != '"' && (c != ' ' || !fields.back().empty())) {
            fields.back() += c;
        }
    }
    return fields;
}

std::optional<double> number(const std::string& text) {
    double value = std::numeric_limits<double>::quiet_NaN();
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return text.empty() || (error == std::errc() && end == text.data() + text.size()) ? std::optional(value)
                                                                                      : std::nullopt;
}

std::optional<std::int64_t> timestamp(const std::string& text) {
    using namespace std::chrono;
    int y = 0, mo = 0, d = 0, h = 0, mi = 0, s = 0;
    if (std::sscanf(text.c_str(), "%4d-%2d-%2d%*c%2d:%2d:%2d", &y, &mo, &d, &h, &mi, &s) < 3) {
        return std::nullopt;
    }
    return nanoseconds(sys_days(year(y) / mo / d).time_since_epoch() + hours(h) + minutes(mi) + seconds(s)).count();
}

} // namespace

Table readTable(const std::filesystem::path& path, const ImportOptions&, const ProgressCallback&,
                const std::stop_token& stop) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw InputError(fmt::format("Cannot open {}. Check the path and its permissions.", path.string()));
    }
    Table table;
    table.sourceName = path.filename().string();
    char separator = ',';
    std::string line;
    for (std::int64_t lineNumber = 1; std::getline(file, line); ++lineNumber) {
        if (stop.stop_requested()) {
            throw Stopped();
        }
        if (lineNumber == 1 && line.find(';') != std::string::npos) {
            separator = ';';
        }
        const auto fields = split(line, separator);
        if (lineNumber == 1) {
            table.columns.resize(fields.size());
            table.hasHeader = !number(fields[0]) && !timestamp(fields[0]);
        }
        if (fields.size() != table.columns.size()) {
            throw InputError(fmt::format("Line {} has the wrong number of fields. Correct it.", lineNumber));
        }
        for (std::size_t i = 0; i < fields.size(); ++i) {
            Column& column = table.columns[i];
            if (lineNumber == 1 && table.hasHeader) {
                column.name = fields[i];
                continue;
            }
            const auto value = number(fields[i]);
            const auto stamp = i == 0 && !value ? timestamp(fields[i]) : std::nullopt;
            if (table.rows == 0) {
                column.role = value ? ColumnRole::Numeric : stamp ? ColumnRole::Time : ColumnRole::Text;
            }
            if (column.role == ColumnRole::Numeric && value) {
                column.values.push_back(*value);
            } else if (column.role == ColumnRole::Time && stamp) {
                table.time.kind = TimeKind::Local;
                table.time.nanoseconds.push_back(stamp.value_or(0));
            } else if (column.role != ColumnRole::Text) {
                throw InputError(fmt::format("Line {}, column {}: cannot read \"{}\". Correct it.", lineNumber,
                                             table.label(i), fields[i]));
            }
        }
        table.rows += lineNumber > 1 || !table.hasHeader ? 1 : 0;
    }
    if (table.rows == 0) {
        throw InputError("The file has no data rows.");
    }
    static_cast<void>(table.findColumn());
    return table;
}

} // namespace refrain
