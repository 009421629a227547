#include "app/cli/ProfileCommand.h"

#include "app/cli/ProjectCommands.h"
#include "engine/export/Export.h"

namespace refrain::cli {

void runProfile(const ProfileOptions& options, const std::stop_token& stop) {
    runProfileWith([&](const ProfileRequest& request) { return computeWithProgress(request, "Computing", stop); },
                   options, stop);
}

void runProfileWith(const ProfileComputer& compute, const ProfileOptions& options, const std::stop_token& stop) {
    const ProfileSpec spec = makeSpec(options.profile);
    const Output output(options.output, {options.input.file, options.against.file}, stop);
    if (!options.project.empty()) {
        checkSecondTarget("--save", options.project, {options.input.file, options.against.file, options.output.path});
    }
    checkCheckpointName(options.compute,
                        {options.input.file, options.against.file, options.output.path, options.project});
    const bool selfJoin = options.against.file.empty();
    const SourcedSeries first = loadSourcedSeries(options.input, options.compute.threads, stop);
    const SourcedSeries second =
        selfJoin ? first : loadSecondSeries(options.input, options.against, options.compute.threads, stop);

    ProfileRequest request = makeRequest(options.compute, first.series, options.window);
    request.spec = spec;
    if (!selfJoin) {
        request.against = second.series.values();
    }
    const auto result = std::make_shared<const ProfileResult>(compute(request));
    reportRun(*result);

    if (!options.project.empty()) {
        Project project;
        project.source = describeSource(first.series, &first.origin, options.input.options);
        if (!selfJoin) {
            project.reference = describeSource(second.series, &second.origin, options.input.options);
        }
        project.window = result->window;
        project.readout = options.profile.chosenReadout();
        project.profile = result;
        saveProject(project, options.project);
    }
    const ExportFormat format = output.wantsJson() ? ExportFormat::Json : ExportFormat::Csv;
    output.write([&](std::ostream& out) {
        writeProfile(out, format, first.series, second.series, *result, stop, options.profile.chosenReadout());
    });
}

} // namespace refrain::cli
