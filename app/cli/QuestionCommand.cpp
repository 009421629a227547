#include "app/cli/QuestionCommand.h"

#include "app/cli/Console.h"
#include "app/cli/TextTable.h"
#include "engine/analysis/Occurrences.h"
#include "engine/analysis/WindowLength.h"
#include "engine/core/Errors.h"
#include "engine/questions/AnswerExport.h"
#include "engine/questions/Ask.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

namespace refrain::cli {
namespace {

RowRange parseWindowRange(const Series& series, std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
        throw InputError(fmt::format("\"{}\" is not a range of windows. Write it as 10:500 or 1h:7d.", text));
    }
    return {parseWindow(text.substr(0, colon), series), parseWindow(text.substr(colon + 1), series) + 1};
}

/// Unless a similarity was given, that of the motif's own occurrences applies.
void takeMotifAsPattern(Question& question, const Series& series, const QuestionOptions& options,
                        const std::stop_token& stop) {
    const ProfileResult result =
        computeWithProgress(makeRequest(options.compute, series, options.window), "Computing", stop);
    FindingOptions picking = question.picking;
    picking.top = options.motif;
    const std::vector<Motif> motifs = pickFindings(series.values(), result, picking, stop).motifs;
    if (std::ssize(motifs) < options.motif) {
        throw InputError(
            fmt::format("There is no motif {}: the series has {} at this window.", options.motif, motifs.size()));
    }
    question.range = {motifs.back().positions[0], motifs.back().positions[0] + result.window};
    question.leastCorrelation = question.leastCorrelation.value_or(kernels::correlationAt(
        occurrenceRadius(motifs.back().distance, result.window), static_cast<double>(result.window)));
}

Question resolveQuestion(const Series& series, const QuestionOptions& options, const std::stop_token& stop) {
    Question question = options.question;
    const QuestionKind kind = question.kind;
    question.picking = options.picking.resolve(series);
    question.measure =
        *std::ranges::find(allDiscordMeasures, options.measure, [](DiscordMeasure measure) { return nameOf(measure); });
    if (!options.range.empty()) {
        question.range =
            kind == QuestionKind::Windows ? parseWindowRange(series, options.range) : parseRange(series, options.range);
    }
    for (const std::string& channel : options.channels) {
        question.columns.push_back(series.table().findColumn(channel));
    }
    if (options.motif > 0) {
        takeMotifAsPattern(question, series, options, stop);
    } else if (kind != QuestionKind::Windows && kind != QuestionKind::Similar && kind != QuestionKind::Missing) {
        question.window = chooseWindow(series, options.window);
    }
    return question;
}

void writeAnswerText(std::ostream& out, const Series& series, const Answer& answer) {
    out << printable(answer.summary) << '\n';
    if (answer.entries.empty()) {
        return;
    }
    std::string valueName = answer.valueName;
    valueName[0] = static_cast<char>(std::toupper(valueName[0]));
    std::vector<TextRow> rows{{"#", "Position", "Length", "Time", valueName, "Match", "Detail"}};
    for (const Entry& entry : answer.entries) {
        rows.push_back({entry.label, std::to_string(entry.position), std::to_string(entry.length),
                        series.timeText(entry.position), fmt::format("{:.6g}", entry.value),
                        entry.matches.empty() ? "" : std::to_string(entry.matches[0]), entry.detail});
    }
    out << '\n';
    writeTextTable(out, rows);
}

} // namespace

void runQuestion(const QuestionOptions& options, const std::stop_token& stop) {
    const Output output(options.output, {options.input.file, options.other.file}, stop);
    if (options.curves && !output.wantsJson()) {
        throw InputError("Only JSON has room for the curves. Add --json, or leave out --curves.");
    }
    Subject subject{loadSeries(options.input, options.compute.threads, stop)};
    if (!options.other.file.empty()) {
        subject.other = loadSecondSeries(options.input, options.other, options.compute.threads, stop).series;
    }
    const Question question = resolveQuestion(subject.series, options, stop);
    const Answer answer = [&] {
        ProgressLine progress{std::string(titleOf(question.kind))};
        return ask(subject, question, makeTask(options.compute, progress, stop));
    }();
    for (const std::string& notice : answer.notices) {
        printNotice(notice);
    }
    output.write([&](std::ostream& out) {
        if (output.format() == OutputFormat::Text) {
            writeAnswerText(out, subject.series, answer);
        } else {
            writeAnswer(out, output.wantsJson() ? ExportFormat::Json : ExportFormat::Csv, subject.series, answer,
                        options.curves, stop);
        }
    });
}

} // namespace refrain::cli
