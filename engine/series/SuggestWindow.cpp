#include "engine/series/SuggestWindow.h"

#include "engine/series/Rows.h"
#include "engine/stats/LineFit.h"
#include "engine/stats/Shape.h"
#include "kernels/multichannel/SlidingSums.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <vector>

namespace refrain {
namespace {

constexpr std::size_t shortestPeriod = 10;
constexpr std::size_t periodLimit = 1000;
constexpr double minProminence = 0.1;
constexpr double chanceProminence = 7.5; ///< Over the root of the length, more than white noise reaches.
constexpr double minCleanCorrelation = 0.85;
constexpr std::size_t longestWithFewCycles = 30'000;
constexpr std::int64_t defaultWindow = 100;
constexpr std::size_t stretchLength = 16384;
constexpr std::size_t sampledStretches = 8;
constexpr std::size_t coarsening = 8;
constexpr std::size_t maxSuggestions = 5;
constexpr std::int64_t maxBeatsOff = 4;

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

    std::vector<double> shape;
    normaliseWindow(present, shape);
    LineFit line;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        line.add(times[i], shape[i]);
    }
    std::vector<double> residuals(values.size());
    double largest = 0;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const double residual = shape[i] - line.at(times[i]);
        residuals[static_cast<std::size_t>(times[i])] = residual;
        largest = std::max(largest, std::abs(residual));
    }
    // What remains of a straight line is rounding error, whose period means nothing.
    return largest > 1e-9 ? residuals : std::vector<double>();
}

void addAutocovariance(std::span<const double> values, std::vector<double>& sums) {
    const std::vector<double> residuals = withoutTrend(values);
    std::vector<double> padded(values.size() + sums.size());
    std::ranges::copy(residuals, padded.begin());
    // The residuals sum to 0, so it does not matter that each window is measured from its first value.
    std::vector<double> products(sums.size());
    kernels::slidingSums(kernels::SlidingSum::Products, padded.data(), residuals, products);
    std::ranges::transform(sums, products, sums.begin(), std::plus());
}

/// The autocorrelation peaks that stand out, shortest first.
std::vector<WindowSuggestion> periodsOf(std::span<const double> series) {
    std::vector<double> sums(std::min(periodLimit, series.size() / 10) + 1);
    if (series.size() <= sampledStretches * stretchLength) {
        addAutocovariance(series, sums);
    } else {
        const std::size_t spacing = (series.size() - stretchLength) / (sampledStretches - 1);
        for (std::size_t stretch = 0; stretch < sampledStretches; ++stretch) {
            addAutocovariance(series.subspan(stretch * spacing, stretchLength), sums);
        }
    }

    std::vector<WindowSuggestion> periods;
    const double least = std::max(minProminence, chanceProminence / std::sqrt(static_cast<double>(series.size())));
    double lowest = sums[0];
    for (std::size_t lag = 1; lag + 1 < sums.size(); ++lag) {
        const bool isPeak = sums[lag] > sums[lag - 1] && sums[lag] >= sums[lag + 1];
        if (lag >= shortestPeriod && isPeak && sums[lag] - lowest >= least * sums[0]) {
            periods.push_back({static_cast<std::int64_t>(lag), true, sums[lag] / sums[0]});
        }
        lowest = std::min(lowest, sums[lag]);
    }
    return periods;
}

/// A period that fits only three times or more must be clean: the series follows itself closely at that lag, having
/// strayed far at a shorter one.
std::optional<WindowSuggestion> cleanPeriodOf(std::span<const double> series) {
    const std::vector<double> rest =
        series.size() <= longestWithFewCycles ? withoutTrend(series) : std::vector<double>();
    const std::size_t stride = rest.size() / 1000 + 1;
    const auto correlationAt = [&](std::size_t lag) {
        double products = 0;
        double squares = 0;
        for (std::size_t row = lag; row < rest.size(); row += stride) {
            products += 2 * rest[row] * rest[row - lag];
            squares += rest[row] * rest[row] + rest[row - lag] * rest[row - lag];
        }
        return products / squares;
    };
    std::optional<WindowSuggestion> best;
    bool hasStrayed = false;
    for (std::size_t lag = 1; lag <= rest.size() / 3; ++lag) {
        const double correlation = correlationAt(lag);
        if (best && correlation < 0) {
            break;
        }
        hasStrayed = hasStrayed || correlation < 0;
        if (hasStrayed && lag >= shortestPeriod && correlation > (best ? best->strength : minCleanCorrelation)) {
            best = {static_cast<std::int64_t>(lag), true, correlation};
        }
    }
    return best;
}

/// Leaves out the echoes of a shorter period, which are no stronger than it, and the lesser bumps on one peak.
std::vector<WindowSuggestion> distinctPeriods(const std::vector<WindowSuggestion>& periods) {
    std::vector<WindowSuggestion> distinct;
    for (const WindowSuggestion& period : periods) {
        if (!distinct.empty() && 4 * period.window < 5 * distinct.back().window) {
            distinct.back() = period.strength > distinct.back().strength ? period : distinct.back();
        } else if (period.strength > (distinct.empty() ? 2 * minProminence : distinct.back().strength + 0.02)) {
            distinct.push_back(period);
        }
    }
    return distinct;
}

