#include "engine/export/Layouts.h"
#include "engine/study/Events.h"

#include <ostream>

namespace refrain {
namespace {

void writeMotifsMember(JsonWriter& json, const Series& series, const Series& neighbours, const Result& motifs) {
    json.key("motifs").beginArray();
    for (const Finding& motif : motifs.findings) {
        const std::vector<std::int64_t> positions = motif.starts();
        const auto writeForEach = [&](std::string_view key, const auto& writeValue) {
            json.key(key).beginArray(JsonWriter::Layout::OneLine);
            for (std::size_t i = 0; i < positions.size(); ++i) {
                writeValue(i == 0 ? series : neighbours, positions[i]);
            }
            json.end();
        };
        json.beginObject();
        json.key("positions").array(positions);
        json.member("length", motif.length);
        json.member("distance", motif.value);
        if (motifs.areSets) {
            json.member("correlation", motif.tightness);
            json.member("clear", motif.confident);
        }
        writeColumnsMember(json, "columns", series, motif.channels);
        writeForEach("times", [&](const Series& in, std::int64_t start) { writeTime(json, in, start); });
        writeForEach("end_times",
                     [&](const Series& in, std::int64_t start) { writeTime(json, in, start + motif.length - 1); });
        writeForEach("source_rows", [&](const Series& in, std::int64_t start) { json.value(in.sourceRow(start)); });
        for (const bool isLabel : {true, false}) {
            if (!motif.events.empty()) {
                json.key(isLabel ? "event_labels" : "verdicts").beginArray(JsonWriter::Layout::OneLine);
                for (const std::optional<EventMark>& mark : motif.events) {
                    mark ? json.value(isLabel ? mark->label : nameOf(mark->verdict)) : json.null();
                }
                json.end();
            }
        }
        json.end();
    }
    json.end();
}

void writeDiscordsMember(JsonWriter& json, const Series& series, const Result& discords) {
    json.key("discords").beginArray();
    for (const Finding& discord : discords.findings) {
        json.beginObject();
        json.member("position", discord.position);
        json.member("distance", discord.value);
        json.member("neighbour", discord.matches.empty() ? noNeighbour : discord.matches[0]);
        writeTime(json.key("time"), series, discord.position);
        json.end();
    }
    json.end();
}

void writeEvidence(JsonWriter& json, const Evidence& evidence) {
    json.beginObject(JsonWriter::Layout::OneLine);
    json.member("detector", nameOf(evidence.detector));
    json.member("position", evidence.position);
    json.member("length", evidence.length);
    json.member("value", evidence.value);
    json.member("times_usual", evidence.timesUsual);
    json.member("score", evidence.score);
    json.member("rarity", evidence.rarity);
    json.end();
}

} // namespace

void beginListDocument(JsonWriter& json, const Series& series, const Result& list) {
    json.beginObject();
    writeSourceMembers(json, series);
    json.member("window", list.window);
    writeSpecMembers(json, list.spec);
}

void writeMotifList(std::ostream& out, ExportFormat format, const Series& series, const Series& neighbours,
                    const Result& motifs) {
    if (format == ExportFormat::Json) {
        JsonWriter json(out);
        beginListDocument(json, series, motifs);
        json.member("approximate", motifs.approximate);
        if (!motifs.selfJoin) {
            writeAgainstMember(json, neighbours);
        }
        writeMotifsMember(json, series, neighbours, motifs);
        if (motifs.areSets) {
            writeNoticesMember(json, series, motifs.notices);
        }
        json.end();
    } else {
        writeSheet(out, format, motifSheet(series, neighbours, motifs));
    }
}

Sheet motifSheet(const Series& series, const Series& neighbours, const Result& motifs) {
    Sheet sheet{"Motifs",
                {"rank", "occurrence", "position", "length", "distance", "time", "end_time", "source_row", "column"}};
    std::int64_t rank = 0;
    for (const Finding& motif : motifs.findings) {
        ++rank;
        std::int64_t occurrence = 0;
        for (const std::int64_t position : motif.starts()) {
            const Series& in = occurrence == 0 ? series : neighbours;
            auto& row = sheet.rows.emplace_back(
                std::vector<SheetCell>{rank, ++occurrence, position, motif.length, motif.value});
            addTimeCells(row, in, {position, position + motif.length});
            row.emplace_back(motif.channels.empty() ? in.name() : in.table().label(motif.channels[0]));
        }
    }
    addEventColumns(sheet, motifs, true);
    if (motifs.approximate) {
        sheet.markApproximate();
    }
    return sheet;
}

void writeAnomalyMembers(JsonWriter& json, const Series& series, const Result& anomalies) {
    json.key("anomalies").beginArray();
    for (const Finding& anomaly : anomalies.findings) {
        json.beginObject();
        json.member("position", anomaly.position);
        json.member("length", anomaly.length);
        json.member("score", anomaly.value);
        json.member("rarity", anomaly.rarity);
        json.member("confident", anomaly.confident);
        writeColumnsMember(json, "columns", series, anomaly.channels);
        if (!anomaly.onsets.empty()) {
            json.key("onsets").array(anomaly.onsets);
        }
        writeEventMembers(json, anomaly);
        json.key("reasons").array(anomaly.reasons);
        json.key("evidence").beginArray();
        for (const Evidence& evidence : anomaly.evidence) {
            writeEvidence(json, evidence);
        }
        json.end();
        writeTimeMembers(json, series, anomaly.rows());
        json.end();
    }
    json.end();
    json.key("anomaly_windows").array(anomalies.windows);
}

void writeRankedAnomalies(std::ostream& out, ExportFormat format, const Series& series, const Result& anomalies) {
    if (format == ExportFormat::Json) {
        JsonWriter json(out);
        json.beginObject();
        writeSourceMembers(json, series);
        writeAnomalyMembers(json, series, anomalies);
        writeNoticesMember(json, series, anomalies.notices);
        json.end();
    } else {
        writeSheet(out, format, anomalySheet(series, anomalies));
    }
}

Sheet anomalySheet(const Series& series, const Result& anomalies) {
    Sheet sheet{
        "Anomalies",
        {"rank", "position", "length", "score", "reasons", "detectors", "time", "end_time", "source_row", "column"}};
    for (const Finding& anomaly : anomalies.findings) {
        std::string detectors;
        for (const Evidence& evidence : anomaly.evidence) {
            detectors.append(detectors.empty() ? "" : " ").append(nameOf(evidence.detector));
        }
        auto& row = sheet.rows.emplace_back(std::vector<SheetCell>{
            std::ssize(sheet.rows) + 1, anomaly.position, anomaly.length, anomaly.value, anomaly.detail(), detectors});
        addTimeCells(row, series, anomaly.rows());
        row.emplace_back(series.table().label(anomaly.columnIn(series)));
        if (!anomalies.channels.empty()) {
            row.emplace_back(onsetsText(series, anomaly));
        }
    }
    if (!anomalies.channels.empty()) {
        sheet.header.emplace_back("first_seen_in");
    }
    addEventColumns(sheet, anomalies);
    return sheet;
}

void writeOverviewJson(std::ostream& out, const Series& series, const ProfileResult& profile, const ProfileLists& lists,
                       const std::function<void(JsonWriter&)>& writeAnomalies, std::span<const std::int64_t> regimes,
                       const std::vector<std::string>& notices, std::span<const RegimeStretch> stretches) {
    JsonWriter json(out);
    beginListDocument(json, series, lists.motifs);
    writeMotifsMember(json, series, series, lists.motifs);
    writeDiscordsMember(json, series, lists.discords);
    writeAnomalies(json);
    json.key("regimes").array(regimes);
    writeStretchesMember(json, series, stretches);
    writeRunMembers(json, profile);
    writeNoticesMember(json, series, notices);
    json.end();
}

} // namespace refrain
