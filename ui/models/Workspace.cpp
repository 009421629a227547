#include "ui/models/Workspace.h"

#include <algorithm>

namespace refrain::ui {
namespace {

/// How much is shown on each side of a finding, in windows.
constexpr double contextWindows = 3;

/// A pair further apart than this many windows would be two slivers, so only the first is shown.
constexpr std::int64_t widestPairWindows = 24;

} // namespace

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
    if (!m_selection) {
        return {};
    }
    if (m_selection->kind == FindingKind::Motif) {
        return m_findings->motifs[m_selection->rank].positions;
    }
    const Discord& discord = m_findings->discords[m_selection->rank];
    if (discord.neighbour == noNeighbour) {
        return {discord.position};
    }
    return {discord.position, discord.neighbour};
}

void Workspace::select(std::optional<Selection> selection) {
    if (selection) {
        const bool isMotif = selection->kind == FindingKind::Motif;
        if (!m_findings || selection->rank < 0 ||
            selection->rank >= (isMotif ? std::ssize(m_findings->motifs) : std::ssize(m_findings->discords))) {
            selection.reset();
        }
    }
    if (selection != m_selection) {
        m_selection = selection;
        emit selectionChanged();
    }
    const std::vector<std::int64_t> positions = selectedPositions();
    if (positions.empty()) {
        return;
    }
    m_occurrence = positions[0];
    const bool showPair = m_selection->kind == FindingKind::Motif &&
                          positions[1] - positions[0] <= widestPairWindows * m_findings->window;
    reveal(positions[0], positions[showPair ? 1 : 0]);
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
    const auto window = static_cast<double>(m_findings->window);
    m_view.jumpTo({static_cast<double>(firstPosition) - contextWindows * window,
                   static_cast<double>(lastPosition) + (contextWindows + 1) * window});
}

} // namespace refrain::ui
