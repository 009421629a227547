// What is on show of the study, and what the analyst is looking at. Panels observe this object and know nothing of one
// another. Nothing here is saved or undone.
#pragma once

#include "ui/drawable/Highlight.h"
#include "ui/drawable/Lanes.h"
#include "ui/drawable/ProfileData.h"
#include "ui/drawable/ResultData.h"
#include "ui/drawable/SeriesData.h"
#include "ui/models/ViewRange.h"

#include <QObject>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace refrain::ui {

enum class Reveal { Yes, No };

struct Selection {
    FindingKind list = FindingKind::Repeat;
    int rank = 0; ///< From 0.

    bool operator==(const Selection&) const = default;
};

/// The study's annotations, in positions of the series on show.
struct ShownAnnotations {
    std::vector<ListedNote> notes;
    FindingOptions picking;
    std::vector<RowRange> normal;
    std::vector<ListedEvent> events = {};

    bool operator==(const ShownAnnotations&) const = default;
};

/// What the table of events has made of them.
struct EventChoice {
    std::vector<std::size_t> selected; ///< Places among the events. They follow them when others come or go.
    std::optional<std::string> label;  ///< Only events with this label are listed and exported.
    bool operator==(const EventChoice&) const = default;
};

class Workspace : public QObject {
    Q_OBJECT

public:
    /// Each of these is null until there is one.
    [[nodiscard]] const std::shared_ptr<const SeriesData>& series() const { return m_series; }
    [[nodiscard]] const std::shared_ptr<const SeriesData>& reference() const { return m_reference; }
    [[nodiscard]] const std::shared_ptr<const ProfileData>& profile() const { return m_profile; }

    /// The main list of repeats or of anomalies. The anomalies start as a partial list. They are the profile's discords
    /// where it can have no anomaly list.
    [[nodiscard]] const std::shared_ptr<const ResultData>& list(FindingKind which) const {
        return m_lists.at(static_cast<std::size_t>(which));
    }

    /// Setting one drops what was derived from its predecessor. The same rows of the same file keep the view.
    void setSeries(std::shared_ptr<const SeriesData> series);
    /// The same series with more rows. What is on show stays until its successor comes.
    void growSeries(std::shared_ptr<const SeriesData> series);
    /// Whether the profile is still that from before the series grew.
    [[nodiscard]] bool hasGrown() const { return m_hasGrown; }
    void setReference(std::shared_ptr<const SeriesData> reference);
    void setProfile(std::shared_ptr<const ProfileData> profile);

    /// A selected stretch stays selected if the new list has it, at whatever rank, and otherwise stays highlighted. The
    /// view does not move.
    void setList(FindingKind which, std::shared_ptr<const ResultData> shown);

    [[nodiscard]] ViewRange& view() { return m_view; }
    [[nodiscard]] const ViewRange& view() const { return m_view; }

    [[nodiscard]] std::optional<Selection> selection() const { return m_selection; }

    /// The selected finding's windows, or those given to setHighlight().
    [[nodiscard]] const std::optional<Highlight>& highlight() const { return m_highlight; }

    /// Takes the place of the selection, and brings the first window into view.
    void setHighlight(std::optional<Highlight> highlight, Reveal reveal = Reveal::Yes);

    /// Where the highlighted windows start in the open series.
    [[nodiscard]] std::vector<std::int64_t> selectedPositions() const;

    /// Also shows the main lists, and brings the finding into view.
    void select(std::optional<Selection> selection, Reveal reveal = Reveal::Yes);

    /// The kind of anomaly to which the list is narrowed. Empty for all, and again whenever the list changes.
    [[nodiscard]] const std::string& kind() const { return m_kind; }
    /// Also highlights all its members.
    void chooseKind(const std::string& label);
    /// Whether that leaves the finding of this rank in its list.
    [[nodiscard]] bool isListed(Selection finding) const;

    /// Brings the next (+1) or the previous (-1) of the selected windows into view, in time order.
    void stepOccurrence(int direction);

    /// The position under the crosshair.
    [[nodiscard]] std::optional<std::int64_t> cursor() const { return m_cursor; }
    void setCursor(std::optional<std::int64_t> position);

    [[nodiscard]] const ShownAnnotations& annotations() const { return m_annotations; }
    void setAnnotations(ShownAnnotations annotations);

    [[nodiscard]] const EventChoice& eventChoice() const { return m_eventChoice; }
    void setEventChoice(EventChoice choice);

    /// Those that the analyst asked for. May be null.
    [[nodiscard]] const Lanes* lanes() const { return m_lanes.get(); }
    void setLanes(std::shared_ptr<const Lanes> lanes);
    /// The column of the lane that was last clicked.
    [[nodiscard]] std::optional<std::size_t> pointedLane() const { return m_pointedLane; }
    void setPointedLane(std::optional<std::size_t> column);

    /// The rows that were dragged over. `marking` says that the drag goes on.
    [[nodiscard]] std::optional<RowRange> marked() const { return m_marked; }
    [[nodiscard]] bool isMarking() const { return m_marking; }
    void setMarked(std::optional<RowRange> rows, bool marking = false);

    /// The marked rows or, failing those, the first highlighted window.
    [[nodiscard]] std::optional<RowRange> chosenRows() const;

    /// The analysis whose tab is in front. Null while the main lists are.
    [[nodiscard]] const Analysis* tab() const { return m_tab; }
    void showTab(const Analysis* analysis);

    /// The parameter of that analysis which a plain drag over the series sets. Null when there is none.
    [[nodiscard]] const Parameter* draggedParameter() const;

    /// That tab's. May be null.
    [[nodiscard]] const std::shared_ptr<const ResultData>& result() const { return m_result; }
    void setResult(std::shared_ptr<const ResultData> result);

    [[nodiscard]] bool showsEvents() const;
    /// The finding of inFront() that is highlighted. May be null.
    [[nodiscard]] const Finding* highlightedFinding() const;
    /// That result, or the list of the selection, or the anomalies. May be null.
    [[nodiscard]] const ResultData* inFront() const;

signals:
    void seriesChanged();
    void referenceChanged();
    void profileChanged();
    void listChanged(refrain::FindingKind which);
    void annotationsChanged();
    void markedChanged();
    void eventChoiceChanged();
    void lanesChanged();
    void lanePointed();
    void kindChanged();
    void tabChanged();
    void resultChanged();
    void selectionChanged();
    void cursorMoved();

private:
    void point(std::optional<Selection> selection, std::optional<Highlight> highlight, Reveal reveal);
    void setKind(const std::string& label);
    void bringIntoView(std::int64_t firstPosition, std::int64_t lastPosition);

    std::shared_ptr<const SeriesData> m_series;
    std::shared_ptr<const SeriesData> m_reference;
    std::shared_ptr<const ProfileData> m_profile;
    std::array<std::shared_ptr<const ResultData>, 2> m_lists;
    ViewRange m_view;
    std::optional<Selection> m_selection;
    std::string m_kind;
    std::optional<Highlight> m_highlight;
    std::int64_t m_occurrence = 0; ///< The selected window that was last brought into view.
    std::optional<std::int64_t> m_cursor;
    ShownAnnotations m_annotations;
    std::optional<RowRange> m_marked;
    bool m_marking = false;
    bool m_hasGrown = false;
    EventChoice m_eventChoice;
    std::shared_ptr<const Lanes> m_lanes;
    std::optional<std::size_t> m_pointedLane;
    const Analysis* m_tab = nullptr;
    std::shared_ptr<const ResultData> m_result;
};

} // namespace refrain::ui
