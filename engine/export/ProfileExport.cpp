#include "engine/core/Errors.h"
#include "engine/export/Export.h"
#include "engine/export/JsonParts.h"

#include <fmt/compile.h>

#include <ostream>

namespace refrain {
namespace {

constexpr std::size_t bytesPerWrite = 1 << 16;

/// A column is left out when it would be empty or would only repeat `position`.
struct OptionalColumns {
    bool time = false;
    bool neighbourTime = false;
    bool sourceRow = false;
};

OptionalColumns columnsFor(const Series& series, const Series& neighbours) {
    OptionalColumns columns;
    columns.time = series.table().time.kind != TimeKind::None;
    columns.neighbourTime = neighbours.table().time.kind != TimeKind::None;
    for (std::int64_t position = 0; position < series.size() && !columns.sourceRow; ++position) {
        columns.sourceRow = series.sourceRow(position) != position;
    }
    return columns;
}

void writeCsv(std::ostream& out, const Series& series, const Series& neighbours, const Profile& profile,
              const std::stop_token& stop) {
    const OptionalColumns columns = columnsFor(series, neighbours);
    out << "position,distance,index" << (columns.time ? ",time" : "")
        << (columns.neighbourTime ? ",neighbour_time" : "") << (columns.sourceRow ? ",source_row" : "") << '\n';

    fmt::memory_buffer rows;
    const fmt::appender next(rows);
    for (std::size_t row = 0; row < profile.distance.size() && out; ++row) {
        if (stop.stop_requested()) {
            throw Stopped();
        }
        const auto position = static_cast<std::int64_t>(row);
        const std::int64_t index = profile.index[row];
        fmt::format_to(next, FMT_COMPILE("{},{},{}"), position, profile.distance[row], index);
        if (columns.time) {
            rows.push_back(',');
            rows.append(series.timeText(position));
        }
        if (columns.neighbourTime) {
            rows.push_back(',');
            rows.append(index == noNeighbour ? std::string() : neighbours.timeText(index));
        }
        if (columns.sourceRow) {
            fmt::format_to(next, FMT_COMPILE(",{}"), series.sourceRow(position));
        }
        rows.push_back('\n');
        if (rows.size() >= bytesPerWrite || row + 1 == profile.distance.size()) {
            out.write(rows.data(), static_cast<std::streamsize>(rows.size()));
            rows.clear();
        }
    }
}

void writeJson(std::ostream& out, const Series& series, const Series& neighbours, const ProfileResult& result,
               const std::stop_token& stop) {
    JsonWriter json(out);
    json.beginObject();
    writeSourceMembers(json, series);
    if (!result.selfJoin) {
        json.key("against").beginObject();
        writeSourceMembers(json, neighbours);
        json.end();
    }
    json.member("window", result.window);
    json.member("complete", result.complete);
    writeRunMembers(json, result);
    writeNoticesMember(json, series, result);

    const OptionalColumns columns = columnsFor(series, neighbours);
    json.key("profile").beginArray();
    for (std::size_t row = 0; row < result.profile.distance.size() && out; ++row) {
        if (stop.stop_requested()) {
            throw Stopped();
        }
        const auto position = static_cast<std::int64_t>(row);
        const std::int64_t index = result.profile.index[row];
        json.beginObject(JsonWriter::Layout::OneLine);
        json.member("position", position);
        json.member("distance", result.profile.distance[row]);
        json.key("index");
        index == noNeighbour ? json.null() : json.value(index);
        if (columns.time) {
            writeTime(json.key("time"), series, position);
        }
        if (columns.neighbourTime) {
            json.key("neighbour_time");
            index == noNeighbour ? json.null() : writeTime(json, neighbours, index);
        }
        if (columns.sourceRow) {
            json.member("source_row", series.sourceRow(position));
        }
        json.end();
    }
    json.end();
    json.end();
}

} // namespace

void writeProfile(std::ostream& out, ExportFormat format, const Series& series, const Series& neighbours,
                  const ProfileResult& result, const std::stop_token& stop) {
    if (format == ExportFormat::Csv) {
        writeCsv(out, series, neighbours, result.profile, stop);
    } else {
        writeJson(out, series, neighbours, result, stop);
    }
}

} // namespace refrain
