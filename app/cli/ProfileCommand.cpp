#include "app/cli/ProfileCommand.h"

#include "engine/export/Export.h"

namespace refrain::cli {

void runProfile(const ProfileOptions& options, const std::stop_token& stop) {
    const ProfileSpec spec = makeSpec(options.profile);
    const Output output(options.output, {options.input.file, options.against.file}, stop);
    const Series series = loadSeries(options.input, options.compute.threads, stop);
    const Series neighbours = options.against.file.empty()
                                  ? series
                                  : loadSecondSeries(options.input, options.against, options.compute.threads, stop);

    ProfileRequest request = makeRequest(options.compute, series, options.window);
    request.spec = spec;
    if (!options.against.file.empty()) {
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
