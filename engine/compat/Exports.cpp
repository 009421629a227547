// The writers of 0.1, through those for results.
#include "engine/analyses/Analyses.h"
#include "engine/anomalies/AnomalyExport.h"
#include "engine/compat/Conversions.h"
#include "engine/export/Layouts.h"
#include "engine/export/StudyReport.h"
#include "engine/export/SvgPlot.h"
#include "engine/output/CsvText.h"
#include "engine/project/Report.h"
#include "engine/project/SvgPlot.h"
#include "engine/questions/AnswerExport.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

namespace refrain {
namespace {

/// Why a discord counted as an anomaly: no other window has its shape.
constexpr std::string_view shapeReason = "shape";

Result resultOfList(const Series& series, const AnomalyList& list) {
    Result result{{std::string(anomaliesId)}};
    addAnomalies(result, list, series);
    return result;
}

void writeDiscordsAsAnomalies(JsonWriter& json, const Series& series, const Findings& findings) {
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
        writeTimeMembers(json, series, {discord.position, discord.position + findings.window});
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
    writeMotifList(out, format, series, neighbours, listsOf(findings).motifs);
}

void writeAnomalies(std::ostream& out, ExportFormat format, const Series& series, const Findings& findings) {
    if (format == ExportFormat::Json) {
        JsonWriter json(out);
        beginListDocument(json, series, listsOf(findings).discords);
        json.member("approximate", findings.approximate);
        writeDiscordsAsAnomalies(json, series, findings);
        json.end();
        return;
    }
    out << "rank,position,length,score,reasons,distance,neighbour,time,end_time,source_row,column"
        << csvHeaderEnd(findings.approximate);
    std::size_t rank = 0;
    for (const Discord& discord : findings.discords) {
        out << fmt::format("{},{},{},{},{},{},{},{},{},{},{}", ++rank, discord.position, findings.window,
                           discord.distance, shapeReason, discord.distance, discord.neighbour,
                           series.timeText(discord.position), series.timeText(discord.position + findings.window - 1),
                           series.sourceRow(discord.position), csvTextCell(series.name()))
            << csvRowEnd(findings.approximate);
    }
}

void writeAnalysisJson(std::ostream& out, const Series& series, const ProfileResult& result, const Findings& findings,
                       const AnomalyList* merged, std::span<const std::int64_t> regimes) {
    const auto addMembers = [&](JsonWriter& json) {
        merged != nullptr ? writeAnomalyListMembers(json, series, *merged)
                          : writeDiscordsAsAnomalies(json, series, findings);
    };
    writeOverviewJson(out, series, result, listsOf(findings), addMembers, regimes, result.notices);
}

void writeAnomalyList(std::ostream& out, ExportFormat format, const Series& series, const AnomalyList& list) {
    writeRankedAnomalies(out, format, series, resultOfList(series, list));
}

void writeAnomalyListMembers(JsonWriter& json, const Series& series, const AnomalyList& list) {
    writeAnomalyMembers(json, series, resultOfList(series, list));
}

void writeAnswer(std::ostream& out, ExportFormat format, const Series& series, const Answer& answer, bool withCurves,
                 const std::stop_token& stop) {
    writeEntries(out, format, series, compat::resultOf(answer), {.withCurves = withCurves, .stop = stop});
}

void writeReport(std::ostream& out, const Project& project, const Series& series, const std::stop_token& stop) {
    Project shown = project;
    shown.source.column = series.column();
    shown.source.rows = {series.firstRow(), series.firstRow() + series.size()};
    Study study = compat::studyOf(shown);
    study.sources[0].table = sourceOf(series).table;
    placeAnnotations(study, study.sources[0].id);
    writeStudyReport(out, study, stop);
}

namespace report {

std::string escaped(std::string_view text) {
    return svg::escaped(text);
}

std::string timePlot(const Series& series, const std::vector<std::span<const double>>& curves,
                     std::span<const Entry> marks) {
    std::vector<Finding> findings(marks.size());
    std::ranges::transform(marks, findings.begin(), compat::findingOf);
    return svg::timePlot(series, curves, findings);
}

std::string shapePlot(const std::vector<std::span<const double>>& windows, EntryRole role) {
    return svg::shapePlot(windows, static_cast<FindingKind>(role));
}

std::string panPlot(std::span<const PanRow> rows) {
    return svg::panPlot(rows);
}

} // namespace report
} // namespace refrain
