#include "app/cli/Commands.h"
#include "app/cli/Console.h"
#include "app/cli/TextTable.h"
#include "engine/batch/DataFiles.h"
#include "engine/batch/FileSummary.h"
#include "engine/core/Errors.h"
#include "engine/core/Paths.h"
#include "engine/profile/Planner.h"
#include "engine/series/WindowLength.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain::cli {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> filesToAnalyse(const BatchOptions& options) {
    const std::vector<fs::path> paths(options.paths.begin(), options.paths.end());
    DataFiles found = findDataFiles(paths, options.recursive);
    printNotices(found.notices);
    std::erase_if(found.files, [&](const fs::path& file) {
        std::error_code ignored;
        return fs::equivalent(file, options.normalFile, ignored);
    });
    if (found.files.empty()) {
        throw InputError("There is no data file to analyse. A folder's files must have an ending such as .csv, .txt, "
                         ".npy or .xlsx; name any others directly, and add --recursive for folders within.");
    }
    return found.files;
}

Series readSeries(const fs::path& file, const BatchOptions& options, const std::stop_token& stop) {
    ImportOptions reading = options.input.options;
    reading.threads = options.compute.threads;
    Table table = completedTable(readTable(file, reading, {}, stop), options.input, stop);
    std::ranges::transform(table.notices, table.notices.begin(), withFlagHints);
    return selectSeries(std::make_shared<const Table>(std::move(table)), options.input);
}

FileSummary summariseFile(const fs::path& file, const BatchOptions& options, const std::optional<Series>& normal,
                          const std::string& activity, const std::stop_token& stop) {
    ProgressLine progress(activity);
    const Series series = readSeries(file, options, stop);
    SurveyOptions survey{.columns = options.allColumns ? series.table().numericColumns() : std::vector<std::size_t>(),
                         .normal = normal};
    for (const std::string& column : options.columns) {
        survey.columns.push_back(series.table().findColumn(column));
    }
    if (!options.window.empty() && options.window != "auto") {
        survey.window = parseWindow(options.window, series);
    }
    return surveyFile(utf8Of(file), series, survey, makeTask(options.compute, progress, stop));
}

void writeBatchText(std::ostream& out, std::span<const FileSummary> summaries) {
    std::vector<TextRow> rows{{"File", "Rows", "Window", "Motif", "Distance", "Anomaly", "Time", "Score", "Why"}};
    for (const FileSummary& summary : summaries) {
        TextRow& row = rows.emplace_back(rows.front().size());
        row[0] = printable(summary.file);
        if (!summary.error.empty()) {
            row[8] = printable("Not analysed: " + summary.error);
            continue;
        }
        row[1] = std::to_string(summary.rows);
        row[2] = std::to_string(summary.window);
        if (summary.motif) {
            row[3] = fmt::format("{} {}", summary.motif->position, summary.motif->matches[0]);
            row[4] = fmt::format("{:.5f}", summary.motif->value);
        }
        if (summary.anomaly) {
            row[5] = std::to_string(summary.anomaly->position);
            row[6] = summary.anomalyTime;
            row[7] = fmt::format("{:.1f}", summary.anomaly->value);
            row[8] = summary.anomaly->reasons.front();
        }
        if (summary.isOdd()) {
            row[8] = printable(summary.oddReasons.front()) + (summary.isConfident() ? ' ' + row[8] : "");
        }
    }
    writeTextTable(out, rows);
}

void writeTable(const Output& output, std::span<const FileSummary> summaries) {
    output.write([&](std::ostream& out) {
        output.wantsText() ? writeBatchText(out, summaries) : writeBatch(out, output.exportFormat(), summaries);
    });
}

/// Goes beside the output, which may hold the whole table of an earlier run.
void keepPartialTable(const Output& output, OutputFlags flags, std::span<const FileSummary> summaries) {
    if (summaries.empty()) {
        return;
    }
    if (std::error_code ignored; output.isFile() && !fs::is_other(flags.path, ignored)) {
        flags.format = output.format();
        flags.path += ".partial";
        printNotice(fmt::format("The rows so far go to \"{}\".", flags.path));
    }
    writeTable(Output(flags, {}), summaries);
}

} // namespace

void runBatch(const BatchOptions& options, const std::stop_token& stop) {
    const std::vector<fs::path> files = filesToAnalyse(options);
    const Output output(options.output, {});
    const std::optional<Series> normal =
        options.normalFile.empty() ? std::nullopt : std::optional(readSeries(options.normalFile, options, stop));
    deviceFor(deviceChoiceOf(options.compute), 0); // An absent GPU is no fault of any file.

    std::vector<FileSummary> summaries;
    int failures = 0;
    bool onlyBadInput = true;
    for (const fs::path& file : files) {
        const std::string name = utf8Of(file);
        try {
            const std::string activity = fmt::format("File {} of {}", summaries.size() + 1, files.size());
            summaries.push_back(summariseFile(file, options, normal, activity, stop));
        } catch (const Stopped&) {
            compareFiles(summaries);
            keepPartialTable(output, options.output, summaries);
            throw;
        } catch (const std::exception& error) {
            const bool outOfMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
            summaries.push_back(
                {name, outOfMemory ? "There is not enough memory for it." : withFlagHints(messageOf(error))});
            onlyBadInput = onlyBadInput && dynamic_cast<const InputError*>(&error) != nullptr;
            ++failures;
            printError(fmt::format("{}: {}", name, summaries.back().error));
        }
        if (output.wantsText()) { // The other formats have a column for them.
            for (const std::string& notice : summaries.back().notices) {
                printNotice(fmt::format("{}: {}", name, notice));
            }
        }
    }
    compareFiles(summaries);
    if (options.ranks) {
        rankFiles(summaries);
    }
    writeTable(output, summaries);
    if (failures > 0) {
        const std::string message =
            fmt::format("{} of {} files could not be analysed. The table says why.", failures, files.size());
        onlyBadInput ? throw InputError(message) : throw std::runtime_error(message);
    }
}

} // namespace refrain::cli
