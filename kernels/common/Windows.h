// The FP64 facts about every window of a series, as the kernels see them.
#pragma once

#include "kernels/api/ProfileSpec.h"
#include "kernels/common/Portable.h"

namespace refrain::kernels {

enum class WindowKind : std::uint8_t { Ordinary, Constant, Missing };

/// Where one side of a join keeps its results; see Ledger.h. All null for a side that keeps none, such as series B.
struct Ledger {
    std::uint64_t* best = nullptr;    ///< The key to beat, for each window or each cell of a Summary.
    std::uint64_t* entries = nullptr; ///< KNearest: each window's keys. Summary: the row of each cell's pair.
    int* locks = nullptr;             ///< Guard the entries.
    double* sums = nullptr;
};

/// A window is centred as (x[t] - x[0]) * scale - mean, so that no rounded mean of large values is ever formed.
///
/// For the plain metric every window with no missing value is Ordinary, with a norm of 1. `df` and `dg` are then the
/// samples that enter and leave, in the unit, and there is no scale, mean or magnitude.
struct WindowView {
    double* values = nullptr; ///< Missing samples repeat the one before.
    WindowKind* kinds = nullptr;
    double* scale = nullptr;       ///< A power of two: `unit`, unless the window's squares would then leave the range.
    double* mean = nullptr;        ///< Of (x[t] - x[0]) * scale.
    double* norm = nullptr;        ///< Of the centred window; 0 unless it is Ordinary, and -1 if it is also extreme.
    double* inverseNorm = nullptr; ///< At the window's own scale; 0 unless it is Ordinary.
    double* df = nullptr;          ///< cov(i + 1, j + 1) = cov(i, j) + df[i] * dg[j] + df[j] * dg[i].
    double* dg = nullptr;
    double* magnitude = nullptr; ///< Rounding errors at (i, j) are proportional to magnitude[i] * magnitude[j].
    Ledger ledger;
    double unit = 1;
    Position count = 0;
    Metric metric = Metric::Normalised;

    /// An extreme window does not fit the series' unit, so only a direct sum can compare it.
    [[nodiscard]] REFRAIN_SHARED bool isExtreme(Position i) const {
        return metric == Metric::Plain ? norm[i] < 0 : scale[i] != unit;
    }
};

/// Marks the steps that touch an extreme window. The error bound it gives forces a restart afterwards, and stays
/// finite.
inline constexpr double extremeMagnitude = 0x1p480;

/// Gives the samples of one window, centred and scaled to norm 1; for the plain metric, as they are.
class NormalisedWindow {
public:
    REFRAIN_SHARED NormalisedWindow(const WindowView& view, Position i) : values(view.values + i) {
        if (view.metric == Metric::Normalised) {
            scale = view.scale[i];
            origin = values[0] * scale;
            mean = view.mean[i];
            inverseNorm = view.inverseNorm[i];
        }
    }

    REFRAIN_SHARED double operator[](int t) const { return ((values[t] * scale - origin) - mean) * inverseNorm; }

    const double* values;
    double scale = 1;
    double origin = 0;
    double mean = 0;
    double inverseNorm = 1;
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
