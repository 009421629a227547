#include "app/cli/InspectCommand.h"

#include "app/cli/Console.h"
#include "engine/export/JsonParts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace refrain::cli {
namespace {

std::string_view nameOf(TimeKind kind) {
    switch (kind) {
    case TimeKind::Local:
        return "local";
    case TimeKind::Utc:
        return "utc";
    case TimeKind::Elapsed:
        return "elapsed";
    case TimeKind::None:
        break;
    }
    return "none";
}

std::int64_t missingCount(const Series& series) {
    return std::ranges::count_if(series.values(), [](double value) { return !std::isfinite(value); });
}

void writeJson(std::ostream& out, const Series& series) {
    const Table& table = series.table();
    JsonWriter json(out);
    const auto writeColumn = [&](std::size_t column) {
        table.hasHeader ? json.value(table.columns[column].name) : json.value(column);
    };

    json.beginObject();
    json.member("rows", series.size());
    json.key("columns");
    if (table.hasHeader) {
        json.beginArray(JsonWriter::Layout::OneLine);
        for (const Column& column : table.columns) {
            json.value(column.name);
        }
        json.end();
    } else {
        json.null();
    }
    json.key("time_columns").beginArray(JsonWriter::Layout::OneLine);
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (table.columns[column].role == ColumnRole::Time) {
            writeColumn(column);
        }
    }
    json.end();
    json.member("time_kind", nameOf(table.time.kind));
    writeTime(json.key("first_time"), series, 0);
    writeTime(json.key("last_time"), series, series.size() - 1);
    json.key("value_column");
    writeColumn(series.column());
    json.member("first_value", series.values().front());
    json.member("last_value", series.values().back());
    double sum = 0;
    for (const double value : series.values()) {
        sum += std::isfinite(value) ? value : 0;
    }
    json.member("sum", sum);
    json.member("missing", missingCount(series));
    json.key("notices").array(table.notices);
    json.end();
}

void writeText(std::ostream& out, const Series& series) {
    out << printable(fmt::format("{}: {} rows of \"{}\", {} missing\n", series.table().sourceName, series.size(),
                                 series.name(), missingCount(series)));
    if (series.table().time.kind != TimeKind::None) {
        out << fmt::format("From {} to {}\n", series.timeText(0), series.timeText(series.size() - 1));
    }
}

} // namespace

void runInspect(const InspectOptions& options, const std::stop_token& stop) {
    const Output output(options.output, {options.input.file}, stop);
    const Series series = loadSeries(options.input, options.threads, stop);
    output.write([&](std::ostream& out) { output.wantsJson() ? writeJson(out, series) : writeText(out, series); });
}

} // namespace refrain::cli
