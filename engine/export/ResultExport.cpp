#include "engine/export/ResultExport.h"

#include "engine/analyses/Analyses.h"
#include "engine/core/Errors.h"
#include "engine/export/Layouts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>

namespace refrain {
namespace {

std::string columnNameOf(const Series& series, const Finding& finding) {
    return finding.column ? series.table().label(*finding.column) : series.name();
}

bool spansFiles(const Result& result) {
    return std::ranges::any_of(result.recipe.settings.values, [](const auto& setting) {
        return std::holds_alternative<std::vector<SeriesDef>>(setting.second);
    });
}

const std::string& fileOf(const Series& series, const Finding& finding) {
    return finding.outside.empty() ? series.table().sourceName : finding.outside;
}

void writeEntry(JsonWriter& json, const Series& series, const Finding& finding, const Result& result) {
    const std::string& valueName = result.valueName;
    json.beginObject(JsonWriter::Layout::OneLine);
    json.member("label", finding.label);
    if (spansFiles(result)) {
        json.member("file", fileOf(series, finding));
    }
    json.member("position", finding.position);
    json.member("length", finding.length);
    if (!valueName.empty()) {
        json.member(valueName, finding.value);
    }
    json.key("match");
    finding.matches.empty() ? json.null() : json.value(finding.matches[0]);
    json.member("detail", finding.detail());
    writeEventMembers(json, finding);
    if (finding.column) {
        json.member("column", columnNameOf(series, finding));
    }
    writeColumnsMember(json, result.stretches.empty() ? "channels" : "columns", series, finding.channels);
    if (finding.outside.empty()) {
        writeTimeMembers(json, series, finding.rows());
    } else {
        json.key("time");
        finding.outsideTime.empty() ? json.null() : json.value(finding.outsideTime);
        json.key("end_time").null();
        json.member("source_row", Table::insertedRow);
        json.member("outside", finding.outside);
    }
    json.end();
}

void writeCalendarMember(JsonWriter& json, const Calendar& calendar) {
    json.key("calendar").beginArray();
    for (std::size_t period = 0; period < calendar.rows.size(); ++period) {
        json.beginObject(JsonWriter::Layout::OneLine);
        json.member("date", timestampText(calendar.startOf(period)).substr(0, 10));
        json.key("hours").array(calendar.period(period));
        json.end();
    }
    json.end();
}

Sheet calendarSheet(const Calendar& calendar) {
    Sheet sheet{"Calendar", {"date"}};
    for (std::int64_t hour = 0; hour < calendar.hours; ++hour) {
        sheet.header.push_back(std::to_string(hour));
    }
    for (std::size_t period = 0; period < calendar.rows.size(); ++period) {
        auto& row = sheet.rows.emplace_back(1, TimeText{timestampText(calendar.startOf(period))});
        for (const double cell : calendar.period(period)) {
            row.push_back(std::isnan(cell) ? SheetCell() : SheetCell(cell));
        }
    }
    return sheet;
}

void writeCurves(JsonWriter& json, const Result& result, const std::stop_token& stop) {
    json.key("curves").beginObject();
    for (const Curve& curve : result.curves) {
        if (stop.stop_requested()) {
            throw Stopped();
        }
        json.key(curve.name).array(curve.values);
    }
    for (const PanRow& row : result.pan) {
        json.key(std::to_string(row.window)).array(row.cells);
    }
    json.end();
}

} // namespace

void addTimeCells(std::vector<SheetCell>& row, const Series& series, RowRange rows) {
    row.insert(row.end(), {TimeText{series.timeText(rows.begin)}, TimeText{series.timeText(rows.end - 1)},
                           series.sourceRow(rows.begin)});
}

void writeSheet(std::ostream& out, ExportFormat format, const Sheet& sheet) {
    format == ExportFormat::Xlsx ? writeWorkbook(out, {&sheet, 1}) : writeCsv(out, sheet);
}

void writeTimeMembers(JsonWriter& json, const Series& series, RowRange rows) {
    writeTime(json.key("time"), series, rows.begin);
    writeTime(json.key("end_time"), series, rows.end - 1);
    json.member("source_row", series.sourceRow(rows.begin));
}

void writeStretchesMember(JsonWriter& json, const Series& series, std::span<const RegimeStretch> stretches) {
    if (stretches.empty()) {
        return;
    }
    json.key("stretches").beginArray();
    for (const RegimeStretch& stretch : stretches) {
        json.beginObject(JsonWriter::Layout::OneLine);
        json.member("regime", regimeName(stretch.regime));
        json.member("position", stretch.rows.begin);
        json.member("length", stretch.rows.size());
        json.member("typical_position", stretch.typical.begin);
        json.member("typical_length", stretch.typical.size());
        writeTimeMembers(json, series, stretch.rows);
        json.end();
    }
    json.end();
}

Sheet entrySheet(const Series& series, const Result& result) {
    Sheet sheet{"Findings",
                {"label", "position", "length", result.valueName, "match", "detail", "time", "end_time", "source_row",
                 "column", spansFiles(result) ? "file" : ""}};
    std::erase(sheet.header, "");
    for (const Finding& finding : result.findings) {
        auto& row = sheet.rows.emplace_back(std::vector<SheetCell>{finding.label, finding.position, finding.length});
        if (!result.valueName.empty()) {
            row.emplace_back(finding.value);
        }
        row.insert(row.end(), {finding.matches.empty() ? noNeighbour : finding.matches[0], finding.detail()});
        if (finding.outside.empty()) {
            addTimeCells(row, series, finding.rows());
            row.emplace_back(columnNameOf(series, finding));
        } else {
            row.insert(row.end(), {TimeText{finding.outsideTime}, SheetCell(), Table::insertedRow, SheetCell()});
        }
        if (spansFiles(result)) {
            row.emplace_back(fileOf(series, finding));
        }
    }
    addEventColumns(sheet, result);
    if (result.approximate) {
        sheet.markApproximate();
    }
    return sheet;
}

void writeEntries(std::ostream& out, ExportFormat format, const Series& series, const Result& result,
                  const ResultExportOptions& options) {
    if (format == ExportFormat::Xlsx && !result.calendar.rows.empty()) {
        writeWorkbook(out, std::array{entrySheet(series, result), calendarSheet(result.calendar)});
        return;
    }
    if (format != ExportFormat::Json) {
        writeSheet(out, format, entrySheet(series, result));
        return;
    }
    JsonWriter json(out);
    json.beginObject();
    writeSourceMembers(json, series);
    json.member("question", result.recipe.analysis);
    json.key("window");
    result.window > 0 ? json.value(result.window) : json.null();
    if (result.approximate) {
        json.member("approximate", true);
    }
    json.member("summary", result.summary);
    json.key("entries").beginArray();
    for (const Finding& finding : result.findings) {
        writeEntry(json, series, finding, result);
    }
    json.end();
    writeStretchesMember(json, series, result.stretches);
    if (!result.calendar.rows.empty()) {
        writeCalendarMember(json, result.calendar);
    }
    if (options.withCurves) {
        writeCurves(json, result, options.stop);
    }
    writeNoticesMember(json, series, result.notices);
    json.end();
}

void writeResult(std::ostream& out, ExportFormat format, const Series& series, const Result& result,
                 const ResultExportOptions& options) {
    switch (analysisNamed(result.recipe.analysis).presentation.layout) {
    case Presentation::Layout::Motifs:
        return writeMotifList(out, format, series, options.other.value_or(series), result);
    case Presentation::Layout::Anomalies:
        return writeRankedAnomalies(out, format, series, result);
    case Presentation::Layout::Events:
        return writeEventList(out, format, series, result);
    case Presentation::Layout::Entries:
        return writeEntries(out, format, series, result, options);
    }
}

} // namespace refrain
