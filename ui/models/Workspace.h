// What is open: the series, its profile and findings, and what the analyst is looking at. Panels observe this
// object and know nothing of one another.
#pragma once

#include "engine/analysis/Findings.h"
#include "ui/models/Highlight.h"
#include "ui/models/ProfileData.h"
#include "ui/models/SeriesData.h"
#include "ui/models/ViewRange.h"

#include <QObject>

#include <memory>
#include <optional>
#include <vector>

namespace refrain::ui {

enum class FindingKind { Motif, Anomaly };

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
    void setHighlight(std::optional<Highlight> highlight);

    /// Where the highlighted windows start in the open series.
    [[nodiscard]] std::vector<std::int64_t> selectedPositions() const;

    /// Also brings the finding into view.
    void select(std::optional<Selection> selection);

    /// Brings the next (+1) or the previous (-1) of the selected windows into view, in time order.
    void stepOccurrence(int direction);

    /// The position under the crosshair.
    [[nodiscard]] std::optional<std::int64_t> cursor() const { return m_cursor; }
    void setCursor(std::optional<std::int64_t> position);

signals:
    void seriesChanged();
    void profileChanged();
    void findingsChanged();
    void selectionChanged();
    void cursorMoved();

private:
    [[nodiscard]] Highlight highlightOf(Selection selection) const;
    void point(std::optional<Selection> selection, std::optional<Highlight> highlight);
    void reveal(std::int64_t firstPosition, std::int64_t lastPosition);

    std::shared_ptr<const SeriesData> m_series;
    std::shared_ptr<const ProfileData> m_profile;
    std::shared_ptr<const Findings> m_findings;
    ViewRange m_view;
    std::optional<Selection> m_selection;
    std::optional<Highlight> m_highlight;
    std::int64_t m_occurrence = 0; ///< The selected window that was last brought into view.
    std::optional<std::int64_t> m_cursor;
};

} // namespace refrain::ui
