#include "app/cli/AnalyzeCommand.h"

#include "app/cli/AnomaliesCommand.h"
#include "app/cli/Console.h"
#include "app/cli/TextTable.h"
#include "engine/anomalies/AnomalyExport.h"
#include "engine/core/Errors.h"
#include "engine/export/Export.h"

#include <fmt/format.h>

#include <ostream>

namespace refrain::cli {
namespace {

void writeSection(std::ostream& out, std::string_view title, const std::vector<TextRow>& rows) {
    out << '\n' << title << '\n';
    if (rows.size() > 1) {
        writeTextTable(out, rows);
    } else {
        out << "None found.\n";
    }
}

std::vector<TextRow> motifRows(const Series& series, const Findings& findings) {
    std::vector<TextRow> rows{{"Rank", "Distance", "Position", "Time", "Match", "Match time", "Also at"}};
    for (const Motif& motif : findings.motifs) {
        const std::vector<std::int64_t>& at = motif.positions;
        rows.push_back({std::to_string(rows.size()), fmt::format("{:.5f}", motif.distance), std::to_string(at[0]),
                        series.timeText(at[0]), std::to_string(at[1]), series.timeText(at[1]),
                        fmt::format("{}", fmt::join(at.begin() + 2, at.end(), " "))});
    }
    return rows;
}

void writeText(std::ostream& out, const Series& series, const Findings& findings, const AnomalyList& merged,
               std::string_view only) {
    out << printable(fmt::format("{}, \"{}\": {} rows, window {}{}\n", series.table().sourceName, series.name(),
                                 series.size(), findings.window, findings.approximate ? ", approximate" : ""));
    if (only != "anomalies") {
        writeSection(out, "Motifs", motifRows(series, findings));
    }
    if (only != "motifs") {
        writeAnomalyTable(out, series, merged);
    }
}

} // namespace

void runAnalyze(const AnalyzeOptions& options, const std::stop_token& stop) {
    const Output output(options.output, {options.input.file}, stop);
    if (output.format() == OutputFormat::Csv && options.only.empty()) {
        throw InputError("A CSV file holds one table. Add --only motifs or --only anomalies, or use --json for both.");
    }
    const Series series = loadSeries(options.input, options.compute.threads, stop);
    ProfileResult result =
        computeWithProgress(makeRequest(options.compute, series.values(), options.window), "Computing", stop);
    reportRun(result);
    const Findings findings = pickFindings(series.values(), result, options.findings, stop);
    if (findings.discords.empty()) {
        printNotice("Nothing was found: every window is constant, holds a missing value or has no neighbour.");
    }

    const AnomalyOptions search{.top = options.findings.top,
                                .window = result.window,
                                .mask = options.findings.mask,
                                .includeConstantWindows = options.findings.includeConstantWindows,
                                .profile = &result};
    const AnomalyList merged =
        options.only == "motifs" ? AnomalyList() : findAnomaliesWithProgress(series, search, options.compute, stop);
    result.notices.insert(result.notices.end(), merged.notices.begin(), merged.notices.end());

    const ExportFormat format = output.wantsJson() ? ExportFormat::Json : ExportFormat::Csv;
    output.write([&](std::ostream& out) {
        if (output.format() == OutputFormat::Text) {
            writeText(out, series, findings, merged, options.only);
        } else if (options.only == "motifs") {
            writeMotifs(out, format, series, findings);
        } else if (options.only == "anomalies") {
            writeAnomalyList(out, format, series, merged);
        } else {
            writeAnalysisJson(out, series, result, findings, &merged);
        }
    });
}

} // namespace refrain::cli
