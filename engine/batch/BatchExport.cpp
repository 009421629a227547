#include "engine/batch/BatchExport.h"

#include "engine/output/CsvText.h"
#include "engine/output/JsonWriter.h"

#include <fmt/format.h>

#include <ostream>
#include <utility>
#include <variant>

namespace refrain {
namespace {

/// Times need no guard against being taken for formulas, and a negative one must stay as it is.
struct TimeText {
    std::string text;
};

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
            {"motif_length", when(hasMotif, summary.motifLength)}};
}

struct AsCsv {
    std::string operator()(std::monostate /*absent*/) const { return {}; }
    std::string operator()(const std::string& text) const { return csvTextCell(text); }
    std::string operator()(const TimeText& time) const { return time.text; }
    std::string operator()(std::int64_t number) const { return fmt::to_string(number); }
    std::string operator()(double number) const { return fmt::to_string(number); }
    template <typename Element>
    std::string operator()(const std::vector<Element>& list) const {
        return csvTextCell(fmt::to_string(fmt::join(list, " ")));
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

void writeBatchCsv(std::ostream& out, std::span<const FileSummary> summaries) {
    const auto writeRow = [&](const FileSummary& summary, bool isHeader) {
        std::string_view separator;
        for (const auto& [name, cell] : cellsOf(summary)) {
            out << std::exchange(separator, ",") << (isHeader ? std::string(name) : std::visit(AsCsv(), cell));
        }
        out << '\n';
    };
    writeRow({}, true);
    for (const FileSummary& summary : summaries) {
        writeRow(summary, false);
    }
}

} // namespace

void writeBatch(std::ostream& out, ExportFormat format, std::span<const FileSummary> summaries) {
    if (format == ExportFormat::Csv) {
        writeBatchCsv(out, summaries);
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
