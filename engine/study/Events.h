// Stretches that the analyst keeps, labels and judges: matches, findings, or known events from a file.
//
//     addEvents(study, series, eventsFrom(*matches, study.seriesOf(series)));
//     editEvents(study, series, places, {.label = "early", .verdict = Verdict::Accepted});
#pragma once

#include "engine/study/Annotations.h"
#include "engine/study/Result.h"

#include <functional>

namespace refrain {

/// "open", "accepted", "rejected".
std::string_view nameOf(Verdict verdict);

/// Those on the series in time order. Their places in this list name them below.
std::vector<ListedEvent> eventsOf(const Study& study, const SeriesDef& series);

/// One for each finding that lies on the series, and for each further occurrence of a motif.
std::vector<ListedEvent> eventsFrom(std::span<const Finding> findings, const Series& series, bool withMatches = false);

/// One that is there already, on the same rows and with no other label, only takes over what is given. Events that
/// differ all stay, and so do equal ones in one list. Returns the places of those that were given, in time order.
std::vector<std::size_t> addEvents(Study& study, const SeriesDef& series, std::span<const ListedEvent> events);

struct EventEdit {
    std::optional<std::string> label = std::nullopt;
    std::optional<Verdict> verdict = std::nullopt;
    bool removes = false;
};

void editEvents(Study& study, const SeriesDef& series, std::span<const std::size_t> places, const EventEdit& edit);

/// The same among those that the file no longer has rows for.
void editLostEvents(Study& study, SourceId source, const std::function<bool(const Annotation&)>& isChosen,
                    const EventEdit& edit);

/// A sentence for each file that has events which eventsOf() does not list.
std::vector<std::string> eventsElsewhere(const Study& study, const SeriesDef& series);

/// The label and the verdict of the event that covers the rows best. `events` are those of eventsOf().
std::optional<EventMark> eventOn(RowRange rows, std::span<const ListedEvent> events);

/// Gives each finding, and each occurrence of a motif, the label and the verdict of the event that covers it best.
Result withEventLabels(Result result, std::span<const ListedEvent> events);

} // namespace refrain
