#include "engine/batch/FileSummary.h"

#include "engine/export/ResultFormats.h"

#include <ostream>
#include <utility>

namespace refrain {
namespace {

std::vector<std::pair<std::string_view, Cell>> cellsOf(const FileSummary& summary) {
    const bool analysed = summary.error.empty();
    const auto when = [](bool present, Cell cell) { return present ? std::move(cell) : Cell(); };
    const Finding motif = summary.motif.value_or(Finding{.matches = {0}});
    const Finding anomaly = summary.anomaly.value_or(Finding());
    const bool hasMotif = summary.motif.has_value();
    const bool hasAnomaly = summary.anomaly.has_value();
    return {{"file", summary.file},
            {"error", when(!analysed, summary.error)},
            {"column", when(analysed, summary.column)},
            {"rows", when(analysed, summary.rows)},
            {"window", when(analysed, summary.window)},
            {"motif_position", when(hasMotif, motif.position)},
            {"motif_match", when(hasMotif, motif.matches[0])},
            {"motif_distance", when(hasMotif, motif.value)},
            {"motif_time", when(!summary.motifTime.empty(), summary.motifTime)},
            {"anomaly_position", when(hasAnomaly, anomaly.position)},
            {"anomaly_length", when(hasAnomaly, anomaly.length)},
            {"anomaly_score", when(hasAnomaly, anomaly.value)},
            {"anomaly_time", when(!summary.anomalyTime.empty(), summary.anomalyTime)},
            {"anomaly_reasons", anomaly.reasons},
            {"regimes", summary.regimes},
            {"notices", summary.notices},
            {"motif_length", when(hasMotif, motif.length)},
            {"anomaly_end_time", when(!summary.anomalyEndTime.empty(), summary.anomalyEndTime)},
            {"anomaly_confident", when(hasAnomaly, std::int64_t{summary.isConfident() ? 1 : 0})},
            {"first_seen_in", when(!summary.firstSeenIn.empty(), summary.firstSeenIn)},
            {"oddness", when(!summary.traits.empty(), summary.oddness)},
            {"odd_reasons", summary.oddReasons}};
}

Sheet batchSheet(std::span<const FileSummary> summaries) {
    Sheet sheet{"Files", {}};
    for (const auto& [name, cell] : cellsOf({})) {
        sheet.header.emplace_back(name);
    }
    for (const FileSummary& summary : summaries) {
        std::vector<SheetCell>& row = sheet.rows.emplace_back();
        for (const auto& [name, cell] : cellsOf(summary)) {
            addSheetCells(row, name.ends_with("_time") ? FieldType::Time : FieldType::Text, cell);
        }
    }
    return sheet;
}

} // namespace

void writeBatch(std::ostream& out, ExportFormat format, std::span<const FileSummary> summaries) {
    if (format != ExportFormat::Json) {
        writeSheets(out, format, std::array{batchSheet(summaries)});
        return;
    }
    JsonWriter json(out);
    json.beginArray();
    for (const FileSummary& summary : summaries) {
        json.beginObject();
        for (const auto& [name, cell] : cellsOf(summary)) {
            writeCell(json.key(name), cell);
        }
        json.end();
    }
    json.end();
}

} // namespace refrain
