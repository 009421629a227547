// Stretches that the analyst keeps, labels and judges: matches, findings, or known events from a file.
//
//     addEvents(study, series, eventsFrom(*matches, study.seriesOf(series)));
//     editEvents(study, series, places, {.label = "early", .verdict = Verdict::Accepted});
#pragma once

#include "engine/study/Annotations.h"
#include "engine/study/Result.h"

namespace refrain {

/// "open", "accepted", "rejected".
std::string_view nameOf(Verdict verdict);

/// Those on the series in time order. Their places in this list name them below.
std::vector<ListedEvent> eventsOf(const Study& study, const SeriesDef& series);

/// One for each finding that lies on the series, and for each further occurrence of a motif.
std::vector<ListedEvent> eventsFrom(std::span<const Finding> findings, const Series& series, bool withMatches = false);

/// An event that is already on the same rows and column only takes over a label or a verdict that is given.
void addEvents(Study& study, const SeriesDef& series, std::span<const ListedEvent> events);

struct EventEdit {
    std::optional<std::string> label = std::nullopt;
    std::optional<Verdict> verdict = std::nullopt;
    bool removes = false;
};

void editEvents(Study& study, const SeriesDef& series, std::span<const std::size_t> places, const EventEdit& edit);

/// Gives each finding, and each occurrence of a motif, the label and the verdict of the event that covers it best.
Result withEventLabels(Result result, std::span<const ListedEvent> events);

} // namespace refrain
