#include "app/cli/Commands.h"
#include "app/cli/Console.h"
#include "app/cli/ProjectCommands.h"
#include "engine/analyses/Analyses.h"
#include "engine/core/Errors.h"
#include "engine/project/Container.h"
#include "engine/project/ProjectFile.h"
#include "engine/study/EventFile.h"
#include "engine/study/Events.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>
#include <ranges>
#include <utility>

namespace refrain::cli {
namespace {

bool namesSome(const EventsOptions& options) {
    return options.within || options.withLabel || options.first > 0;
}

/// Those of `places` that the flags choose, in the order asked for.
std::vector<std::size_t> chosenEvents(const EventsOptions& options, const Study& study, const SeriesDef& def,
                                      std::vector<std::size_t> places) {
    const RowRange within = parseRange(study.seriesOf(def), options.within.value_or(":"));
    const std::vector<ListedEvent> events = eventsOf(study, def);
    std::erase_if(places, [&](std::size_t place) {
        const ListedEvent& event = events[place];
        return event.rows.begin < within.begin || event.rows.begin >= within.end ||
               event.label != options.withLabel.value_or(event.label);
    });
    if (options.order != "time") {
        const std::shared_ptr<const Result> listed = runAnalysis(study, {"events", def});
        std::ranges::stable_sort(places, {}, [&](std::size_t place) {
            const Finding& event = listed->findings[place];
            return std::fmin(options.order == "interval" ? event.value : cellOr(event.cells, "times_usual", HUGE_VAL),
                             HUGE_VAL);
        });
    }
    places.resize(options.first > 0 ? std::min<std::size_t>(places.size(), options.first) : places.size());
    return places;
}

EventEdit editOf(const EventsOptions& options) {
    EventEdit edit{.label = options.label, .removes = options.removes};
    for (const Verdict verdict : {Verdict::Open, Verdict::Accepted, Verdict::Rejected}) {
        edit.verdict = options.verdict == nameOf(verdict) ? verdict : edit.verdict;
    }
    return edit;
}

/// The chosen events, or their counts. After a removal it is those that are left.
Result listOf(const EventsOptions& options, const Study& study, const SeriesDef& def,
              std::span<const std::size_t> chosen) {
    Inputs inputs = inputsFor(study, {"events", def});
    const auto narrow = [&](auto& all) {
        if (!options.removes) {
            const auto before = std::exchange(all, {});
            std::ranges::transform(chosen, std::back_inserter(all), [&](std::size_t place) { return before[place]; });
        }
    };
    if (!options.per.empty()) {
        narrow(inputs.events);
        inputs.settings.set("per", options.per);
        return runAnalysis({"counts", def}, inputs);
    }
    Result events = runAnalysis({"events", def}, inputs);
    narrow(events.findings);
    return events;
}

Study studyFor(const EventsOptions& options, bool isProject, const std::stop_token& stop) {
    if (!isProject) {
        return loadStudy(options.input, 0, stop);
    }
    OpenedStudy opened = openStudy(options.input.file, {}, {.stop = stop});
    printNotices(opened.notices);
    return std::move(opened.study);
}

/// In a project, --file, --column and --rows lead to the events of another series.
SeriesDef seriesFor(const EventsOptions& options, const Study& study, bool isProject) {
    if (isProject && !(options.input.options.sheet.empty() && options.input.options.where.empty())) {
        throw InputError(
            "In a project, choose a sheet or a part of a file by its name, as in --file \"book.xlsx (B)\".");
    }
    SeriesDef def = seriesOfFile(study, options.file);
    if (!isProject || (options.input.column.empty() && options.input.rows.empty())) {
        return def;
    }
    const Series own = study.seriesOf(def);
    const Series whole(study.source(def.source).table,
                       options.input.column.empty() ? own.column() : own.table().findColumn(options.input.column));
    const RowRange rows = options.input.rows.empty() ? RowRange{own.firstRow(), own.firstRow() + own.size()}
                                                     : parseRange(whole, options.input.rows);
    return defOf(def.source, whole.slice(rows.begin, rows.end));
}

/// In the list as it was saved, so that the names hold while one kind after another is judged.
std::vector<ListedEvent> eventsOfKind(const Study& study, const SeriesDef& def, const std::string& kind) {
    const std::shared_ptr<const Result> list = study.result(def, mainList(FindingKind::Anomaly).id);
    if (!list || list->kinds().empty()) {
        throw InputError("--kind needs a project that has confident anomalies. Save one with analyze --save.");
    }
    const std::vector<Finding> members = list->ofKind(kind);
    if (members.empty()) {
        throw InputError(fmt::format("The anomalies have no kind \"{}\". Their kinds run from K1 to {}.", kind,
                                     list->kinds().back().label));
    }
    return eventsFrom(members, study.seriesOf(def));
}

/// The places of the events that --import, --add and --kind name. Absent without those flags.
std::optional<std::vector<std::size_t>> addNamedEvents(const EventsOptions& options, Study& study,
                                                       const SeriesDef& def) {
    const Series series = study.seriesOf(def);
    std::vector<std::vector<ListedEvent>> lists;
    for (const std::string& file : options.imports) {
        ImportedEvents imported = readEvents(DataSource::fromPath(file), series);
        printNotices(imported.notices);
        lists.push_back(std::move(imported.events));
    }
    for (const std::string& rows : options.added) {
        lists.push_back({ListedEvent{parseRange(series, rows)}});
    }
    // Labelled first, or they could be taken for other events on the same rows.
    for (ListedEvent& event : lists | std::views::join) {
        event.label = namesSome(options) ? event.label : options.label.value_or(event.label);
    }
    // A kind means the same events each time, so a second label replaces the first.
    for (const std::string& kind : options.kinds) {
        lists.push_back(eventsOfKind(study, def, kind));
    }
    std::vector<std::size_t> places;
    for (const std::vector<ListedEvent>& list : lists) {
        places = addEvents(study, def, list);
    }
    // A later list moves the places of an earlier one. Adding it again changes nothing, and finds them.
    for (std::size_t list = 0; list + 1 < lists.size(); ++list) {
        std::ranges::copy(addEvents(study, def, lists[list]), std::back_inserter(places));
    }
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return lists.empty() ? std::nullopt : std::optional(places);
}

/// "--label valve" is easily taken for a search, and nothing undoes it.
void checkNothingIsOverwritten(std::span<const ListedEvent> events, const EventEdit& edit) {
    const auto isOverwritten = [&](const ListedEvent& event) {
        return edit.removes || (!event.label.empty() && edit.label.value_or(event.label) != event.label) ||
               (event.verdict != Verdict::Open && edit.verdict.value_or(event.verdict) != event.verdict);
    };
    if (events.size() > 1 && std::ranges::any_of(events, isOverwritten)) {
        throw InputError(fmt::format(
            "That would change all {} events. Choose some with --at A:B or --with-label TEXT, or all with \"--at :\".",
            events.size()));
    }
}

/// They have no place in the list, so each is named in a notice.
void changeLostEvents(const EventsOptions& options, Study& study, SourceId source) {
    const RowRange within = parseRows(options.within.value_or(":"), std::numeric_limits<std::int64_t>::max());
    editLostEvents(
        study, source,
        [&](const Annotation& event) {
            const RowRange rows = event.anchor.rows;
            const bool isChosen = rows.begin >= within.begin && rows.begin < within.end &&
                                  event.label == options.withLabel.value_or(event.label);
            if (isChosen) {
                printNotice(fmt::format("The event \"{}\" ({}) was written on rows {}:{}{}.",
                                        options.label.value_or(event.label),
                                        nameOf(editOf(options).verdict.value_or(event.verdict)), rows.begin, rows.end,
                                        options.removes ? ", and is now removed" : ""));
            }
            return isChosen;
        },
        editOf(options));
}

/// Makes the changes, and returns the places of the events to list.
std::vector<std::size_t> changeEvents(const EventsOptions& options, Study& study, const SeriesDef& def,
                                      bool isProject) {
    if (options.beyond) {
        changeLostEvents(options, study, def.source);
        return {};
    }
    const std::optional<std::vector<std::size_t>> added = addNamedEvents(options, study, def);
    const std::vector<ListedEvent> events = eventsOf(study, def);
    std::vector<std::size_t> all(events.size());
    std::iota(all.begin(), all.end(), 0);
    const EventEdit edit = editOf(options);
    if (!edit.label && !edit.verdict && !edit.removes) {
        return chosenEvents(options, study, def, all);
    }
    if (isProject && !added && !namesSome(options)) {
        checkNothingIsOverwritten(events, edit);
    }
    const std::vector<std::size_t> changed = chosenEvents(options, study, def, added.value_or(all));
    if (changed.empty()) {
        printNotice(added ? "None of the added events was chosen, and no other is changed."
                          : "No event was chosen, so none is changed.");
    }
    std::vector<std::size_t> listed = namesSome(options) ? changed : chosenEvents(options, study, def, all);
    editEvents(study, def, changed, edit);
    return listed;
}

} // namespace

void runEvents(const EventsOptions& options, const std::stop_token& stop) {
    const bool isProject = stored::isProjectFile(options.input.file);
    const Output output(options.output, stop);
    const Study base = studyFor(options, isProject, stop);
    Study study = base;
    const SeriesDef def = seriesFor(options, study, isProject);
    const Series series = study.seriesOf(def);
    const std::vector<std::size_t> listed = changeEvents(options, study, def, isProject);
    const Result list = listOf(options, study, def, listed);
    if (const std::vector<std::string> elsewhere = eventsElsewhere(study, def); !elsewhere.empty() && !options.beyond) {
        printNotice(fmt::format("{} Reach another file's with --file NAME, other rows' with \"--rows :\", and those "
                                "beyond the data with --beyond.",
                                fmt::join(elsewhere, " ")));
    }
    if (isProject && !study.saysTheSameAs(base)) {
        saveStudy(options.input.file, study, base);
    }
    output.write(series, list);
}

} // namespace refrain::cli
