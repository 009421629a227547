#include "engine/anomalies/AnomalyExport.h"

#include "engine/export/CsvText.h"
#include "engine/export/JsonParts.h"

#include <fmt/core.h>

#include <ostream>

namespace refrain {
namespace {

void writeAnomalyListCsv(std::ostream& out, const Series& series, const AnomalyList& list) {
    out << "rank,position,length,score,reasons,detectors,time,end_time,source_row,column\n";
    std::size_t rank = 0;
    for (const Anomaly& anomaly : list.anomalies) {
        std::string reasons;
        std::string detectors;
        for (std::size_t i = 0; i < anomaly.evidence.size(); ++i) {
            reasons.append(i > 0 ? " " : "").append(anomaly.reasons[i]);
            detectors.append(i > 0 ? " " : "").append(nameOf(anomaly.evidence[i].detector));
        }
        out << fmt::format("{},{},{},{},{},{},{},{},{},{}\n", ++rank, anomaly.position, anomaly.length, anomaly.score,
                           csvTextCell(reasons), detectors, series.timeText(anomaly.position),
                           series.timeText(anomaly.position + anomaly.length - 1), series.sourceRow(anomaly.position),
                           csvTextCell(series.name()));
    }
}

} // namespace

void writeAnomalyListMembers(JsonWriter& json, const Series& series, const AnomalyList& list) {
    json.key("anomalies").beginArray();
    for (const Anomaly& anomaly : list.anomalies) {
        json.beginObject();
        json.member("position", anomaly.position);
        json.member("length", anomaly.length);
        json.member("score", anomaly.score);
        json.member("rarity", anomaly.rarity);
        json.key("reasons").array(anomaly.reasons);
        json.key("evidence").beginArray();
        for (const Evidence& evidence : anomaly.evidence) {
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
        json.end();
        writeTime(json.key("time"), series, anomaly.position);
        writeTime(json.key("end_time"), series, anomaly.position + anomaly.length - 1);
        json.member("source_row", series.sourceRow(anomaly.position));
        json.end();
    }
    json.end();
    json.key("anomaly_windows").array(list.windows);
}

void writeAnomalyList(std::ostream& out, ExportFormat format, const Series& series, const AnomalyList& list) {
    if (format == ExportFormat::Csv) {
        writeAnomalyListCsv(out, series, list);
        return;
    }
    JsonWriter json(out);
    json.beginObject();
    writeSourceMembers(json, series);
    writeAnomalyListMembers(json, series, list);
    writeNoticesMember(json, series, list.notices);
    json.end();
}

} // namespace refrain
