// A result made ready for drawing. Built on a background thread, and never changed afterwards.
#pragma once

#include "engine/study/Analysis.h"
#include "ui/drawable/Highlight.h"
#include "ui/drawable/Lanes.h"

#include <QImage>

#include <map>

namespace refrain::ui {

struct ScoreTraces {
    MinMaxPyramid rows;
    std::vector<MinMaxPyramid> columns;
    std::vector<std::int64_t> peaks; ///< The row of each finding that scores highest.
};

struct ResultData {
    ResultData(std::shared_ptr<const Result> given, std::shared_ptr<const SeriesData> about,
               std::shared_ptr<const SeriesData> compared = nullptr, bool growing = false);

    [[nodiscard]] const std::vector<Finding>& findings() const { return result->findings; }
    [[nodiscard]] bool hasCurves() const { return !result->curves.empty(); }

    /// The finding's stretch with whatever it is compared with. Absent for one that is not on the series.
    [[nodiscard]] std::optional<Highlight> highlightOf(std::size_t finding) const;

    /// All members of one of the result's kinds.
    [[nodiscard]] Highlight highlightOfKind(const Finding& kind) const;

    /// Null when the column has no score of its own.
    [[nodiscard]] const MinMaxPyramid* scoreOf(std::size_t column) const;

    std::shared_ptr<const Result> result;
    const Analysis& analysis;
    std::shared_ptr<const SeriesData> series;
    std::shared_ptr<const SeriesData> other;               ///< Where matches that are elsewhere lie; may be null.
    bool partial;                                          ///< A better one is on its way.
    MinMaxPyramid curve;                                   ///< The first; empty when there is none.
    std::vector<MinMaxPyramid> overlays;                   ///< The curves after it that go over the series.
    Lanes channels;                                        ///< The result's.
    std::shared_ptr<const ScoreTraces> scores;             ///< Null when the result has none.
    std::vector<std::shared_ptr<const SeriesData>> others; ///< Those of the recipe. Empty when they are not at hand.
    QImage windowMap;                                      ///< The longest window at the top.
    std::vector<NamedSpan> band;
    PeriodMap periods;
    QImage periodCells; ///< A column for each period, with its first phase at the top.
    Extent periodRange; ///< The values at the ends of its colours.

private:
    [[nodiscard]] Highlight highlightOnSeries(const Finding& chosen) const;

    std::map<std::size_t, std::shared_ptr<const MinMaxPyramid>>
        m_matchedColumns; ///< Those of `other` that hold matches.
};

} // namespace refrain::ui
