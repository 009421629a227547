#include "app/cli/ProfileCommand.h"

#include "engine/export/Export.h"

#include <algorithm>

namespace refrain::cli {
namespace {

bool hasChoiceOfColumns(const Table& table) {
    return std::ranges::count(table.columns, ColumnRole::Numeric, &Column::role) > 1;
}

Series loadSeriesB(const ProfileOptions& options, const std::stop_token& stop) {
    ImportFlags flags = options.input;
    flags.file = options.against;
    flags.rows = options.againstRows;
    const auto table = loadTable(flags, options.compute.threads, stop);
    // B follows --column, unless it has only one series to offer, as a bare pattern to search for does.
    if (!options.againstColumn.empty() || !hasChoiceOfColumns(*table)) {
        flags.column = options.againstColumn;
    }
    return selectSeries(table, flags);
}

} // namespace

void runProfile(const ProfileOptions& options, const std::stop_token& stop) {
    const ProfileSpec spec = makeSpec(options.profile);
    const Output output(options.output, {options.input.file, options.against}, stop);
    const Series series = loadSeries(options.input, options.compute.threads, stop);
    const Series neighbours = options.against.empty() ? series : loadSeriesB(options, stop);

    ProfileRequest request = makeRequest(options.compute, series.values(), options.window);
    request.spec = spec;
    if (!options.against.empty()) {
        request.against = neighbours.values();
    }
    const ProfileResult result = computeWithProgress(request, "Computing", stop);
    reportRun(result);

    const ExportFormat format = output.wantsJson() ? ExportFormat::Json : ExportFormat::Csv;
    output.write([&](std::ostream& out) {
        writeProfile(out, format, series, neighbours, result, stop, options.profile.chosenReadout());
    });
}

} // namespace refrain::cli
