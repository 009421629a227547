#include "engine/study/Events.h"

#include "engine/study/Study.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace refrain {
namespace {

/// The places in `study.annotations` of what eventsOf() lists.
std::vector<std::size_t> eventPlaces(const Study& study, const SeriesDef& series) {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < study.annotations.size(); ++place) {
        if (study.annotations[place].kind == AnnotationKind::Event && positionsOf(study.annotations[place], series)) {
            places.push_back(place);
        }
    }
    std::ranges::stable_sort(places, {},
                             [&](std::size_t place) { return study.annotations[place].rowsIn(series.source)->begin; });
    return places;
}

bool isEqualEvent(const Annotation& kept, const ListedEvent& event) {
    return kept.label == event.label && kept.text == event.detail && kept.column == event.column;
}

/// What one of them leaves empty is no difference. Nor is the detail of a finding, which is not the analyst's.
bool mayBeSameEvent(const Annotation& kept, const ListedEvent& event) {
    const auto agree = [](const std::string& a, const std::string& b) { return a.empty() || b.empty() || a == b; };
    return agree(kept.label, event.label) && agree(kept.column, event.column) &&
           (event.label.empty() || agree(kept.text, event.detail));
}

template <typename Predicate>
void editAnnotations(Study& study, const EventEdit& edit, const Predicate& isChosen) {
    std::vector<Annotation> before = std::exchange(study.annotations, {});
    for (std::size_t place = 0; place < before.size(); ++place) {
        Annotation& each = before[place];
        if (isChosen(place, each)) {
            if (edit.removes) {
                continue;
            }
            each.label = edit.label.value_or(each.label);
            each.verdict = edit.verdict.value_or(each.verdict);
        }
        study.annotations.push_back(std::move(each));
    }
}

std::int64_t longestOf(std::span<const ListedEvent> events) {
    std::int64_t longest = 0;
    for (const ListedEvent& event : events) {
        longest = std::max(longest, event.rows.size());
    }
    return longest;
}

/// It must cover half of the shorter of the two. Of equals, one with something to say comes first.
std::optional<EventMark> markFor(RowRange rows, std::span<const ListedEvent> events, std::int64_t longest) {
    std::optional<EventMark> mark;
    std::pair best{false, 0.0};
    auto event = std::ranges::lower_bound(events, rows.begin - longest, {},
                                          [](const ListedEvent& each) { return each.rows.begin; });
    for (; event != events.end() && event->rows.begin < rows.end; ++event) {
        const std::int64_t shared = event->rows.within(rows).empty() ? 0 : event->rows.within(rows).size();
        const std::pair fit{!event->label.empty() || event->verdict != Verdict::Open,
                            static_cast<double>(shared) / static_cast<double>(rows.size() + event->rows.size())};
        if (2 * shared >= std::min(rows.size(), event->rows.size()) && fit > best) {
            best = fit;
            mark = {event->label, event->verdict};
        }
    }
    return mark;
}

} // namespace

std::string_view nameOf(Verdict verdict) {
    return std::array{"open", "accepted", "rejected"}.at(static_cast<std::size_t>(verdict));
}

std::vector<ListedEvent> eventsOf(const Study& study, const SeriesDef& series) {
    std::vector<ListedEvent> events;
    for (const std::size_t place : eventPlaces(study, series)) {
        const Annotation& each = study.annotations[place];
        events.push_back({*positionsOf(each, series), each.label, each.verdict, each.text, each.column, each.isMatch});
    }
    return events;
}

std::vector<ListedEvent> eventsFrom(std::span<const Finding> findings, const Series& series, bool withMatches) {
    std::vector<ListedEvent> events;
    for (const Finding& finding : findings) {
        for (std::size_t at = 0; at <= (withMatches && !finding.matchesAreElsewhere ? finding.matches.size() : 0);
             ++at) {
            if (!finding.outside) {
                events.push_back({.rows = finding.rowsOf(at),
                                  .detail = withMatches && finding.kind == FindingKind::Repeat
                                                ? "An occurrence of " + finding.label + '.'
                                                : finding.detail(),
                                  .column = finding.column ? series.table().label(*finding.column) : "",
                                  .isMatch = finding.kind == FindingKind::Repeat});
            }
        }
    }
    return events;
}

