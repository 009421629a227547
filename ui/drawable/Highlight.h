// Windows to point out: every plot shades them, and the shape plot lays them over one another.
#pragma once

#include "engine/study/Pictures.h"
#include "ui/drawable/SeriesData.h"

#include <QString>

#include <vector>

namespace refrain::ui {

struct Highlight {
    enum class Role {
        Repeats,   ///< Occurrences of one shape, the closest pair first.
        Anomaly,   ///< An unusual window, and then what it is compared with.
        Neighbour, ///< Only for comparison.
        Kind,      ///< Like anomalies, a typical one first.
    };

    QString title = {};
    Role role = Role::Repeats;
    std::int64_t window = 0;
    std::vector<std::int64_t> positions = {}; ///< Where they start in the open series. Never empty.
    /// When set, one more window starts at `match` in this series, and has a plot of its own.
    std::shared_ptr<const SeriesData> matchSeries = nullptr;
    std::int64_t match = 0;
    bool normalised = true;                                ///< False when level and scale count.
    std::vector<std::size_t> columns = {};                 ///< The channels that take part, if it is about several.
    std::shared_ptr<const MinMaxPyramid> values = nullptr; ///< The channel whose shapes to show; null for the open one.
    std::int64_t context = 0;                              ///< The rows on either side that the shape plot adds.
    std::shared_ptr<const MinMaxPyramid> matchValues = nullptr; ///< As `values`, in `matchSeries`.
    std::vector<NamedSpan> typical = {};                        ///< The shape plot shows these instead.

    /// Whether no window is there only for comparison.
    [[nodiscard]] bool isOfEquals() const { return role == Role::Repeats || role == Role::Kind; }

    bool operator==(const Highlight&) const = default;
};

} // namespace refrain::ui
