#include "engine/anomalies/AnomalyExport.h"
#include "engine/export/CsvText.h"
#include "engine/export/Export.h"
#include "engine/export/JsonParts.h"

#include <fmt/core.h>

#include <array>
#include <ostream>

namespace refrain {
namespace {

/// Why a discord counts as an anomaly: no other window has its shape.
constexpr std::string_view shapeReason = "shape";

/// The cells `time,end_time,source_row,column`, which end every row.
std::string placeCells(const Series& series, std::int64_t position, std::int64_t window) {
    return fmt::format("{},{},{},{}", series.timeText(position), series.timeText(position + window - 1),
                       series.sourceRow(position), csvTextCell(series.name()));
}

void beginDocument(JsonWriter& json, const Series& series, const Findings& findings) {
    json.beginObject();
    writeSourceMembers(json, series);
    json.member("window", findings.window);
    writeSpecMembers(json, findings.spec);
}

void writeMotifsMember(JsonWriter& json, const Series& series, const Series& neighbours, const Findings& findings) {
    json.key("motifs").beginArray();
    for (const Motif& motif : findings.motifs) {
        const auto writeForEach = [&](std::string_view key, const auto& writeValue) {
            json.key(key).beginArray(JsonWriter::Layout::OneLine);
            for (std::size_t i = 0; i < motif.positions.size(); ++i) {
                writeValue(i == 0 ? series : neighbours, motif.positions[i]);
            }
            json.end();
        };
        json.beginObject();
        json.key("positions").array(motif.positions);
        json.member("distance", motif.distance);
        writeForEach("times", [&](const Series& in, std::int64_t start) { writeTime(json, in, start); });
        writeForEach("end_times",
                     [&](const Series& in, std::int64_t start) { writeTime(json, in, start + findings.window - 1); });
        writeForEach("source_rows", [&](const Series& in, std::int64_t start) { json.value(in.sourceRow(start)); });
        json.end();
    }
    json.end();
}

void writeDiscordsMember(JsonWriter& json, const Series& series, const Findings& findings) {
    json.key("discords").beginArray();
    for (const Discord& discord : findings.discords) {
        json.beginObject();
        json.member("position", discord.position);
        json.member("distance", discord.distance);
        json.member("neighbour", discord.neighbour);
        writeTime(json.key("time"), series, discord.position);
        json.end();
    }
    json.end();
}

void writeAnomaliesMember(JsonWriter& json, const Series& series, const Findings& findings) {
    json.key("anomalies").beginArray();
    for (const Discord& discord : findings.discords) {
        json.beginObject();
        json.member("position", discord.position);
        json.member("length", findings.window);
        json.member("score", discord.distance);
        json.key("reasons").array(std::array{shapeReason});
        json.member("distance", discord.distance);
        json.key("neighbour");
        discord.neighbour == noNeighbour ? json.null() : json.value(discord.neighbour);
        writeTime(json.key("time"), series, discord.position);
        writeTime(json.key("end_time"), series, discord.position + findings.window - 1);
        json.member("source_row", series.sourceRow(discord.position));
        json.end();
    }
    json.end();
}

} // namespace

void writeMotifs(std::ostream& out, ExportFormat format, const Series& series, const Findings& findings) {
    writeMatches(out, format, series, series, findings);
}

void writeMatches(std::ostream& out, ExportFormat format, const Series& series, const Series& neighbours,
                  const Findings& findings) {
    if (format == ExportFormat::Json) {
        JsonWriter json(out);
        beginDocument(json, series, findings);
        json.member("approximate", findings.approximate);
        if (!findings.selfJoin) {
            writeAgainstMember(json, neighbours);
        }
        writeMotifsMember(json, series, neighbours, findings);
        json.end();
        return;
    }
    out << "rank,occurrence,position,length,distance,time,end_time,source_row,column"
        << csvHeaderEnd(findings.approximate);
    std::size_t rank = 0;
    for (const Motif& motif : findings.motifs) {
        ++rank;
        std::size_t occurrence = 0;
        for (const std::int64_t position : motif.positions) {
            const Series& in = occurrence == 0 ? series : neighbours;
            out << fmt::format("{},{},{},{},{},{}", rank, ++occurrence, position, findings.window, motif.distance,
                               placeCells(in, position, findings.window))
                << csvRowEnd(findings.approximate);
        }
    }
}

void writeAnomalies(std::ostream& out, ExportFormat format, const Series& series, const Findings& findings) {
    if (format == ExportFormat::Json) {
        JsonWriter json(out);
        beginDocument(json, series, findings);
        json.member("approximate", findings.approximate);
        writeAnomaliesMember(json, series, findings);
        json.end();
        return;
    }
    out << "rank,position,length,score,reasons,distance,neighbour,time,end_time,source_row,column"
        << csvHeaderEnd(findings.approximate);
    std::size_t rank = 0;
    for (const Discord& discord : findings.discords) {
        out << fmt::format("{},{},{},{},{},{},{},{}", ++rank, discord.position, findings.window, discord.distance,
                           shapeReason, discord.distance, discord.neighbour,
                           placeCells(series, discord.position, findings.window))
            << csvRowEnd(findings.approximate);
    }
}

void writeAnalysisJson(std::ostream& out, const Series& series, const ProfileResult& result, const Findings& findings,
                       const AnomalyList* merged, std::span<const std::int64_t> regimes) {
    JsonWriter json(out);
    beginDocument(json, series, findings);
    writeMotifsMember(json, series, series, findings);
    writeDiscordsMember(json, series, findings);
    merged != nullptr ? writeAnomalyListMembers(json, series, *merged) : writeAnomaliesMember(json, series, findings);
    json.key("regimes").array(regimes);
    writeRunMembers(json, result);
    writeNoticesMember(json, series, result.notices);
    json.end();
}

} // namespace refrain
