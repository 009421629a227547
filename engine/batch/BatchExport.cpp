#include "engine/batch/BatchExport.h"

#include "engine/export/Layouts.h"
#include "engine/output/JsonWriter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>
#include <utility>
#include <variant>

namespace refrain {
namespace {

using BatchCell = std::variant<std::monostate, std::string, TimeText, std::int64_t, double, std::vector<std::int64_t>,
                               std::vector<std::string>>;

std::vector<std::pair<std::string_view, BatchCell>> cellsOf(const FileSummary& summary) {
    const bool analysed = summary.error.empty();
    const auto when = [](bool present, BatchCell cell) { return present ? std::move(cell) : BatchCell(); };
    const Motif motif = summary.motif.value_or(Motif{{0, 0}, 0});
    const Anomaly anomaly = summary.anomaly.value_or(Anomaly());
    const bool hasMotif = summary.motif.has_value();
    const bool hasAnomaly = summary.anomaly.has_value();
    return {{"file", summary.file},
            {"error", when(!analysed, summary.error)},
            {"column", when(analysed, summary.column)},
            {"rows", when(analysed, summary.rows)},
            {"window", when(analysed, summary.window)},
            {"motif_position", when(hasMotif, motif.positions[0])},
            {"motif_match", when(hasMotif, motif.positions[1])},
            {"motif_distance", when(hasMotif, motif.distance)},
            {"motif_time", when(!summary.motifTime.empty(), TimeText{summary.motifTime})},
            {"anomaly_position", when(hasAnomaly, anomaly.position)},
            {"anomaly_length", when(hasAnomaly, anomaly.length)},
            {"anomaly_score", when(hasAnomaly, anomaly.score)},
            {"anomaly_time", when(!summary.anomalyTime.empty(), TimeText{summary.anomalyTime})},
            {"anomaly_reasons", anomaly.reasons},
            {"regimes", summary.regimes},
            {"notices", summary.notices},
            {"motif_length", when(hasMotif, summary.motifLength)},
            {"anomaly_end_time", when(!summary.anomalyEndTime.empty(), TimeText{summary.anomalyEndTime})},
            {"anomaly_confident", when(hasAnomaly, std::int64_t{anomaly.confident ? 1 : 0})},
            {"first_seen_in", when(!summary.firstSeenIn.empty(), summary.firstSeenIn)}};
}

struct AsSheetCell {
    SheetCell operator()(const auto& value) const { return value; }
    template <typename Element>
    SheetCell operator()(const std::vector<Element>& list) const {
        return fmt::to_string(fmt::join(list, " "));
    }
};

struct AsJson {
    JsonWriter& json;

    void operator()(std::monostate /*absent*/) const { json.null(); }
    void operator()(const TimeText& time) const { json.value(time.text); }
    void operator()(const auto& value) const { json.value(value); }
    template <typename Element>
    void operator()(const std::vector<Element>& list) const {
        json.array(list);
    }
};

Sheet batchSheet(std::span<const FileSummary> summaries) {
    Sheet sheet{"Files", {}};
    for (const auto& [name, cell] : cellsOf({})) {
        sheet.header.emplace_back(name);
    }
    for (const FileSummary& summary : summaries) {
        std::vector<SheetCell>& row = sheet.rows.emplace_back();
        for (const auto& [name, cell] : cellsOf(summary)) {
            row.push_back(std::visit(AsSheetCell(), cell));
        }
    }
    return sheet;
}

} // namespace

void writeBatch(std::ostream& out, ExportFormat format, std::span<const FileSummary> summaries) {
    if (format != ExportFormat::Json) {
        writeSheet(out, format, batchSheet(summaries));
        return;
    }
    JsonWriter json(out);
    json.beginArray();
    for (const FileSummary& summary : summaries) {
        json.beginObject();
        for (const auto& [name, cell] : cellsOf(summary)) {
            std::visit(AsJson{json.key(name)}, cell);
        }
        json.end();
    }
    json.end();
}

} // namespace refrain
