#include "ui/models/Workspace.h"

#include <algorithm>

namespace refrain::ui {
namespace {

/// How much is shown on each side of a finding, in windows.
constexpr double contextWindows = 3;

/// A pair further apart than this many windows would be two slivers, so only the first is shown.
constexpr std::int64_t widestPairWindows = 24;

} // namespace

QString findingName(Selection finding) {
    return (finding.kind == FindingKind::Motif ? u'M' : u'A') + QString::number(finding.rank + 1);
}

void Workspace::setSeries(std::shared_ptr<const SeriesData> series) {
    setCursor(std::nullopt);
    setProfile(nullptr);
    const bool sameTable = series && m_series && series->table == m_series->table;
    m_series = std::move(series);
    if (!sameTable) {
        m_view.reset(m_series ? m_series->series.size() : 0);
    }
    emit seriesChanged();
}

void Workspace::setProfile(std::shared_ptr<const ProfileData> profile) {
    setHighlight(std::nullopt);
    setFindings(nullptr);
    m_profile = std::move(profile);
    emit profileChanged();
}

void Workspace::setFindings(std::shared_ptr<const Findings> findings) {
    if (findings != m_findings) {
        select(std::nullopt);
        m_findings = std::move(findings);
        emit findingsChanged();
    }
}

std::vector<std::int64_t> Workspace::selectedPositions() const {
    return m_highlight ? m_highlight->positions : std::vector<std::int64_t>();
}

Highlight Workspace::highlightOf(Selection selection) const {
    Highlight shown{.title = findingName(selection),
                    .window = m_findings->window,
                    .normalised = m_findings->spec.metric == Metric::Normalised};
    if (selection.kind == FindingKind::Motif) {
        shown.positions = m_findings->motifs[selection.rank].positions;
    } else {
        const Discord& discord = m_findings->discords[selection.rank];
        shown.role = Highlight::Role::Anomaly;
        shown.positions = {discord.position};
        if (discord.neighbour != noNeighbour) {
            shown.positions.push_back(discord.neighbour);
        }
    }
    if (m_profile && m_profile->against && shown.positions.size() > 1) {
        shown.matchSeries = m_profile->against;
        shown.match = shown.positions[1];
        shown.positions.resize(1);
    }
    return shown;
}

void Workspace::setHighlight(std::optional<Highlight> highlight) {
    point(std::nullopt, std::move(highlight));
}

void Workspace::select(std::optional<Selection> selection) {
    if (selection) {
        const bool isMotif = selection->kind == FindingKind::Motif;
        if (!m_findings || selection->rank < 0 ||
            selection->rank >= (isMotif ? std::ssize(m_findings->motifs) : std::ssize(m_findings->discords))) {
            selection.reset();
        }
    }
    point(selection, selection ? std::optional(highlightOf(*selection)) : std::nullopt);
}

void Workspace::point(std::optional<Selection> selection, std::optional<Highlight> highlight) {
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
    const bool showPair = m_highlight->role == Highlight::Role::Repeats && positions.size() > 1 &&
                          std::abs(positions[1] - positions[0]) <= widestPairWindows * m_highlight->window;
    const auto [first, last] = std::minmax(positions[0], positions[showPair ? 1 : 0]);
    reveal(first, last);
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
    reveal(m_occurrence, m_occurrence);
}

void Workspace::setCursor(std::optional<std::int64_t> position) {
    if (position != m_cursor) {
        m_cursor = position;
        emit cursorMoved();
    }
}

void Workspace::reveal(std::int64_t firstPosition, std::int64_t lastPosition) {
    const auto window = static_cast<double>(m_highlight->window);
    m_view.jumpTo({static_cast<double>(firstPosition) - contextWindows * window,
                   static_cast<double>(lastPosition) + (contextWindows + 1) * window});
}

} // namespace refrain::ui
