#include "app/cli/ProjectCommands.h"

#include "app/cli/Console.h"
#include "app/cli/PickingFlags.h"
#include "engine/export/AtomicFile.h"
#include "engine/project/OpenProject.h"
#include "engine/project/Report.h"
#include "engine/questions/AnswerExport.h"

namespace refrain::cli {
namespace {

OpenedProject openWithNotices(const ProjectFlags& flags, const std::stop_token& stop) {
    OpenedProject opened = [&] {
        ProgressLine progress("Reading");
        return openProject(flags.file, flags.source, {.onProgress = progress.callback(), .stop = stop});
    }();
    for (const std::string& notice : opened.notices) {
        printNotice(notice);
    }
    return opened;
}

Output outputBeside(const OutputFlags& output, const ProjectFlags& flags, const Project& project,
                    const std::stop_token& stop) {
    return {output,
            {flags.file, project.source.path.string(), project.reference ? project.reference->path.string() : ""},
            stop};
}

} // namespace

void saveProject(const Project& project, const std::string& path) {
    writeFileAtomically(path, [&](std::ostream& out) { writeProject(out, project, path); });
}

void runReport(const ReportOptions& options, const std::stop_token& stop) {
    const OpenedProject opened = openWithNotices(options.project, stop);
    outputBeside(options.output, options.project, opened.project, stop).write([&](std::ostream& out) {
        writeReport(out, opened.project, opened.series(), stop);
    });
}

void runNote(const NoteOptions& options, const std::stop_token& stop) {
    OpenedProject opened = openWithNotices(options.project, stop);
    const Output output = outputBeside(options.output, options.project, opened.project, stop);
    const Series series = opened.series();
    if (!options.rows.empty()) {
        // Only the note changes: results that no longer fit the data stay stored, in case the old data comes back.
        Project stored = readProject(options.project.file);
        setNote(stored.annotations.notes, {parseRange(series, options.rows), options.label, options.text});
        stored.source.path = opened.project.source.path;
        saveProject(stored, options.project.file);
        opened.project.annotations = stored.annotations;
    }
    const Answer notes = ask({.series = series, .notes = opened.project.annotations.notes}, {QuestionKind::Notes});
    output.write([&](std::ostream& out) {
        writeAnswer(out, output.wantsJson() ? ExportFormat::Json : ExportFormat::Csv, series, notes);
    });
}

} // namespace refrain::cli
