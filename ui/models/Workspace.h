// What is open: the series, its profile and findings, and what the analyst is looking at. Panels observe this
// object and know nothing of one another.
#pragma once

#include "engine/project/Project.h"
#include "ui/models/AnswerData.h"
#include "ui/models/Highlight.h"
#include "ui/models/ProfileData.h"
#include "ui/models/SeriesData.h"
#include "ui/models/ViewRange.h"

#include <QObject>

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace refrain::ui {

enum class FindingKind { Motif, Anomaly };

enum class Reveal { Yes, No };

struct Selection {
    FindingKind kind = FindingKind::Motif;
    int rank = 0; ///< From 0.

    bool operator==(const Selection&) const = default;
};

/// "M1" or "A1": what tables and plots call a finding.
QString findingName(Selection finding);

class Workspace : public QObject {
    Q_OBJECT

public:
    /// Each of these three is null until there is one.
    [[nodiscard]] const std::shared_ptr<const SeriesData>& series() const { return m_series; }
    [[nodiscard]] const std::shared_ptr<const ProfileData>& profile() const { return m_profile; }
    [[nodiscard]] const std::shared_ptr<const Findings>& findings() const { return m_findings; }

    /// Setting one drops what was derived from its predecessor. Another column of the same table keeps the view.
    void setSeries(std::shared_ptr<const SeriesData> series);
    void setProfile(std::shared_ptr<const ProfileData> profile);
    void setFindings(std::shared_ptr<const Findings> findings);

    [[nodiscard]] ViewRange& view() { return m_view; }
    [[nodiscard]] const ViewRange& view() const { return m_view; }

    [[nodiscard]] std::optional<Selection> selection() const { return m_selection; }

    /// The selected finding's windows, or those given to setHighlight().
    [[nodiscard]] const std::optional<Highlight>& highlight() const { return m_highlight; }

    /// Takes the place of the selection, and brings the first window into view.
    void setHighlight(std::optional<Highlight> highlight, Reveal reveal = Reveal::Yes);

    /// Where the highlighted windows start in the open series.
    [[nodiscard]] std::vector<std::int64_t> selectedPositions() const;

    /// Also brings the finding into view.
    void select(std::optional<Selection> selection);

    /// Brings the next (+1) or the previous (-1) of the selected windows into view, in time order.
    void stepOccurrence(int direction);

    /// The position under the crosshair.
    [[nodiscard]] std::optional<std::int64_t> cursor() const { return m_cursor; }
    void setCursor(std::optional<std::int64_t> position);

    /// They belong to the table, so another column keeps them. The notebook changes them with undo.
    [[nodiscard]] const Annotations& annotations() const { return m_annotations; }
    void setAnnotations(Annotations annotations);

    /// The rows that were dragged over. `marking` says that the drag goes on.
    [[nodiscard]] std::optional<RowRange> marked() const { return m_marked; }
    [[nodiscard]] bool isMarking() const { return m_marking; }
    void setMarked(std::optional<RowRange> rows, bool marking = false);

    /// The marked rows or, failing those, the first highlighted window.
    [[nodiscard]] std::optional<RowRange> chosenRows() const;

    /// Absent while the two lists are on show.
    [[nodiscard]] std::optional<QuestionKind> exploring() const { return m_exploring; }
    void explore(std::optional<QuestionKind> kind);

    /// The one on show, and the latest complete one of a kind. Either may be null.
    [[nodiscard]] const std::shared_ptr<const AnswerData>& answer() const { return m_answer; }
    [[nodiscard]] std::shared_ptr<const AnswerData> keptAnswer(QuestionKind kind) const;

    /// Keeps it if it is complete, and shows it if its kind is being explored.
    void setAnswer(const std::shared_ptr<const AnswerData>& answer);
    void hideAnswer();

signals:
    void tableChanged();
    void annotationsChanged();
    void markedChanged();
    void exploringChanged();
    void answerChanged();
    void answerKept(refrain::QuestionKind kind);
    void seriesChanged();
    void profileChanged();
    void findingsChanged();
    void selectionChanged();
    void cursorMoved();

private:
    [[nodiscard]] Highlight highlightOf(Selection selection) const;
    void point(std::optional<Selection> selection, std::optional<Highlight> highlight, Reveal reveal = Reveal::Yes);
    void bringIntoView(std::int64_t firstPosition, std::int64_t lastPosition);

    std::shared_ptr<const SeriesData> m_series;
    std::shared_ptr<const ProfileData> m_profile;
    std::shared_ptr<const Findings> m_findings;
    ViewRange m_view;
    std::optional<Selection> m_selection;
    std::optional<Highlight> m_highlight;
    std::int64_t m_occurrence = 0; ///< The selected window that was last brought into view.
    std::optional<std::int64_t> m_cursor;
    Annotations m_annotations;
    std::optional<RowRange> m_marked;
    bool m_marking = false;
    std::optional<QuestionKind> m_exploring;
    std::shared_ptr<const AnswerData> m_answer;
    std::map<QuestionKind, std::shared_ptr<const AnswerData>> m_keptAnswers;
};

} // namespace refrain::ui
