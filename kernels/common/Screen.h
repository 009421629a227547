// The FP32 facts that the sieve screens with, all in the units of the levelled series (see Levelling).
//
// The `stride` windows that start at c - stride + 1 .. c all contain the core of window - stride + 1 samples at c.
// docs/developing/algorithm.md derives the tests below.
#pragma once

#include "kernels/common/Gate.h"

namespace refrain::kernels {

/// One member of a per-position record. The CPU keeps each member in its own array; the GPU interleaves them.
struct Field {
    float* data = nullptr;
    int step = 1;

    REFRAIN_SHARED float& operator[](std::int64_t position) const { return data[position * step]; }
};

/// A value held to 48 bits as high + low, so that differences are accurate without FP64.
struct SplitField {
    Field high;
    Field low;

    REFRAIN_SHARED double store(std::int64_t position, double value) const {
        high[position] = static_cast<float>(value);
        low[position] = static_cast<float>(value - high[position]);
        return static_cast<double>(high[position]) + low[position];
    }
};

/// Added to every gap. It covers the rounding of the FP32 tests themselves and of the levelled series.
inline constexpr float screenSlack = 0x1p-18F;

struct ScreenView {
    SplitField sample;
    SplitField windowMean;
    Field windowNorm; ///< 0 for a window that the screen does not cover.
    Field windowGap;  ///< askingGap plus slack, as of the last refresh.
    SplitField coreMean;
    Field coreBound;      ///< The error in the covariance of two cores is at most the product of their bounds.
    Field coreRadius;     ///< sqrt(norm^2 - bound^2), rounded down.
    float gapCeiling = 3; ///< Caps windowGap: `notAsking` for columns that keep no results.

    // For the plain distance; see PlainScreen.h. `windowGap` is then a bar, and `coreRadius` the core's norm.
    Field windowLevel = {};
    Field coreLevel = {};
    double plainGain = 0; ///< From the series' unit to the screen's.
    float coreShare = 1;  ///< Of a window's samples.
};

/// With t = covariance - radius * radius', two cores are a hit when t + pull * reach' >= 0 or t + reach * pull' >= 0.
struct CoreLimits {
    float radius = 1e18F; ///< The defaults never hit, and keep every product finite.
    float pull = 0;       ///< The largest gap * norm over the core's windows.
    float reach = 0;      ///< The largest norm over the core's windows.

    [[nodiscard]] REFRAIN_SHARED bool isMasked() const { return reach == 0; }
};

enum class HitHandling {
    Refine, ///< Each hit alone, with a direct sum if it stays in contention.
    Follow, ///< The stretch of diagonal around a hit is walked in FP64, which is cheaper when hits come in streaks.
};

/// The defaults rule out only what the bound proves.
struct Strictness {
    bool scouting = false; ///< A core stands for its windows, with no allowance for their ends or for rounding.
    int columnsApart = 1;  ///< Above 2, a scout sees one pair of adjacent columns in this many, and those do not ask.

    [[nodiscard]] REFRAIN_SHARED bool isThinned() const { return columnsApart > 2; }
    bool operator==(const Strictness&) const = default;
};

REFRAIN_SHARED CoreLimits limitsOf(const ScreenView& screen, std::int64_t core, int stride, bool scouting) {
    float pull = -3e38F;
    float reach = 0;
    for (std::int64_t i = core - stride + 1; i <= core; ++i) {
        const float norm = screen.windowNorm[i];
        const float gap = smaller(screen.windowGap[i], screen.gapCeiling);
        pull = norm > 0 ? larger(pull, scouting ? gap : gap * norm) : pull;
        reach = larger(reach, norm);
    }
    if (reach == 0) {
        return {};
    }
    if (scouting) {
        const float norm = std::sqrt(squared(screen.coreRadius[core]) + squared(screen.coreBound[core]));
        return {norm, pull * norm, norm};
    }
    return {screen.coreRadius[core], pull, reach};
}

/// For the rows of `join`. Those of a Summary get only the slack; see CellGaps.h.
struct RefreshGap {
    JoinView join;
    ScreenView screen;

    REFRAIN_SHARED void operator()(std::int64_t i) const {
        const double gap = join.kind == ProfileKind::Summary ? 0 : askingGap(join, join.rows, static_cast<Position>(i));
        screen.windowGap[i] = static_cast<float>(gap) + screenSlack;
    }
};

/// How much of its allowance the screen's estimate of a covariance used, now that the true gap is known.
template <typename Real>
REFRAIN_SHARED Real boundUse(Real estimate, Real bound, Real norms, Real gap) {
    return std::fabs(estimate - (1 - gap) * norms) / (bound + screenSlack * norms);
}

struct BoundedGap {
    double gap = 0;
    double error = 0;

    [[nodiscard]] REFRAIN_SHARED double least() const { return gap - error; }
};

/// The gap of windows i and j over the cores at `core` and `otherCore`, from the FP64 sum over the two windows of
/// products of samples, each measured from the first sample of its core.
REFRAIN_SHARED BoundedGap gapOverCores(const JoinView& join, Position i, Position j, Position core, Position otherCore,
                                       double products) {
    struct Side {
        double shift; ///< The window's mean, measured as its samples were.
        double spread;
    };
    const auto sideOf = [&join](const WindowView& view, Position start, Position origin) {
        const double shift = view.mean[start] + (view.values[start] * view.unit - view.values[origin] * view.unit);
        const double offCentre = squared(shift) + squared(view.mean[start]);
        return Side{shift, 1 + join.window * offCentre * squared(view.inverseNorm[start])};
    };
    const Side row = sideOf(join.rows, i, core);
    const Side column = sideOf(join.columns, j, otherCore);
    const double covariance = products - join.window * row.shift * column.shift;
    return {1 - covariance * join.rows.inverseNorm[i] * join.columns.inverseNorm[j],
            join.sumError() * (row.spread + column.spread) / 2};
}

} // namespace refrain::kernels