std::vector<double> blockMeans(std::span<const double> values) {
    std::vector<double> means(values.size() / coarsening);
    for (std::size_t i = 0; i < means.size() * coarsening; ++i) {
        means[i / coarsening] += values[i] / coarsening;
    }
    return means;
}

/// The lag near `rough` at which the series differs least from itself. Block means blur a shorter period, so `rough`
/// may also be off by a few whole `beat`s of it.
std::int64_t sharpenPeriod(std::span<const double> series, std::int64_t rough, std::int64_t reach, std::int64_t beat) {
    const int beats = static_cast<int>(beat > 0 ? std::min<std::int64_t>(rough / (8 * beat), maxBeatsOff) : 0);
    const std::int64_t span = std::ssize(series) - rough - 2 * reach - beats * beat;
    const std::int64_t stride = (span / 100'000) | 1;
    const auto mismatch = [&](std::int64_t lag) {
        double sum = 0;
        for (std::int64_t i = 0; i < span; i += stride) {
            const double gap = series[i + lag] - series[i];
            sum += std::isfinite(gap) ? gap * gap : 0;
        }
        return sum;
    };
    const auto tryStep = [&](std::int64_t step) {
        const double here = mismatch(rough);
        const double below = mismatch(rough - step);
        const double above = mismatch(rough + step);
        if (std::min(below, above) < here) {
            rough += below < above ? -step : step;
        }
    };
    for (int i = 0; i < beats; ++i) {
        tryStep(beat);
    }
    for (std::int64_t step = reach / 2; step > 0; step /= 2) {
        tryStep(step);
    }
    return rough;
}

/// Those beyond `periodLimit`, from ever coarser means. `beat` is a shorter period, or 0.
std::vector<WindowSuggestion> longPeriodsOf(std::span<const double> series, std::int64_t beat) {
    std::vector<WindowSuggestion> periods;
    std::vector<double> coarse = blockMeans(series);
    for (std::int64_t scale = coarsening; coarse.size() * coarsening > 10 * periodLimit; scale *= coarsening) {
        for (const WindowSuggestion& period : distinctPeriods(periodsOf(coarse))) {
            if (static_cast<std::size_t>(period.window) * coarsening >= periodLimit) {
                periods.push_back({sharpenPeriod(series, period.window * scale, scale, beat), true, period.strength});
            }
        }
        coarse = blockMeans(coarse);
    }
    return periods;
}

WindowSuggestion strongestOf(const std::vector<WindowSuggestion>& periods, std::span<const double> series) {
    if (!periods.empty()) {
        WindowSuggestion strongest = std::ranges::max(periods, {}, &WindowSuggestion::strength);
        strongest.shortest = std::ranges::find_if(periods, [&](const WindowSuggestion& each) {
                                 return each.strength >= strongest.strength - std::abs(strongest.strength) / 2;
                             })->window;
        return strongest;
    }
    if (const std::optional<WindowSuggestion> clean = cleanPeriodOf(series)) {
        return *clean;
    }
    const std::vector<WindowSuggestion> longer = longPeriodsOf(series, 0);
    return longer.empty()
               ? WindowSuggestion{std::clamp<std::int64_t>(std::ssize(series) / 4, shortestWindow, defaultWindow),
                                  false}
               : longer.front();
}

} // namespace

WindowSuggestion suggestWindow(std::span<const double> series) {
    return strongestOf(periodsOf(series), series);
}

std::vector<WindowSuggestion> suggestWindows(std::span<const double> series) {
    const std::vector<WindowSuggestion> periods = periodsOf(series);
    std::vector<WindowSuggestion> others = distinctPeriods(periods);
    const WindowSuggestion strongest = strongestOf(periods, series);
    std::ranges::copy(longPeriodsOf(series, strongest.isPeriod ? strongest.window : 0), std::back_inserter(others));
    std::ranges::stable_sort(others, std::greater<>(), &WindowSuggestion::strength);

    std::vector<WindowSuggestion> suggestions{strongest};
    if (!strongest.isPeriod && others.empty()) {
        others = {{suggestions[0].window / 4, false}, {suggestions[0].window * 4, false}};
    }
    for (const WindowSuggestion& other : others) {
        const auto isClose = [&](const WindowSuggestion& known) {
            return 8 * std::abs(known.window - other.window) < known.window;
        };
        if (suggestions.size() < maxSuggestions && other.window >= shortestWindow &&
            other.window <= std::ssize(series) / 4 && std::ranges::none_of(suggestions, isClose)) {
            suggestions.push_back(other);
        }
    }
    return suggestions;
}

} // namespace refrain
