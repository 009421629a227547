#include "engine/anomalies/Detectors.h"

#include "engine/algorithms/Discords.h"
#include "engine/anomalies/CommonScale.h"
#include "engine/forecast/ScaledSeries.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace refrain::anomalies {
namespace {

constexpr double noTerm = std::numeric_limits<double>::quiet_NaN();

/// For each row of a window: in standard deviations, in the series' spread, and in usual errors.
constexpr double negligibleShape = 0.01;
constexpr double negligiblePlain = 0.001;
constexpr double negligibleSurprise = 0.1;

/// Of the logarithm of a window's roughness: at least this, or this share of its usual deviation.
constexpr double negligibleRoughness = 0.01;
constexpr double negligibleRoughnessShare = 0.1;

/// A window with no bends counts as this rough, in the series' mean bend, and at least in the series' spread.
constexpr double smoothestShare = 1e-3;
constexpr double smoothestInSpread = 1e-6;

/// For a surprise, and a bend in the series' spread. Keeps a running sum accurate.
constexpr double largestTerm = 1e5;

std::vector<Peak> allowedPeaks(std::vector<double> scores, const std::vector<bool>& allowed, std::int64_t window) {
    for (std::size_t i = 0; i < scores.size(); ++i) {
        scores[i] = allowed[i] ? scores[i] : noTerm;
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
    return profileOf(values, std::nullopt, window, {.metric = metric}, task)->profile.distance;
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

/// NaN where more than half of a window's terms are.
std::vector<double> movingMean(std::span<const double> terms, std::int64_t window) {
    std::vector<double> moving;
    double sum = 0;
    std::int64_t count = 0;
    const auto add = [&](double term, int sign) {
        if (!std::isnan(term)) {
            sum += sign * term;
            count += sign;
        }
    };
    for (std::int64_t row = 0; row < std::ssize(terms); ++row) {
        add(terms[row], 1);
        if (row + 1 >= window) {
            moving.push_back(2 * count >= window ? std::max(sum, 0.0) / static_cast<double>(count) : noTerm);
            add(terms[row + 1 - window], -1);
        }
    }
    return moving;
}

std::vector<double> movingSurprise(std::span<const double> surprise, std::int64_t window) {
    std::vector<double> squares(surprise.size());
    std::ranges::transform(surprise, squares.begin(), [](double value) {
        return std::isfinite(value) ? std::pow(std::min(value, largestTerm), 2) : noTerm;
    });
    std::vector<double> moving = movingMean(squares, window);
    std::ranges::transform(moving, moving.begin(), [](double square) { return std::sqrt(square); });
    return moving;
}

double spreadOf(std::span<const double> values) {
    ForecastModel units;
    forecasting::chooseScale(values, units);
    return units.scale;
}

/// How far each row but the first and last lies from the line through its neighbours, in the series' spread. NaN beside
/// a missing value or a gap in time.
std::vector<double> bendsOf(const Series& series) {
    const std::span<const double> values = series.values();
    const double spread = spreadOf(values);
    std::vector<double> bends(values.size() - 2);
    for (std::size_t row = 0; row < bends.size(); ++row) {
        const double half = values[row] / 4 + values[row + 2] / 4 - values[row + 1] / 2;
        bends[row] = std::isfinite(half) ? std::min(2 * std::abs(half) / spread, largestTerm) : noTerm;
    }
    for (const Gap& gap : series.table().gaps) {
        const std::int64_t last = gap.rowBefore - series.firstRow();
        const RowRange spanning = RowRange{last - 1, last + 1}.within({0, std::ssize(bends)});
        for (std::int64_t row = spanning.begin; row < spanning.end; ++row) {
            bends[row] = noTerm;
        }
    }
    return bends;
}

/// Of those that are numbers; NaN when none is.
double medianOfKnown(std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.empty() ? noTerm : *middle;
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
        negligible = std::max(negligiblePlain * spreadOf(values), std::numeric_limits<double>::min());
    }
    return scorePeaks(peaks, detector, window, negligible * std::sqrt(static_cast<double>(window)));
}

// A discord is far from everything, which a calm window never is. This detector looks both ways.
std::vector<Evidence> roughnessEvidence(const Series& series, std::int64_t window, const AnomalyOptions& options,
                                        const Task& task) {
    const std::vector<double> bends = bendsOf(series);
    const double smoothest = std::max(smoothestInSpread, smoothestShare * movingMean(bends, std::ssize(bends)).front());
    std::vector<double> logarithms = movingMean(bends, window - 2);
    std::ranges::transform(logarithms, logarithms.begin(), [&](double bend) { return std::log(bend + smoothest); });
    const double typical = medianOfKnown(logarithms);
    std::vector<double> deviations(logarithms.size());
    std::ranges::transform(logarithms, deviations.begin(), [&](double value) { return std::abs(value - typical); });

    const double negligible = std::max(negligibleRoughness, negligibleRoughnessShare * medianOfKnown(deviations));
    const std::vector<Peak> peaks = allowedPeaks(
        std::move(deviations),
        allowedWindows(series.values(), window, options.mask, options.includeConstantWindows, task.stop), window);
    std::vector<Evidence> scored = scorePeaks(peaks, Detector::Roughness, window, negligible);
    for (Evidence& evidence : scored) {
        evidence.value = std::exp(logarithms[evidence.position] - typical);
    }
    return scored;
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
