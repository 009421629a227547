#include "engine/anomalies/Anomalies.h"

#include "engine/algorithms/SuggestWindow.h"
#include "engine/anomalies/Detectors.h"
#include "engine/anomalies/Merge.h"
#include "engine/forecast/Training.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace refrain {
namespace {

constexpr std::int64_t shortestSideWindow = 8;
constexpr std::int64_t longestSideWindow = 1000;

/// With fewer windows than this in the series, a longer window has too few peaks to be judged by.
constexpr std::int64_t leastLongWindows = 20;

/// Each profile takes time in the square of the length, so a longer series gets only two.
constexpr std::int64_t mostRowsForAllProfiles = 200'000;

/// Of the progress.
constexpr double forecastShare = 0.3;

/// Of a score, and of a rarity.
constexpr double leastNotable = 2;

std::vector<std::int64_t> windowsAround(std::int64_t window, std::int64_t rows) {
    std::vector<std::int64_t> windows;
    for (const std::int64_t part : {4, 2}) {
        const std::int64_t shorter = std::max(window / part, shortestSideWindow);
        if (3 * shorter <= 2 * window && (windows.empty() || shorter > windows.back())) {
            windows.push_back(shorter);
        }
    }
    windows.push_back(window);
    if (const std::int64_t longer = std::min({2 * window, rows / leastLongWindows, longestSideWindow});
        2 * longer >= 3 * window) {
        windows.push_back(longer);
    }
    return windows;
}

class AnomalySearch {
public:
    AnomalySearch(const Series& series, const AnomalyOptions& options, std::int64_t window)
        : m_series(series), m_options(options), m_window(window) {
        m_list.windows = windowsAround(window, series.size());
    }

    AnomalyList run(const Task& task) {
        const double split = uses(Detector::Forecast) ? 1 - forecastShare : 1;
        addDiscords(task.part(0, split));
        if (uses(Detector::Roughness)) {
            for (const std::int64_t window : m_list.windows) {
                add(anomalies::roughnessEvidence(m_series, window, m_options, task));
            }
        }
        if (uses(Detector::Forecast)) {
            addSurprise(task.part(split, 1));
        }
        task.advance(1);
        m_list.anomalies = anomalies::mergeEvidence(std::move(m_evidence));
        m_list.anomalies.resize(std::min<std::size_t>(m_list.anomalies.size(), std::max(m_options.top, 0)));
        if (m_list.anomalies.empty()) {
            m_list.notices.emplace_back("There are no anomalies: every window is constant, masked, holds a missing "
                                        "value, or has either an exact match or none at all.");
        } else if (std::ranges::max(m_list.anomalies, {}, &Anomaly::rarity).rarity < leastNotable) {
            m_list.notices.emplace_back(
                m_list.anomalies.front().score < leastNotable
                    ? "No anomaly stands out from the rest: either there is none, or there are many of a size."
                    : "The series has so many unusual stretches that even the first may be chance.");
        }
        return std::move(m_list);
    }

private:
    [[nodiscard]] bool uses(Detector detector) const {
        return m_options.detectors.empty() || std::ranges::count(m_options.detectors, detector) > 0;
    }

    void add(const std::vector<Evidence>& found) { m_evidence.insert(m_evidence.end(), found.begin(), found.end()); }

    void addDiscords(const Task& task) {
        const bool thorough = m_series.size() <= mostRowsForAllProfiles || !m_options.detectors.empty();
        if (!thorough) {
            m_list.notices.push_back(fmt::format("The series has over {} rows, so discords were sought at one window, "
                                                 "by shape and by plain distance only. "
                                                 "Name the detectors to run them in full.",
                                                 mostRowsForAllProfiles));
        }
        std::vector<std::pair<Detector, std::int64_t>> runs;
        for (const Detector detector : {Detector::Shape, Detector::Plain, Detector::Steps}) {
            for (const std::int64_t window : m_list.windows) {
                if (uses(detector) && (thorough || (window == m_window && detector != Detector::Steps))) {
                    runs.emplace_back(detector, window);
                }
            }
        }
        if (thorough && uses(Detector::KthNeighbour)) {
            runs.emplace_back(Detector::KthNeighbour, m_window);
        }
        const auto count = static_cast<double>(runs.size());
        double done = 0;
        for (const auto& [detector, window] : runs) {
            add(anomalies::discordEvidence(m_series, detector, window, m_options,
                                           task.part(done / count, (done + 1) / count)));
            ++done;
        }
    }

    void addSurprise(const Task& task) {
        if (m_options.forecast == nullptr) {
            const TrainingResult trained = trainForecaster(m_series, {.device = task.device, .threads = task.threads},
                                                           {.onProgress = task.part(0, 0.9).onProgress}, task.stop);
            if (!trained.learned) {
                m_list.notices.emplace_back(
                    "The forecaster was left out: the series gives it too little to learn from.");
                return;
            }
            m_list.notices.insert(m_list.notices.end(), trained.notices.begin(), trained.notices.end());
            m_list.forecast =
                std::make_shared<const Forecast>(computeForecast(m_series, trained.model, task.part(0.9, 1)));
        }
        const Forecast& forecast = m_list.forecast ? *m_list.forecast : *m_options.forecast;
        if (std::ssize(forecast.surprise) != m_series.size()) {
            throw std::invalid_argument("The forecast does not belong to this series. Compute it again.");
        }
        for (const std::int64_t window : m_list.windows) {
            add(anomalies::surpriseEvidence(m_series.values(), forecast, window, m_options, task));
        }
    }

    const Series& m_series;
    const AnomalyOptions& m_options;
    std::int64_t m_window;
    std::vector<Evidence> m_evidence;
    AnomalyList m_list;
};

} // namespace

AnomalyList findAnomalies(const Series& series, const AnomalyOptions& options, const Task& task) {
    if (!options.window && series.size() < shortestWindow) {
        return {{}, {}, {fmt::format("There are no anomalies: the series has fewer than {} rows.", shortestWindow)}};
    }
    const std::int64_t window = options.window ? *options.window : suggestWindow(series.values()).window;
    checkWindow(window, series.size());
    return AnomalySearch(series, options, window).run(task);
}

} // namespace refrain
