#include "ui/models/Workspace.h"

#include "engine/analyses/Analyses.h"

#include <algorithm>
#include <span>
#include <utility>

namespace refrain::ui {
namespace {

/// How much is shown on each side of a finding, in windows.
constexpr double contextWindows = 3;

/// A pair further apart than this many windows would be two slivers, so only the first is shown.
constexpr std::int64_t widestPairWindows = 24;

/// The same choice after a change. An event that has gone, or that the label now hides, is no longer selected.
EventChoice followed(const EventChoice& choice, std::span<const ListedEvent> before,
                     std::span<const ListedEvent> after) {
    const bool hasLabel = choice.label && std::ranges::count(after, *choice.label, &ListedEvent::label) > 0;
    EventChoice next{{}, hasLabel ? choice.label : std::nullopt};
    const auto startOf = [](const ListedEvent& event) { return event.rows.begin; };
    for (const std::size_t place : choice.selected) {
        if (place >= before.size()) {
            continue;
        }
        // Those that start on one row keep their order.
        const auto was = std::ranges::equal_range(before, startOf(before[place]), {}, startOf);
        const auto now = std::ranges::equal_range(after, startOf(before[place]), {}, startOf);
        const auto same = was.size() == now.size() ? now.begin() + (&before[place] - was.data())
                                                   : std::ranges::find(now, before[place]);
        if (same != now.end() && same->label == next.label.value_or(same->label)) {
            next.selected.push_back(same - after.begin());
        }
    }
    return next;
}

} // namespace

void Workspace::setSeries(std::shared_ptr<const SeriesData> series) {
    if (series == m_series) {
        return;
    }
    setCursor(std::nullopt);
    setMarked(std::nullopt);
    setHighlight(std::nullopt);
    setResult(nullptr);
    m_hasGrown = false;
    setProfile(nullptr);
    setEventChoice({});
    m_pointedLane.reset();
    m_lanes = series && m_lanes && m_lanes->table == series->table ? m_lanes : nullptr;
    const bool sameRows = series && m_series && series->table->rows == m_series->table->rows &&
                          series->table->sourceName == m_series->table->sourceName;
    m_series = std::move(series);
    if (!sameRows) {
        m_view.reset(m_series ? m_series->series.size() : 0);
    }
    emit seriesChanged();
}

void Workspace::growSeries(std::shared_ptr<const SeriesData> series) {
    m_series = std::move(series);
    m_hasGrown = m_profile != nullptr;
    m_view.grow(m_series->series.size());
    emit seriesChanged();
}

void Workspace::setReference(std::shared_ptr<const SeriesData> reference) {
    if (reference != m_reference) {
        m_reference = std::move(reference);
        emit referenceChanged();
    }
}

void Workspace::setProfile(std::shared_ptr<const ProfileData> profile) {
    // The discords that were found ahead of a run stay while it goes on.
    const bool isSameRun = profile && m_profile && m_profile->state == ProfileState::Running;
    if (const bool isExtended = std::exchange(m_hasGrown, false) && profile; !isSameRun && !isExtended) {
        if (m_tab == nullptr) {
            setHighlight(std::nullopt);
        }
        setList(FindingKind::Repeat, nullptr);
        setList(FindingKind::Anomaly, nullptr);
    }
    m_profile = std::move(profile);
    emit profileChanged();
}

void Workspace::setList(FindingKind which, std::shared_ptr<const ResultData> shown) {
    const std::shared_ptr<const ResultData> list = std::move(shown);
    if (list == this->list(which)) {
        return;
    }
    const std::optional<Highlight> selected = m_selection && m_selection->list == which ? m_highlight : std::nullopt;
    if (selected) {
        point(std::nullopt, std::nullopt, Reveal::No);
    }
    if (which == FindingKind::Anomaly) {
        chooseKind({});
    }
    const std::shared_ptr<const ResultData> before = std::exchange(m_lists.at(static_cast<std::size_t>(which)), list);
    emit listChanged(which);
    if (selected && list) {
        const RowRange rows{selected->positions[0], selected->positions[0] + selected->window};
        // One finding may lie inside another, so the one that fits best is the same.
        const auto same = std::ranges::max_element(list->findings(), {}, [&](const Finding& each) {
            return static_cast<double>(each.rows().within(rows).size()) /
                   static_cast<double>(each.length + rows.size());
        });
        if (same != list->findings().end() && overlap(same->rows(), rows)) {
            select(Selection{which, static_cast<int>(same - list->findings().begin())}, Reveal::No);
        }
        if (!m_selection && before->partial) {
            Highlight dropped = *selected;
            dropped.title = tr("No longer listed");
            setHighlight(std::move(dropped), Reveal::No);
        }
    }
}

const ResultData* Workspace::inFront() const {
    return (m_tab != nullptr ? m_result : list(m_selection ? m_selection->list : FindingKind::Anomaly)).get();
}

bool Workspace::showsEvents() const {
    return m_tab != nullptr && m_tab->id == listOf(Subject::Events).id;
}

const Finding* Workspace::highlightedFinding() const {
    if (!m_highlight || inFront() == nullptr) {
        return nullptr;
    }
    const std::vector<Finding>& findings = inFront()->findings();
    const auto found = std::ranges::find_if(findings, [this](const Finding& each) {
        return each.position == m_highlight->positions[0] && each.length == m_highlight->window && !each.outside;
    });
    return found != findings.end() ? &*found : nullptr;
}

std::vector<std::int64_t> Workspace::selectedPositions() const {
    return m_highlight ? m_highlight->positions : std::vector<std::int64_t>();
}

void Workspace::setHighlight(std::optional<Highlight> highlight, Reveal reveal) {
    point(std::nullopt, std::move(highlight), reveal);
}

void Workspace::select(std::optional<Selection> selection, Reveal reveal) {
    if (selection) {
        showTab(nullptr);
        const ResultData* shown = list(selection->list).get();
        if (shown == nullptr || selection->rank < 0 || selection->rank >= std::ssize(shown->findings())) {
            selection.reset();
        } else if (!isListed(*selection)) {
            setKind({});
        }
    }
    point(selection, selection ? list(selection->list)->highlightOf(selection->rank) : std::nullopt, reveal);
}

void Workspace::chooseKind(const std::string& label) {
    const ResultData* anomalies = list(FindingKind::Anomaly).get();
    const std::span<const Finding> kinds =
        anomalies != nullptr ? anomalies->result->kinds() : std::span<const Finding>();
    const auto chosen = std::ranges::find(kinds, label, &Finding::label);
    setKind(chosen != kinds.end() ? label : std::string());
    if (anomalies != nullptr && chosen != kinds.end()) {
        showTab(nullptr);
        setMarked(std::nullopt);
        setHighlight(anomalies->highlightOfKind(*chosen), Reveal::No);
    } else if (m_highlight && m_highlight->role == Highlight::Role::Kind) {
        setHighlight(std::nullopt);
    }
}

void Workspace::setKind(const std::string& label) {
    if (label != m_kind) {
        m_kind = label;
        emit kindChanged();
    }
}

bool Workspace::isListed(Selection finding) const {
    return finding.list != FindingKind::Anomaly || m_kind.empty() ||
           list(finding.list)->findings()[finding.rank].kindLabel() == m_kind;
}

void Workspace::setPointedLane(std::optional<std::size_t> column) {
    m_pointedLane = column;
    emit lanePointed();
}

void Workspace::point(std::optional<Selection> selection, std::optional<Highlight> highlight, Reveal reveal) {
    if (selection != m_selection || highlight != m_highlight) {
        m_selection = selection;
        m_highlight = std::move(highlight);
        emit selectionChanged();
    }
    if (!m_highlight) {
        return;
    }
    const std::vector<std::int64_t> positions = m_highlight->positions;
    m_occurrence = positions[0];
    if (reveal == Reveal::No) {
        return;
    }
    setMarked(std::nullopt);
    const bool showPair = m_highlight->role == Highlight::Role::Repeats && positions.size() > 1 &&
                          std::abs(positions[1] - positions[0]) <= widestPairWindows * m_highlight->window;
    const auto [first, last] = std::minmax(positions[0], positions[showPair ? 1 : 0]);
    bringIntoView(first, last);
}

void Workspace::stepOccurrence(int direction) {
    std::vector<std::int64_t> positions = selectedPositions();
    if (positions.empty()) {
        return;
    }
    std::sort(positions.begin(), positions.end());
    const std::int64_t count = std::ssize(positions);
    const std::int64_t current = std::lower_bound(positions.begin(), positions.end(), m_occurrence) - positions.begin();
    m_occurrence = positions[(current + direction + count) % count];
    bringIntoView(m_occurrence, m_occurrence);
}

void Workspace::setCursor(std::optional<std::int64_t> position) {
    if (position != m_cursor) {
        m_cursor = position;
        emit cursorMoved();
    }
}

void Workspace::setAnnotations(ShownAnnotations annotations) {
    if (annotations != m_annotations) {
        const ShownAnnotations before = std::exchange(m_annotations, std::move(annotations));
        setEventChoice(followed(m_eventChoice, before.events, m_annotations.events));
        emit annotationsChanged();
    }
}

void Workspace::setEventChoice(EventChoice choice) {
    if (choice != m_eventChoice) {
        m_eventChoice = std::move(choice);
        emit eventChoiceChanged();
    }
}

void Workspace::setLanes(std::shared_ptr<const Lanes> lanes) {
    if (lanes != m_lanes) {
        m_lanes = std::move(lanes);
        m_pointedLane.reset();
        emit lanesChanged();
    }
}

void Workspace::setMarked(std::optional<RowRange> rows, bool marking) {
    if (rows != m_marked || marking != m_marking) {
        m_marked = rows;
        m_marking = marking;
        emit markedChanged();
    }
}

std::optional<RowRange> Workspace::chosenRows() const {
    if (m_marked || !m_highlight) {
        return m_marked;
    }
    return RowRange{m_highlight->positions[0], m_highlight->positions[0] + m_highlight->window};
}

void Workspace::showTab(const Analysis* analysis) {
    if (analysis != m_tab) {
        setHighlight(std::nullopt);
        m_tab = analysis;
        setResult(nullptr);
        emit tabChanged();
    }
}

const Parameter* Workspace::draggedParameter() const {
    return m_tab != nullptr ? m_tab->parameter(ParameterType::Rows, ParameterScope::Own) : nullptr;
}

void Workspace::setResult(std::shared_ptr<const ResultData> result) {
    if (result != m_result) {
        m_result = std::move(result);
        emit resultChanged();
    }
}

void Workspace::bringIntoView(std::int64_t firstPosition, std::int64_t lastPosition) {
    const double margin = contextWindows * static_cast<double>(m_highlight->window + 2 * m_highlight->context);
    m_view.jumpTo({static_cast<double>(firstPosition) - margin,
                   static_cast<double>(lastPosition + m_highlight->window) + margin});
}

} // namespace refrain::ui
