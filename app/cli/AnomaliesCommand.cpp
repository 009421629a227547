#include "app/cli/AnomaliesCommand.h"

#include "app/cli/Console.h"
#include "app/cli/TextTable.h"
#include "engine/anomalies/AnomalyExport.h"
#include "engine/core/Errors.h"

#include <fmt/core.h>

#include <ostream>

namespace refrain::cli {
namespace {

Detector detectorNamed(std::string_view name) {
    std::string names;
    for (const Detector detector : allDetectors) {
        if (nameOf(detector) == name) {
            return detector;
        }
        names.append(names.empty() ? "" : ", ").append(nameOf(detector));
    }
    throw InputError(fmt::format("There is no detector \"{}\". Choose from: {}.", name, names));
}

} // namespace

AnomalyList findAnomaliesWithProgress(const Series& series, const AnomalyOptions& options, const ComputeFlags& compute,
                                      const std::stop_token& stop) {
    AnomalyList list = [&] {
        ProgressLine progress("Looking for anomalies");
        return findAnomalies(series, options, makeTask(compute, progress, stop));
    }();
    for (const std::string& notice : list.notices) {
        printNotice(notice);
    }
    return list;
}

void writeAnomalyTable(std::ostream& out, const Series& series, const AnomalyList& list) {
    out << "\nAnomalies\n";
    if (list.anomalies.empty()) {
        out << "None found.\n";
        return;
    }
    std::vector<TextRow> rows{{"Rank", "Score", "Position", "Length", "Time", "Why"}};
    int rank = 0;
    for (const Anomaly& anomaly : list.anomalies) {
        rows.push_back({std::to_string(++rank), fmt::format("{:.1f}", anomaly.score), std::to_string(anomaly.position),
                        std::to_string(anomaly.length), series.timeText(anomaly.position), anomaly.reasons.front()});
        for (const std::string& reason : std::span(anomaly.reasons).subspan(1)) {
            rows.push_back({"", "", "", "", "", reason});
        }
    }
    writeTextTable(out, rows);
}

void runAnomalies(const AnomaliesOptions& options, const std::stop_token& stop) {
    const Output output(options.output, {options.input.file}, stop);
    AnomalyOptions search;
    for (const std::string& name : options.detectors) {
        search.detectors.push_back(detectorNamed(name));
    }
    const Series series = loadSeries(options.input, options.compute.threads, stop);
    const FindingOptions picking = options.picking.resolve(series);
    search.top = picking.top;
    search.mask = picking.mask;
    search.includeConstantWindows = picking.includeConstantWindows;
    if (!options.window.empty() && options.window != "auto") {
        search.window = chooseWindow(series, options.window);
    }
    const AnomalyList list = findAnomaliesWithProgress(series, search, options.compute, stop);
    output.write([&](std::ostream& out) {
        if (output.format() == OutputFormat::Text) {
            out << printable(
                fmt::format("{}, \"{}\": {} rows\n", series.table().sourceName, series.name(), series.size()));
            writeAnomalyTable(out, series, list);
        } else {
            writeAnomalyList(out, output.wantsJson() ? ExportFormat::Json : ExportFormat::Csv, series, list);
        }
    });
}

} // namespace refrain::cli
