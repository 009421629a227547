// One ranked list of anomalies, from every detector. docs/using/anomalies.md explains the scores.
//
//     for (const Anomaly& anomaly : findAnomalies(series).anomalies) { show(anomaly.position, anomaly.reasons); }
#pragma once

#include "engine/algorithms/Mask.h"
#include "engine/forecast/Forecast.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace refrain {

enum class Detector {
    Shape,        ///< Discords by normalised distance.
    Plain,        ///< Discords by plain distance, so that level and size count.
    KthNeighbour, ///< Discords by the third neighbour, for an anomaly that repeats.
    Forecast,     ///< The forecaster's surprise.
    Steps,        ///< Discords of the changes from row to row, by plain distance, so that jumps count.
    Roughness,    ///< Windows that are far rougher, or far smoother, than the typical one.
};

inline constexpr std::array allDetectors{Detector::Shape,    Detector::Plain, Detector::KthNeighbour,
                                         Detector::Forecast, Detector::Steps, Detector::Roughness};

/// "shape", "plain", "kth-neighbour", "forecast", "steps", "roughness".
constexpr std::string_view nameOf(Detector detector) {
    constexpr std::array<std::string_view, 6> names{"shape",    "plain", "kth-neighbour",
                                                    "forecast", "steps", "roughness"};
    return names.at(static_cast<std::size_t>(detector));
}

/// What one detector saw in one window.
struct Evidence {
    Detector detector = Detector::Shape;
    std::int64_t position = 0;
    std::int64_t length = 0;
    double value = 0;      ///< A distance, the root mean square of the surprise, or roughness over the typical.
    double timesUsual = 0; ///< The detector's peak over the level that its ordinary peaks reach.
    double score = 0;      ///< On the common scale, which ranks the list: the mean of `rarity` and the peak's lead.
    double rarity = 0;     ///< 2 means that about one series in 100 would have such a peak by chance.
};

struct Anomaly {
    std::int64_t position = 0; ///< With `length`, the window of the strongest evidence.
    std::int64_t length = 0;
    double score = 0;
    std::vector<Evidence> evidence;   ///< Strongest first, at most one a detector.
    std::vector<std::string> reasons; ///< A sentence for each piece of evidence.
    double rarity = 0;                ///< Summed from the evidence as the score is.
};

struct AnomalyList {
    std::vector<Anomaly> anomalies; ///< Best first. No two overlap.
    std::vector<std::int64_t> windows;
    std::vector<std::string> notices;
    std::shared_ptr<const Forecast> forecast = {}; ///< The one that the search made, for AnomalyOptions::forecast.
};

struct AnomalyOptions {
    int top = 10;
    std::optional<std::int64_t> window = std::nullopt; ///< The main window; absent for the suggested one.
    std::vector<Detector> detectors = {};              ///< Empty for all that suit the series' length.
    Mask mask = {};
    bool includeConstantWindows = false;
    /// Results for this series that are at hand and need not be computed again. Borrowed, and may be null. A profile
    /// of another kind or window is ignored.
    const ProfileResult* profile = nullptr;
    const Forecast* forecast = nullptr;
};

/// A series that is too short, flat or broken for a detector gives a notice, never an error. Throws Stopped, and
/// InputError for a window or device that cannot be used.
AnomalyList findAnomalies(const Series& series, const AnomalyOptions& options = {}, const Task& task = {});

} // namespace refrain