std::vector<std::size_t> addEvents(Study& study, const SeriesDef& series, std::span<const ListedEvent> events) {
    std::multimap<std::pair<std::int64_t, std::int64_t>, std::size_t> unclaimed;
    for (const std::size_t place : eventPlaces(study, series)) {
        const RowRange rows = *positionsOf(study.annotations[place], series);
        unclaimed.insert({{rows.begin, rows.end}, place});
    }
    std::vector<std::optional<std::size_t>> targets(events.size());
    for (const auto isSame : {isEqualEvent, mayBeSameEvent}) {
        for (std::size_t at = 0; at < events.size(); ++at) {
            const auto [first, last] = unclaimed.equal_range({events[at].rows.begin, events[at].rows.end});
            const auto found = std::find_if(
                first, last, [&](const auto& each) { return isSame(study.annotations[each.second], events[at]); });
            if (!targets[at] && found != last) {
                targets[at] = found->second;
                unclaimed.erase(found);
            }
        }
    }
    Annotator annotator(study, series);
    std::vector<bool> isGiven(study.annotations.size() + events.size());
    for (std::size_t at = 0; at < events.size(); ++at) {
        const ListedEvent& event = events[at];
        const std::size_t target = targets[at].value_or(study.annotations.size());
        if (!targets[at]) {
            annotator.add(AnnotationKind::Event, event.rows);
            study.annotations.back().column = event.column;
            study.annotations.back().isMatch = event.isMatch;
        }
        Annotation& kept = study.annotations[target];
        kept.label = event.label.empty() ? kept.label : event.label;
        kept.text = kept.text.empty() ? event.detail : kept.text;
        kept.verdict = event.verdict == Verdict::Open ? kept.verdict : event.verdict;
        isGiven[target] = true;
    }
    const std::vector<std::size_t> all = eventPlaces(study, series);
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < all.size(); ++place) {
        if (isGiven[all[place]]) {
            places.push_back(place);
        }
    }
    return places;
}

void editEvents(Study& study, const SeriesDef& series, std::span<const std::size_t> places, const EventEdit& edit) {
    const std::vector<std::size_t> all = eventPlaces(study, series);
    std::vector<bool> isChosen(study.annotations.size());
    for (const std::size_t place : places) {
        isChosen[all.at(place)] = true;
    }
    editAnnotations(study, edit, [&](std::size_t place, const Annotation& /*event*/) { return isChosen[place]; });
}

void editLostEvents(Study& study, SourceId source, const std::function<bool(const Annotation&)>& isChosen,
                    const EventEdit& edit) {
    editAnnotations(study, edit, [&](std::size_t /*place*/, const Annotation& each) {
        return each.kind == AnnotationKind::Event && each.source == source && !each.rows && isChosen(each);
    });
}

std::vector<std::string> eventsElsewhere(const Study& study, const SeriesDef& series) {
    std::map<std::pair<SourceId, bool>, std::size_t> counts;
    for (const Annotation& each : study.annotations) {
        if (each.kind == AnnotationKind::Event && !positionsOf(each, series)) {
            ++counts[{each.source, !each.rows && study.source(each.source).table}];
        }
    }
    std::vector<std::string> sentences;
    for (const auto& [where, count] : counts) {
        const auto [source, isLost] = where;
        sentences.push_back(
            fmt::format("{} more {} {} {}.", count, count == 1 ? "event lies" : "events lie",
                        isLost ? "beyond the present data of" : (source == series.source ? "in other rows of" : "in"),
                        study.source(source).name()));
    }
    return sentences;
}

std::optional<EventMark> eventOn(RowRange rows, std::span<const ListedEvent> events) {
    return markFor(rows, events, longestOf(events));
}

Result withEventLabels(Result result, std::span<const ListedEvent> events) {
    for (std::shared_ptr<const Result>& part : result.parts) {
        part = events.empty() ? part : std::make_shared<const Result>(withEventLabels(*part, events));
    }
    const std::int64_t longest = longestOf(events);
    for (Finding& finding : result.findings) {
        if (events.empty() || !finding.events.empty() || finding.outside) {
            continue;
        }
        for (std::size_t at = 0; at <= (finding.matchesAreElsewhere ? 0 : finding.matches.size()); ++at) {
            finding.events.push_back(markFor(finding.rowsOf(at), events, longest));
        }
    }
    return result;
}

} // namespace refrain
