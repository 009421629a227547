// The table of events, and their labels in the other lists.
#include "engine/export/JsonParts.h"
#include "engine/export/Layouts.h"
#include "engine/study/Events.h"

#include <cmath>

namespace refrain {
namespace {

SheetCell cellUnlessMissing(double value) {
    return std::isfinite(value) ? SheetCell(value) : SheetCell();
}

} // namespace

bool hasEventLabels(const Result& result) {
    return std::ranges::any_of(result.findings, [](const Finding& finding) { return !finding.events.empty(); });
}

void addEventColumns(Sheet& sheet, const Result& result, bool rowPerOccurrence) {
    if (!hasEventLabels(result)) {
        return;
    }
    sheet.header.insert(sheet.header.end(), {"event_label", "verdict"});
    auto row = sheet.rows.begin();
    for (const Finding& finding : result.findings) {
        for (std::size_t occurrence = 0; occurrence <= (rowPerOccurrence ? finding.matches.size() : 0);
             ++occurrence, ++row) {
            const std::optional<EventMark> mark = finding.eventAt(occurrence);
            row->emplace_back(mark ? mark->label : "");
            row->emplace_back(std::string(mark ? nameOf(mark->verdict) : ""));
        }
    }
}

void writeEventMembers(JsonWriter& json, const Finding& finding) {
    if (const std::optional<EventMark> mark = finding.eventAt(0)) {
        json.member("event_label", mark->label);
        json.member("verdict", nameOf(mark->verdict));
    }
}

Sheet eventSheet(const Series& series, const Result& events) {
    Sheet sheet{"Events",
                {"label", "verdict", "position", "length", "time", "end_time", "source_row", "interval", "times_usual",
                 "column", "detail"}};
    for (const Finding& event : events.findings) {
        const EventMark mark = event.eventAt(0).value_or(EventMark());
        auto& row = sheet.rows.emplace_back(
            std::vector<SheetCell>{mark.label, std::string(nameOf(mark.verdict)), event.position, event.length});
        addTimeCells(row, series, event.rows());
        row.insert(row.end(), {cellUnlessMissing(event.value), cellUnlessMissing(event.timesUsual),
                               series.table().label(event.columnIn(series)), event.detail()});
    }
    return sheet;
}

void writeEventList(std::ostream& out, ExportFormat format, const Series& series, const Result& events) {
    if (format != ExportFormat::Json) {
        writeSheet(out, format, eventSheet(series, events));
        return;
    }
    JsonWriter json(out);
    json.beginObject();
    writeSourceMembers(json, series);
    json.key("entries").beginArray();
    for (const Finding& event : events.findings) {
        const EventMark mark = event.eventAt(0).value_or(EventMark());
        json.beginObject(JsonWriter::Layout::OneLine);
        json.member("label", mark.label);
        json.member("verdict", nameOf(mark.verdict));
        json.member("position", event.position);
        json.member("length", event.length);
        writeTimeMembers(json, series, event.rows());
        json.member("interval", event.value);
        json.member("times_usual", event.timesUsual);
        json.member("column", series.table().label(event.columnIn(series)));
        json.member("detail", event.detail());
        json.end();
    }
    json.end();
    writeNoticesMember(json, series, events.notices);
    json.end();
}

} // namespace refrain
