#include "app/cli/ProjectCommands.h"

#include "app/cli/ImportFlags.h"
#include "engine/analyses/Analyses.h"
#include "engine/export/StudyReport.h"
#include "engine/project/ProjectFile.h"
#include "engine/study/StudyMerge.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain::cli {
namespace {

Study openWithNotices(const ProjectFlags& flags, const std::stop_token& stop) {
    OpenedStudy opened = [&] {
        ProgressLine progress("Reading");
        return openStudy(flags.file, {flags.source}, {.onProgress = progress.callback(), .stop = stop});
    }();
    printNotices(opened.notices);
    return std::move(opened.study);
}

/// The name of a list, or the label of a finding, alone or after its list's name: "anomalies", "A2", "discords:D1".
ReportItem reportItemNamed(const std::string& name, std::span<const Result> sections) {
    std::string lists;
    for (const Result& section : sections) {
        const std::string& id = section.recipe.analysis;
        if (id == name) {
            return {section.recipe.series, id};
        }
        for (const Finding& finding : section.findings) {
            if (name == finding.label || name == id + ':' + finding.label) {
                return {section.recipe.series, id, finding.rows()};
            }
        }
        lists += (lists.empty() ? "" : ", ") + id;
    }
    throw InputError(
        fmt::format("The project has no \"{}\" to include. Name a finding, such as A1, or a list: {}.", name, lists));
}

/// On the project as it is stored at this moment, so that no other writer's note is lost. Only the notes change:
/// results that no longer fit the data stay, in case the old data comes back.
void changeNote(Study& opened, const SeriesDef& series, const NoteOptions& options) {
    const Study stored = updateStudy(options.project.file, [&](Study& latest) {
        const auto source = std::ranges::find_if(
            latest.sources, [&](const Source& each) { return each.readsLike(opened.source(series.source)); });
        Source& own = source != latest.sources.end() ? *source : latest.source(series.source);
        own.path = opened.source(series.source).path;
        own.table = opened.source(series.source).table;
        SeriesDef def = series;
        def.source = own.id;
        // Opening has completed the anchors of version 1, which is about to be replaced.
        for (Annotation& annotation : latest.annotations) {
            if (annotation.anchor.opening.empty()) {
                const auto same = std::ranges::find(opened.annotations, annotation);
                annotation.anchor = same != opened.annotations.end() ? same->anchor : annotation.anchor;
            }
        }
        placeAnnotations(latest, own.id);
        const bool removes = options.label.value_or("").empty() && options.text.value_or("").empty();
        if (!removes || !removeOutsideNote(latest, def, parseRows(options.rows, opened.seriesOf(series).size()))) {
            const Table& table = *own.table;
            ListedNote note{parseRange(opened.seriesOf(series), options.rows), {}, {}};
            note.column = options.column.empty() ? "" : table.label(table.findColumn(options.column));
            const std::vector<ListedNote> notes =
                options.label || options.text ? notesOf(latest, def) : std::vector<ListedNote>();
            const auto before = std::ranges::find_if(notes, [&](const ListedNote& each) {
                return each.outside.empty() && each.rows == note.rows && each.column == note.column;
            });
            note = before != notes.end() ? *before : note;
            writeNote(latest, def, note.rows, options.label.value_or(note.label), options.text.value_or(note.text),
                      note.column);
        }
    });
    opened = mergeStudies(opened, opened, stored);
}

} // namespace

SeriesDef seriesOfFile(const Study& study, const std::string& file) {
    std::vector<StudySeries> candidates = study.series;
    candidates.insert(candidates.begin(), study.currentSeries());
    for (const bool isWholeName : {true, false}) {
        for (const StudySeries& each : candidates) {
            const Source& source = study.source(each.def.source);
            std::error_code ignored;
            if (isWholeName
                    ? file.empty() || source.name() == file
                    : source.path.filename() == file || std::filesystem::equivalent(source.path, file, ignored)) {
                const auto other = std::ranges::find_if(study.sources, [&](const Source& part) {
                    return part.path == source.path && !part.selectsLike(source);
                });
                if (!isWholeName && other != study.sources.end()) {
                    throw InputError(
                        fmt::format("The project has several parts of that file. Name one, such as \"{}\" or \"{}\".",
                                    source.name(), other->name()));
                }
                return each.def;
            }
        }
    }
    throw InputError(fmt::format("The project has no series from \"{}\". Add one with analyze --save.", file));
}

void checkProjectName(const std::string& path) {
    if (!path.empty()) {
        checkProjectTarget(path);
    }
}

void saveProject(const Study& study, const std::string& path) {
    std::vector<std::string> notices;
    if (!path.empty() && saveStudy(path, study, {}, &notices)) {
        printNotice("The project keeps the notes, masks and series that it had. Its masks apply when it is opened.");
    }
    printNotices(notices);
}

void runReport(const ReportOptions& options, const std::stop_token& stop) {
    if (options.output.path.ends_with(".pdf")) {
        throw InputError(
            "The desktop program lays out PDF, and needs no display for it: refrain PROJECT --report FILE.pdf");
    }
    const Output output(options.output, stop);
    Study study = openWithNotices(options.project, stop);
    if (!options.items.empty()) {
        study.report.items.clear();
    }
    {
        ProgressLine progress("Looking for anomalies");
        updateAnomalyLists(study, makeTask({}, progress, stop));
    }
    ReportPlan& plan = study.report;
    plan.title = options.title.empty() ? plan.title : options.title;
    plan.conclusions = options.conclusions.empty() ? plan.conclusions : options.conclusions;
    if (!options.items.empty()) {
        const std::vector<Result> sections = reportSections(study, stop);
        for (const std::string& name : options.items) {
            plan.items.push_back(reportItemNamed(name, sections));
        }
    }
    output.write([&](std::ostream& out) { writeStudyReport(out, study, stop); });
}

void runNote(const NoteOptions& options, const std::stop_token& stop) {
    const Output output(options.output, stop);
    Study study = openWithNotices(options.project, stop);
    const SeriesDef series = seriesOfFile(study, options.file);
    if (!options.rows.empty()) {
        changeNote(study, series, options);
    }
    const std::shared_ptr<const Result> notes = runAnalysis(study, {"notes", series});
    printNotices(notes->notices);
    output.write(study.seriesOf(series), *notes);
}

} // namespace refrain::cli
