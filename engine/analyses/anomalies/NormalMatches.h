// The normal stretch that an anomaly is compared with.
#pragma once

#include "engine/profile/Task.h"
#include "engine/study/Finding.h"

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace refrain::analyses {

/// The rows on either side with which an anomaly is matched and drawn, since a few rows alone match anything.
constexpr std::int64_t contextOf(std::int64_t length) {
    return length < 32 ? (33 - length) / 2 : 0;
}

/// Its rows with that context.
inline RowRange windowOf(const Finding& anomaly, const Series& series) {
    return widened(anomaly.rows(), contextOf(anomaly.length)).within({0, series.size()});
}

inline bool isConfident(const Finding& anomaly) {
    return cellOr(anomaly.cells, "confident", false);
}

struct NormalMatch {
    std::optional<std::int64_t> position = std::nullopt; ///< Of the row that stands for the anomaly's first.
    bool isElsewhere = false;                            ///< It lies in the normal recording.
    double meanSquare = HUGE_VAL;                        ///< Of the difference, with the levels taken out.
};

/// What the analyst has said of the rows.
struct KnownRows {
    std::vector<RowRange> normal = {};
    std::optional<Series> normalSeries = std::nullopt;
    std::vector<RowRange> leftOut = {}; ///< Masked or rejected.
};

class NormalMatcher {
public:
    NormalMatcher(const Series& series, std::span<const Finding> anomalies, const KnownRows& known);

    /// The nearest by shape and size, within the normal rows or recording if there are any. It overlaps no confident
    /// anomaly, and no other while there is room. In a long series only the rows around the anomaly are searched, and
    /// fewer when there are many anomalies.
    [[nodiscard]] NormalMatch matchOf(const Finding& anomaly, const Task& task) const;

private:
    struct Ground {
        Series series;
        std::vector<RowRange> free; ///< In order, and apart.
        bool isElsewhere = false;
    };

    [[nodiscard]] NormalMatch matchIn(const Ground& ground, const Finding& anomaly, const Task& task) const;

    Series m_series;
    std::vector<Ground> m_grounds; ///< The first that has room gives the match.
    std::int64_t m_rowsToSearch;
};

} // namespace refrain::analyses
