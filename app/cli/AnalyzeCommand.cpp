#include "app/cli/AnalyzeCommand.h"

#include "app/cli/AnomaliesCommand.h"
#include "app/cli/Console.h"
#include "app/cli/ProjectCommands.h"
#include "app/cli/TextTable.h"
#include "engine/analysis/Regimes.h"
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

/// All but its source. `merged` may be null.
Project projectOf(const Series& series, const ProfileResult& result, const FindingOptions& picking,
                  const AnomalyList* merged, int regimes, const Task& task) {
    Project project;
    project.window = result.window;
    project.annotations.picking = picking;
    project.profile = std::make_shared<const ProfileResult>(result);
    if (merged != nullptr) {
        project.answers.push_back(std::make_shared<const Answer>(
            answerOf(*merged, series, {QuestionKind::Anomalies, result.window, picking}, task)));
    }
    const Question boundaries{.kind = QuestionKind::Regimes, .window = result.window, .count = regimes};
    project.answers.push_back(
        std::make_shared<const Answer>(ask({.series = series, .profile = &result}, boundaries, task)));
    return project;
}

} // namespace

void runAnalyze(const AnalyzeOptions& options, const std::stop_token& stop) {
    const Output output(options.output, {options.input.file}, stop);
    if (output.format() == OutputFormat::Csv && options.only.empty()) {
        throw InputError("A CSV file holds one table. Add --only motifs or --only anomalies, or use --json for both.");
    }
    if (!options.project.empty()) {
        checkSecondTarget("--save", options.project, {options.input.file, options.output.path});
    }
    checkCheckpointName(options.compute, {options.input.file, options.output.path, options.project});
    const SourcedSeries loaded = loadSourcedSeries(options.input, options.compute.threads, stop);
    const Series& series = loaded.series;
    const FindingOptions picking = options.picking.resolve(series);
    ProfileResult result = computeWithProgress(makeRequest(options.compute, series, options.window), "Computing", stop);
    reportRun(result);
    const Findings findings = pickFindings(series.values(), result, picking, stop);
    if (findings.discords.empty()) {
        printNotice("Nothing was found: every window is constant, holds a missing value or has no neighbour.");
    }

    const AnomalyOptions search{.top = picking.top,
                                .window = result.window,
                                .mask = picking.mask,
                                .includeConstantWindows = picking.includeConstantWindows,
                                .profile = &result};
    const AnomalyList merged =
        options.only == "motifs" ? AnomalyList() : findAnomaliesWithProgress(series, search, options.compute, stop);

    const std::vector<std::int64_t> regimes =
        findRegimes(series.values(), result.window, result.profile,
                    options.regimes > 0 ? std::optional(options.regimes) : std::nullopt, stop)
            .boundaries;
    if (!options.project.empty()) {
        const Task task{deviceChoiceOf(options.compute), options.compute.threads, {}, stop};
        Project project =
            projectOf(series, result, picking, options.only == "motifs" ? nullptr : &merged, options.regimes, task);
        project.source = describeSource(series, &loaded.origin, options.input.options);
        saveProject(project, options.project);
    }
    result.notices.insert(result.notices.end(), merged.notices.begin(), merged.notices.end());
    if (std::ssize(regimes) + 1 < options.regimes) {
        result.notices.push_back(
            fmt::format("There is no room for {} regimes. Choose fewer, or a shorter window.", options.regimes));
        printNotice(result.notices.back());
    }

    const ExportFormat format = output.wantsJson() ? ExportFormat::Json : ExportFormat::Csv;
    output.write([&](std::ostream& out) {
        if (output.format() == OutputFormat::Text) {
            writeText(out, series, findings, merged, options.only);
            if (options.only.empty() && !regimes.empty()) {
                out << fmt::format("\nThe behaviour changes at {}.\n", fmt::join(regimes, ", "));
            }
        } else if (options.only == "motifs") {
            writeMotifs(out, format, series, findings);
        } else if (options.only == "anomalies") {
            writeAnomalyList(out, format, series, merged);
        } else {
            writeAnalysisJson(out, series, result, findings, &merged, regimes);
        }
    });
}

} // namespace refrain::cli
