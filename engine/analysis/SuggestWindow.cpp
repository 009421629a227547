#include "engine/analysis/SuggestWindow.h"

#include "engine/analysis/Shape.h"
#include "engine/profile/ComputeProfile.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace refrain {
namespace {

constexpr std::size_t shortestPeriod = 10;
constexpr std::size_t periodLimit = 1000;
constexpr double leastProminence = 0.1;
constexpr std::int64_t defaultWindow = 100;
constexpr std::size_t stretchLength = 16384;
constexpr std::size_t sampledStretches = 8;

/// The normalised residuals of a straight-line fit, with zeros for missing values. Empty when nothing is left.
std::vector<double> withoutTrend(std::span<const double> values) {
    std::vector<double> times;
    std::vector<double> present;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isfinite(values[i])) {
            times.push_back(static_cast<double>(i));
            present.push_back(values[i]);
        }
    }
    if (present.empty()) {
        return {};
    }

    // Between normalised variables the fitted slope is their correlation.
    std::vector<double> x;
    std::vector<double> y;
    normaliseWindow(times, x);
    normaliseWindow(present, y);
    double slope = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        slope += x[i] * y[i] / static_cast<double>(x.size());
    }
    std::vector<double> residuals(values.size());
    double largest = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        const double residual = y[i] - slope * x[i];
        residuals[static_cast<std::size_t>(times[i])] = residual;
        largest = std::max(largest, std::abs(residual));
    }
    // What remains of a straight line is rounding error, whose period means nothing.
    return largest > 1e-9 ? residuals : std::vector<double>();
}

void addAutocovariance(std::span<const double> values, std::vector<double>& sums) {
    const std::vector<double> residuals = withoutTrend(values);
    for (std::size_t i = 0; i < residuals.size(); ++i) {
        const double residual = residuals[i];
        const std::size_t lags = std::min(sums.size(), residuals.size() - i);
        for (std::size_t lag = 0; lag < lags; ++lag) {
            sums[lag] += residual * residuals[i + lag];
        }
    }
}

} // namespace

WindowSuggestion suggestWindow(std::span<const double> series) {
    std::vector<double> sums(std::min(periodLimit, series.size() / 10) + 1);
    if (series.size() <= sampledStretches * stretchLength) {
        addAutocovariance(series, sums);
    } else {
        const std::size_t spacing = (series.size() - stretchLength) / (sampledStretches - 1);
        for (std::size_t stretch = 0; stretch < sampledStretches; ++stretch) {
            addAutocovariance(series.subspan(stretch * spacing, stretchLength), sums);
        }
    }

    std::size_t period = 0;
    double lowest = sums[0];
    for (std::size_t lag = 1; lag + 1 < sums.size(); ++lag) {
        const bool isPeak = sums[lag] > sums[lag - 1] && sums[lag] >= sums[lag + 1];
        if (lag >= shortestPeriod && isPeak && sums[lag] - lowest >= leastProminence * sums[0] &&
            (period == 0 || sums[lag] > sums[period])) {
            period = lag;
        }
        lowest = std::min(lowest, sums[lag]);
    }
    if (period != 0) {
        return {static_cast<std::int64_t>(period), true};
    }
    return {std::clamp<std::int64_t>(std::ssize(series) / 4, shortestWindow, defaultWindow), false};
}

} // namespace refrain
