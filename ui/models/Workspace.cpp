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
    setMarked(std::nullopt);
    explore(std::nullopt);
    m_keptAnswers.clear();
    setProfile(nullptr);
    const bool sameTable = series && m_series && series->table == m_series->table;
    m_series = std::move(series);
    if (!sameTable) {
        m_view.reset(m_series ? m_series->series.size() : 0);
        m_annotations = {};
        emit tableChanged();
    }
    emit seriesChanged();
}

void Workspace::setProfile(std::shared_ptr<const ProfileData> profile) {
    if (!m_exploring) {
        setHighlight(std::nullopt);
    }
    setFindings(nullptr);
    m_profile = std::move(profile);
    emit profileChanged();
}

void Workspace::setFindings(std::shared_ptr<const Findings> findings) {
    if (findings != m_findings) {
        if (!m_exploring) {
            select(std::nullopt);
        }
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

void Workspace::setHighlight(std::optional<Highlight> highlight, Reveal reveal) {
    point(std::nullopt, std::move(highlight), reveal);
}

void Workspace::select(std::optional<Selection> selection) {
    if (selection) {
        explore(std::nullopt);
        const bool isMotif = selection->kind == FindingKind::Motif;
        if (!m_findings || selection->rank < 0 ||
            selection->rank >= (isMotif ? std::ssize(m_findings->motifs) : std::ssize(m_findings->discords))) {
            selection.reset();
        }
    }
    point(selection, selection ? std::optional(highlightOf(*selection)) : std::nullopt);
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

void Workspace::setAnnotations(Annotations annotations) {
    m_annotations = std::move(annotations);
    emit annotationsChanged();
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

void Workspace::explore(std::optional<QuestionKind> kind) {
    if (kind != m_exploring) {
        setHighlight(std::nullopt);
        m_exploring = kind;
        hideAnswer();
        emit exploringChanged();
    }
}

std::shared_ptr<const AnswerData> Workspace::keptAnswer(QuestionKind kind) const {
    const auto kept = m_keptAnswers.find(kind);
    return kept != m_keptAnswers.end() ? kept->second : nullptr;
}

void Workspace::setAnswer(const std::shared_ptr<const AnswerData>& answer) {
    if (!answer->partial && std::exchange(m_keptAnswers[answer->kind()], answer) != answer) {
        emit answerKept(answer->kind());
    }
    if (m_exploring == answer->kind()) {
        m_answer = answer;
        emit answerChanged();
    }
}

void Workspace::hideAnswer() {
    m_answer = nullptr;
    emit answerChanged();
}

void Workspace::bringIntoView(std::int64_t firstPosition, std::int64_t lastPosition) {
    const auto window = static_cast<double>(m_highlight->window);
    m_view.jumpTo({static_cast<double>(firstPosition) - contextWindows * window,
                   static_cast<double>(lastPosition) + (contextWindows + 1) * window});
}

} // namespace refrain::ui
