// The FP64 facts about every window of a series, as the kernels see them.
#pragma once

#include "kernels/common/Portable.h"

namespace refrain::kernels {

enum class WindowKind : std::uint8_t { Ordinary, Constant, Missing };

/// A window is centred as (x[t] - x[0]) * scale - mean, so that no rounded mean of large values is ever formed.
struct WindowView {
    double* values = nullptr; ///< Missing samples repeat the one before.
    WindowKind* kinds = nullptr;
    double* scale = nullptr;       ///< A power of two: `unit`, unless the window's squares would then leave the range.
    double* mean = nullptr;        ///< Of (x[t] - x[0]) * scale.
    double* inverseNorm = nullptr; ///< Of the centred window; 0 unless it is Ordinary.
    double* df = nullptr;          ///< cov(i + 1, j + 1) = cov(i, j) + df[i] * dg[j] + df[j] * dg[i].
    double* dg = nullptr;
    double* magnitude = nullptr;   ///< Rounding errors at (i, j) are proportional to magnitude[i] * magnitude[j].
    std::uint64_t* best = nullptr; ///< See Neighbours.h. Null for series B, which asks for no neighbours.
    double unit = 1;
    Position count = 0;

    /// An extreme window has a scale of its own, so only a direct sum can compare it.
    [[nodiscard]] REFRAIN_SHARED bool isExtreme(Position i) const { return scale[i] != unit; }
};

/// Marks the steps that touch an extreme window. The error bound it gives forces a restart afterwards, and stays
/// finite.
inline constexpr double extremeMagnitude = 0x1p480;

/// Gives the samples of one window, centred and scaled to norm 1.
class NormalisedWindow {
public:
    REFRAIN_SHARED NormalisedWindow(const WindowView& view, Position i)
        : values(view.values + i), scale(view.scale[i]), origin(values[0] * scale), mean(view.mean[i]),
          inverseNorm(view.inverseNorm[i]) {}

    REFRAIN_SHARED double operator[](int t) const { return ((values[t] * scale - origin) - mean) * inverseNorm; }

    const double* values;
    double scale;
    double origin;
    double mean;
    double inverseNorm;
};

/// A gap is 1 - correlation. Summing squared differences keeps it accurate near 0. Takes every `step`-th sample
/// from `first`, so that a team of threads can add up their parts.
REFRAIN_SHARED double directGap(const NormalisedWindow& a, const NormalisedWindow& b, int window, int first = 0,
                                int step = 1) {
    double sum = 0;
    for (int t = first; t < window; t += step) {
        sum += squared(a[t] - b[t]);
    }
    return sum / 2;
}

struct Moments {
    double mean = 0;
    double squares = 0;
};

REFRAIN_SHARED Moments momentsOf(const double* values, int length, double scale) {
    const double origin = values[0] * scale;
    Moments moments;
    for (int t = 0; t < length; ++t) {
        moments.mean += values[t] * scale - origin;
    }
    moments.mean /= length;
    for (int t = 0; t < length; ++t) {
        moments.squares += squared((values[t] * scale - origin) - moments.mean);
    }
    return moments;
}

} // namespace refrain::kernels
