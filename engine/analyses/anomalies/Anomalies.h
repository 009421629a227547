// One ranked list of anomalies, from every detector. docs/using/anomalies.md explains the scores.
//
//     for (const Anomaly& anomaly : findAnomalies(series).anomalies) { show(anomaly.position, anomaly.reasons); }
#pragma once

#include "engine/analyses/forecast/Forecast.h"
#include "engine/profile/search/Mask.h"
#include "engine/study/Memo.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace refrain {

/// A project stores the number, so new ones go at the end.
enum class Detector {
    Shape,        ///< Discords by normalised distance.
    Plain,        ///< Discords by plain distance, so that level and size count.
    KthNeighbour, ///< Discords by the third neighbour, for an anomaly that repeats.
    Forecast,     ///< The forecaster's surprise. It runs only when named.
    Steps,        ///< Jumps from row to row.
    Roughness,    ///< Windows that are far rougher, or far smoother, than usual.
    Level,
    Spread,
    Trend,
    Spike,
    Stuck,
    Season,   ///< Values that are unusual for their time of day or week.
    Relation, ///< A column that stops following others.
    Outage,   ///< A long gap.
};

inline constexpr std::array allDetectors{
    Detector::Shape,     Detector::Plain,  Detector::KthNeighbour, Detector::Forecast, Detector::Steps,
    Detector::Roughness, Detector::Level,  Detector::Spread,       Detector::Trend,    Detector::Spike,
    Detector::Stuck,     Detector::Season, Detector::Relation,     Detector::Outage};

constexpr std::string_view nameOf(Detector detector) {
    constexpr std::array<std::string_view, allDetectors.size()> names{
        "shape",  "plain", "kth-neighbour", "forecast", "steps",  "roughness", "level",
        "spread", "trend", "spike",         "stuck",    "season", "relation",  "outage"};
    return names.at(static_cast<std::size_t>(detector));
}

/// What one detector saw in one window.
struct Evidence {
    Detector detector = Detector::Shape;
    std::int64_t position = 0;
    std::int64_t length = 0;
    double value = 0;      ///< The detector's own measure, with values in units of the column's spread.
    double timesUsual = 0; ///< `value` over that of an ordinary window.
    double score = 0;      ///< Its part in the entry's score.
    double rarity = 0;     ///< What the entry's would be with this alone.
};

struct Anomaly {
    std::int64_t position = 0; ///< With `length`, the extent of the anomaly.
    std::int64_t length = 0;
    double score = 0;
    std::vector<Evidence> evidence;   ///< The most telling first, at most one for a detector and column.
    std::vector<std::string> reasons; ///< A sentence for each of the first columns.
    double rarity = 0;                ///< 2 means that about one series in 100 has such an entry by chance.
    bool confident = false;
    std::vector<std::size_t> columns =
        {}; ///< Of AnomalyOptions::columns, those that take part, the most involved first.
    std::vector<std::int64_t> onsets = {}; ///< Where it starts in each of those.
    std::string what = {};                 ///< A word or two, such as "spike" or "stuck".

    [[nodiscard]] RowRange rows() const { return {position, position + length}; }
};

struct AnomalyList {
    std::vector<Anomaly> anomalies =
        {}; ///< Best first: all that are confident, and others up to `top`. A brief one may lie within a lasting one.
    std::vector<std::int64_t> windows = {};
    std::vector<std::string> notices = {};
    std::shared_ptr<const Forecast> forecast = {};      ///< The one that the search made, for AnomalyOptions::forecast.
    std::vector<double> scores = {};                    ///< For each row. NaN where it is missing or masked.
    std::vector<std::vector<double>> columnScores = {}; ///< The same for each of several columns.
    double threshold = 0;                               ///< A score is confident from here.
};

struct AnomalyOptions {
    int top = 10;
    std::optional<std::int64_t> window = std::nullopt; ///< The main window; absent for the suggested one.
    std::vector<Detector> detectors = {};              ///< Empty for all but the forecaster.
    Mask mask = {};
    bool includeConstantWindows = false;
    const Forecast* forecast = nullptr; ///< One of this series that is at hand. Borrowed, and may be null.
    std::vector<RowRange> normal = {};  ///< These rows are the reference, and are never reported.
    std::optional<Series> normalSeries = std::nullopt; ///< Likewise. Several columns are found in it by name.
    std::vector<std::size_t> columns = {}; ///< Of the series' table, for one list over all. Empty for the series alone.
    Memo memo = {};                        ///< Of searches that differ only in `top` and `window`.
};

/// A series that is too short, flat or broken for a detector gives a notice, never an error. Throws Stopped, and
/// InputError for a window, device, column or normal range that cannot be used.
AnomalyList findAnomalies(const Series& series, const AnomalyOptions& options = {}, const Task& task = {});

} // namespace refrain
