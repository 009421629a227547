// Builds a WindowView on any platform.
//
// A Platform offers `padding`, `allocate<T>(count)` (owned by the platform), `upload`, `download`,
// `forEach(range, costPerItem, function)` and `moments(values, length, scale, range, mean, squares)`.
#pragma once

#include "kernels/api/Range.h"
#include "kernels/common/SeriesSurvey.h"
#include "kernels/common/Windows.h"

namespace refrain::kernels {

/// The positions that have facts: tiles overhang the windows at both ends, and need no bounds checks.
template <typename Platform>
constexpr Range paddedRange(Position count) {
    return {-Platform::padding, (std::int64_t{count} + 63) / 64 * 64 + Platform::padding};
}

/// Samples kept past the last padded window, for steps and vectors that read ahead.
inline constexpr int sampleMargin = 64;

/// An array indexed by the positions in `range`.
template <typename T, typename Platform>
T* allocateOver(Platform& platform, Range range) {
    return platform.template allocate<T>(range.size()) - range.begin;
}

namespace steps {

template <typename T>
struct Fill {
    T* array = nullptr;
    T value{};

    REFRAIN_SHARED void operator()(std::int64_t at) const { array[at] = value; }
};

struct PadSeries {
    WindowView view;
    Position length = 0;

    REFRAIN_SHARED void operator()(std::int64_t t) const {
        if (t < 0 || t >= length) {
            view.values[t] = view.values[t < 0 ? 0 : length - 1];
        }
        if (t < 0 || t >= view.count) {
            view.kinds[t] = WindowKind::Missing;
        }
    }
};

/// On entry `magnitude` holds each window's sum of squares in the series' unit.
struct NormaliseWindow {
    WindowView view;
    int window = 0;

    REFRAIN_SHARED void operator()(std::int64_t i) const {
        const bool ordinary = view.kinds[i] == WindowKind::Ordinary;
        Moments moments{view.mean[i], view.magnitude[i]};
        double scale = view.unit;
        const bool inRange = moments.squares < 0x1p800 && (moments.squares > 0x1p-800 || !ordinary);
        if (!inRange) {
            scale = ordinary ? ownScale(view.values + i) : 0;
            moments = ordinary ? momentsOf(view.values + i, window, scale) : Moments{};
        }
        view.scale[i] = scale;
        view.mean[i] = moments.mean;
        view.inverseNorm[i] = ordinary ? 1 / std::sqrt(moments.squares) : 0;
        view.df[i] = moments.squares + window * squared(moments.mean);
        view.norm[i] = ordinary ? (inRange ? std::sqrt(moments.squares) : -1) : 0;
    }

    /// Brings the largest sample near 1. Two different samples are then at least 2^-74 apart.
    [[nodiscard]] REFRAIN_SHARED double ownScale(const double* values) const {
        double peak = 0;
        for (int t = 0; t < window; ++t) {
            peak = larger(peak, std::fabs(values[t]));
        }
        return std::ldexp(1.0, smaller(larger(-std::ilogb(peak), -1000), 1000));
    }
};

/// On entry `df` holds each window's sum of squares about its first sample.
struct MeasureMagnitude {
    WindowView view;
    int window = 0;

    REFRAIN_SHARED void operator()(std::int64_t position) const {
        const auto i = static_cast<Position>(position);
        if (view.isExtreme(i) || view.isExtreme(i + 1)) {
            view.magnitude[i] = extremeMagnitude;
            return;
        }
        const double half = (view.values[i + window] * view.unit - view.values[i] * view.unit) / 2;
        // The floor covers windows of missing data whose squares underflowed.
        view.magnitude[i] = std::sqrt(larger(view.df[i], view.df[i + 1]) + window * squared(half)) + 0x1p-450;
    }
};

struct StepTerms {
    double df = 0;
    double dg = 0;
};

/// The terms that move a covariance from the stretch of `length` samples at `values` to the next one.
REFRAIN_SHARED StepTerms stepTermsOf(const double* values, const double* mean, int length, double scale) {
    const double entering = values[length] * scale;
    return {(entering - values[0] * scale) / 2, ((entering - values[1] * scale) - mean[1]) - mean[0]};
}

struct StoreStepTerms {
    WindowView view;
    int window = 0;

    REFRAIN_SHARED void operator()(std::int64_t i) const {
        const StepTerms terms = view.magnitude[i] == extremeMagnitude
                                    ? StepTerms{}
                                    : stepTermsOf(view.values + i, view.mean + i, window, view.unit);
        view.df[i] = terms.df;
        view.dg[i] = terms.dg;
    }
};

/// Clipping only brings samples closer, so a plain distance between clipped windows is still a lower bound.
inline constexpr double plainClip = 0x1p400;

struct ClipSample {
    WindowView view;

    REFRAIN_SHARED void operator()(std::int64_t t) const {
        view.dg[t] = smaller(larger(view.values[t] * view.unit, -plainClip), plainClip);
    }
};

struct MarkPlainWindow {
    WindowView view;
    int searched = 0; ///< The window's length, or 0 when no sample of the series was clipped.

    REFRAIN_SHARED void operator()(std::int64_t i) const {
        bool clipped = false;
        for (int t = 0; t < searched; ++t) {
            clipped = clipped || std::fabs(view.dg[i + t]) == plainClip;
        }
        view.inverseNorm[i] = view.kinds[i] == WindowKind::Missing ? 0 : 1;
        view.norm[i] = clipped ? -view.inverseNorm[i] : view.inverseNorm[i];
    }
};

} // namespace steps

template <typename Platform>
WindowView prepareWindows(Platform& platform, const SeriesSurvey& survey, int window, Metric metric, double unit) {
    WindowView view;
    view.count = static_cast<Position>(survey.kinds().size());
    view.unit = unit;
    view.metric = metric;
    const Range padded = paddedRange<Platform>(view.count);
    const Range windows{padded.begin, padded.end + 1};
    const Range samples{padded.begin, padded.end + window + sampleMargin};
    view.values = allocateOver<double>(platform, samples);
    view.kinds = allocateOver<WindowKind>(platform, samples);
    for (double** array : {&view.norm, &view.inverseNorm, &view.dg}) {
        *array = allocateOver<double>(platform, samples);
    }
    platform.upload(survey.values(), view.values);
    platform.upload(survey.kinds(), view.kinds);
    const steps::PadSeries pad{view, static_cast<Position>(survey.values().size())};
    platform.forEach({samples.begin, 0}, 1, pad);
    platform.forEach({view.count, samples.end}, 1, pad);

    if (metric == Metric::Plain) {
        view.df = view.dg + window;
        const int searched = survey.peak() * unit < steps::plainClip ? 0 : window;
        platform.forEach(samples, 2, steps::ClipSample{view});
        platform.forEach(windows, 2 + searched, steps::MarkPlainWindow{view, searched});
        return view;
    }
    for (double** array : {&view.scale, &view.mean, &view.df, &view.magnitude}) {
        *array = allocateOver<double>(platform, windows);
    }
    platform.moments(view.values, window, view.unit, windows, view.mean, view.magnitude);
    // Extreme windows take three more passes each.
    platform.forEach(windows, 16 + window / 8, steps::NormaliseWindow{view, window});
    platform.forEach(padded, 16, steps::MeasureMagnitude{view, window});
    platform.forEach(padded, 8, steps::StoreStepTerms{view, window});
    return view;
}

} // namespace refrain::kernels
