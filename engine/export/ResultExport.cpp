#include "engine/export/ResultExport.h"

#include "engine/analyses/Analyses.h"
#include "engine/core/Errors.h"
#include "engine/export/Layouts.h"
#include "engine/output/CsvText.h"

#include <fmt/format.h>

#include <algorithm>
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

void writeEntriesCsv(std::ostream& out, const Series& series, const Result& result) {
    const bool valued = !result.valueName.empty();
    out << "label,position,length," << result.valueName << (valued ? "," : "")
        << "match,detail,time,end_time,source_row,column" << (spansFiles(result) ? ",file" : "")
        << csvHeaderEnd(result.approximate);
    for (const Finding& finding : result.findings) {
        const std::string place =
            finding.outside.empty()
                ? timeCells(series, finding.rows()) + ',' + csvTextCell(columnNameOf(series, finding))
                : fmt::format("{},,{},", finding.outsideTime, Table::insertedRow);
        out << fmt::format("{},{},{},{}{},{},{}", csvTextCell(finding.label), finding.position, finding.length,
                           valued ? fmt::format("{},", finding.value) : "",
                           finding.matches.empty() ? noNeighbour : finding.matches[0], csvTextCell(finding.detail()),
                           place)
            << (spansFiles(result) ? ',' + csvTextCell(fileOf(series, finding)) : "") << csvRowEnd(result.approximate);
    }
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

std::string timeCells(const Series& series, RowRange rows) {
    return fmt::format("{},{},{}", series.timeText(rows.begin), series.timeText(rows.end - 1),
                       series.sourceRow(rows.begin));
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

void writeEntries(std::ostream& out, ExportFormat format, const Series& series, const Result& result,
                  const ResultExportOptions& options) {
    if (format == ExportFormat::Csv) {
        writeEntriesCsv(out, series, result);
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
    case Presentation::Layout::Entries:
        return writeEntries(out, format, series, result, options);
    }
}

} // namespace refrain
