#include "engine/anomalies/Detectors.h"

#include "engine/analysis/Discords.h"
#include "engine/anomalies/CommonScale.h"
#include "engine/forecast/ScaledSeries.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace refrain::anomalies {
namespace {

/// An anomaly that happens up to this many times is still found.
constexpr int rareRepeats = 3;

/// For each row of a window: in standard deviations, in the series' spread, and in usual errors.
constexpr double negligibleShape = 0.01;
constexpr double negligiblePlain = 0.001;
constexpr double negligibleSurprise = 0.1;

/// Keeps a running sum of squares accurate.
constexpr double largestSurprise = 1e5;

std::vector<Peak> allowedPeaks(std::vector<double> scores, const std::vector<bool>& allowed, std::int64_t window) {
    for (std::size_t i = 0; i < scores.size(); ++i) {
        scores[i] = allowed[i] ? scores[i] : std::numeric_limits<double>::quiet_NaN();
    }
    return findPeaks(scores, window);
}

std::vector<double> nearestDistances(std::span<const double> values, Metric metric, std::int64_t window,
                                     const ProfileResult* known, const Task& task) {
    if (known != nullptr && known->complete && known->selfJoin && known->window == window &&
        known->spec.kind == ProfileKind::Nearest && known->spec.metric == metric &&
        std::ssize(known->profile.distance) == std::ssize(values) - window + 1) {
        return known->profile.distance;
    }
    return runJoin(values, std::nullopt, window, {.metric = metric}, task).profile.distance;
}

/// The `window` - 1 steps inside each window are compared. They are halved, so that none overflows, and one across a
/// gap in time is shared among the absent rows.
std::vector<double> stepDistances(const Series& series, std::int64_t window, const Task& task) {
    if (window <= shortestWindow) {
        return {};
    }
    const std::span<const double> values = series.values();
    std::vector<double> steps(values.size() - 1);
    std::ranges::transform(values.subspan(1), values, steps.begin(),
                           [](double next, double last) { return next / 2 - last / 2; });
    for (const Gap& gap : series.table().gaps) {
        if (const std::int64_t at = gap.rowBefore - series.firstRow();
            gap.rowAfter == gap.rowBefore + 1 && at >= 0 && at < std::ssize(steps)) {
            steps[at] /= static_cast<double>(gap.absentRows + 1);
        }
    }
    std::vector<double> distances = nearestDistances(steps, Metric::Plain, window - 1, nullptr, task);
    for (double& distance : distances) {
        distance *= 2;
    }
    return distances;
}

/// NaN where more than half of a window has no surprise.
std::vector<double> movingSurprise(std::span<const double> surprise, std::int64_t window) {
    std::vector<double> moving;
    double squares = 0;
    std::int64_t count = 0;
    const auto add = [&](double value, int sign) {
        if (std::isfinite(value)) {
            squares += sign * std::pow(std::min(value, largestSurprise), 2);
            count += sign;
        }
    };
    for (std::int64_t row = 0; row < std::ssize(surprise); ++row) {
        add(surprise[row], 1);
        if (row + 1 >= window) {
            moving.push_back(2 * count >= window ? std::sqrt(std::max(squares, 0.0) / static_cast<double>(window))
                                                 : std::numeric_limits<double>::quiet_NaN());
            add(surprise[row + 1 - window], -1);
        }
    }
    return moving;
}

/// A few missing rows need not hide a window from the forecaster, as they do from a profile.
std::vector<double> withGapsFilled(std::span<const double> values) {
    std::vector<double> filled(values.begin(), values.end());
    for (std::size_t row = 1; row < filled.size(); ++row) {
        filled[row] = std::isfinite(filled[row]) ? filled[row] : filled[row - 1];
    }
    return filled;
}

} // namespace

std::vector<Evidence> discordEvidence(const Series& series, Detector detector, std::int64_t window,
                                      const AnomalyOptions& options, const Task& task) {
    const std::span<const double> values = series.values();
    std::vector<Peak> peaks;
    if (detector == Detector::KthNeighbour) {
        const FindingOptions picking{tailPeaks + 1, options.includeConstantWindows, options.mask};
        for (const Discord& discord : findKthNeighbourDiscords(values, window, rareRepeats, picking, task)) {
            peaks.push_back({discord.position, discord.distance});
        }
    } else {
        const Metric metric = detector == Detector::Plain ? Metric::Plain : Metric::Normalised;
        peaks = allowedPeaks(
            detector == Detector::Steps ? stepDistances(series, window, task)
                                        : nearestDistances(values, metric, window, options.profile, task),
            allowedWindows(values, window, options.mask, options.includeConstantWindows, task.stop), window);
    }
    double negligible = negligibleShape;
    if (detector == Detector::Plain || detector == Detector::Steps) {
        ForecastModel units;
        forecasting::chooseScale(values, units);
        negligible = std::max(negligiblePlain * units.scale, std::numeric_limits<double>::min());
    }
    return scorePeaks(peaks, detector, window, negligible * std::sqrt(static_cast<double>(window)));
}

std::vector<Evidence> surpriseEvidence(std::span<const double> values, const Forecast& forecast, std::int64_t window,
                                       const AnomalyOptions& options, const Task& task) {
    const std::vector<bool> allowed =
        allowedWindows(withGapsFilled(values), window, options.mask, options.includeConstantWindows, task.stop);
    const std::vector<Peak> peaks = allowedPeaks(movingSurprise(forecast.surprise, window), allowed, window);
    const std::vector<Evidence> scored = scorePeaks(peaks, Detector::Forecast, window, negligibleSurprise);

    // An anomaly spoils the forecasts that read it, so a weaker peak soon after a stronger one is taken for its echo.
    std::vector<Evidence> firsts;
    for (auto peak = scored.begin(); peak != scored.end(); ++peak) {
        const auto isSource = [&](const Evidence& stronger) {
            return stronger.position < peak->position && peak->position < stronger.position + window + forecast.reach;
        };
        if (std::none_of(scored.begin(), peak, isSource)) {
            firsts.push_back(*peak);
        }
    }
    return firsts;
}

} // namespace refrain::anomalies
