#include "engine/questions/AnswerExport.h"

#include "engine/core/Errors.h"
#include "engine/export/CsvText.h"
#include "engine/export/JsonParts.h"

#include <fmt/format.h>

#include <ostream>

namespace refrain {
namespace {

void writeEntriesCsv(std::ostream& out, const Series& series, const Answer& answer) {
    const bool valued = !answer.valueName.empty();
    out << "label,position,length," << answer.valueName << (valued ? "," : "")
        << "match,detail,time,end_time,source_row,column\n";
    for (const Entry& entry : answer.entries) {
        out << fmt::format("{},{},{},{}{},{},{},{},{},{}\n", csvTextCell(entry.label), entry.position, entry.length,
                           valued ? fmt::format("{},", entry.value) : "",
                           entry.matches.empty() ? noNeighbour : entry.matches[0], csvTextCell(entry.detail),
                           series.timeText(entry.position), series.timeText(entry.position + entry.length - 1),
                           series.sourceRow(entry.position), csvTextCell(series.name()));
    }
}

void writeEntry(JsonWriter& json, const Series& series, const Entry& entry, const std::string& valueName) {
    json.beginObject(JsonWriter::Layout::OneLine);
    json.member("label", entry.label);
    json.member("position", entry.position);
    json.member("length", entry.length);
    if (!valueName.empty()) {
        json.member(valueName, entry.value);
    }
    json.key("match");
    entry.matches.empty() ? json.null() : json.value(entry.matches[0]);
    json.member("detail", entry.detail);
    if (!entry.columns.empty()) {
        json.key("channels").beginArray(JsonWriter::Layout::OneLine);
        for (const std::size_t column : entry.columns) {
            json.value(series.table().label(column));
        }
        json.end();
    }
    writeTime(json.key("time"), series, entry.position);
    writeTime(json.key("end_time"), series, entry.position + entry.length - 1);
    json.member("source_row", series.sourceRow(entry.position));
    json.end();
}

void writeCurves(JsonWriter& json, const Answer& answer, const std::stop_token& stop) {
    json.key("curves").beginObject();
    for (const Curve& curve : answer.curves) {
        if (stop.stop_requested()) {
            throw Stopped();
        }
        json.key(curve.name).array(curve.values);
    }
    for (const PanRow& row : answer.pan) {
        json.key(std::to_string(row.window)).array(row.cells);
    }
    json.end();
}

} // namespace

void writeAnswer(std::ostream& out, ExportFormat format, const Series& series, const Answer& answer, bool withCurves,
                 const std::stop_token& stop) {
    if (format == ExportFormat::Csv) {
        writeEntriesCsv(out, series, answer);
        return;
    }
    JsonWriter json(out);
    json.beginObject();
    writeSourceMembers(json, series);
    json.member("question", nameOf(questionNames, answer.question.kind));
    json.key("window");
    answer.question.window > 0 ? json.value(answer.question.window) : json.null();
    json.member("summary", answer.summary);
    json.key("entries").beginArray();
    for (const Entry& entry : answer.entries) {
        writeEntry(json, series, entry, answer.valueName);
    }
    json.end();
    if (withCurves) {
        writeCurves(json, answer, stop);
    }
    writeNoticesMember(json, series, answer.notices);
    json.end();
}

} // namespace refrain
