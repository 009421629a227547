// Detail: the sieve's tests for the plain distance, in the units of the levelled series.
//
// Half the squared distance of two stretches is energy + energy' - covariance + (level - level')^2, where the energy is
// half the centred sum of squares, and the level is the mean times the root of half the length. Two cores are no
// farther apart than any two windows over them. docs/developing/algorithm.md derives the allowances.
#pragma once

#include "kernels/common/Screen.h"

namespace refrain::kernels {

/// Beyond any pair that the screen covers.
inline constexpr float highestPlainBar = 0x1p100F;

/// The energy of a core that never hits, and the negated bar of one that does not ask.
inline constexpr float plainNever = 0x1p110F;

inline constexpr float highestLevel = 0x1p45F;

/// The most by which the levelled series may misplace a window.
inline constexpr double plainSampleError = 0x1p-12;

inline constexpr float levelAllowance = 0x1p-34F;
inline constexpr float sampleAllowance = 0x1p-12F;

/// Two cores are a hit when half their squared distance is at most the higher of their bars.
struct PlainLimits {
    float energy = plainNever;
    float bar = -plainNever;
    float level = 0;
};

/// Less what the rounding of the level and of the samples may add to a distance. The bars allow for the rest.
REFRAIN_SHARED float leastEnergy(float norm, float level) {
    return norm * norm * (0.5F - screenSlack) - level * level * levelAllowance - sampleAllowance;
}

REFRAIN_SHARED PlainLimits plainLimitsOf(const ScreenView& screen, std::int64_t core, int stride, bool scouting) {
    float bar = -1;
    bool covered = false;
    for (std::int64_t i = core - stride + 1; i <= core; ++i) {
        const bool seen = screen.windowNorm[i] > 0;
        bar = seen ? larger(bar, smaller(screen.windowGap[i], screen.gapCeiling)) : bar;
        covered = covered || seen;
    }
    if (!covered) {
        return {};
    }
    const float norm = screen.coreRadius[core];
    const float level = screen.coreLevel[core];
    if (scouting) {
        return {norm * norm / 2, bar < 0 ? -plainNever : bar * screen.coreShare, level};
    }
    return {leastEnergy(norm, level) - squared(screen.coreBound[core]) / 2, bar < 0 ? -plainNever : bar, level};
}

/// A score in the series' unit, as the screen compares it.
REFRAIN_SHARED double screenedScore(const ScreenView& screen, double score) {
    return score * screen.plainGain * screen.plainGain / 2;
}

/// The bar of a window that asks for `score`. Negative when it does not ask.
REFRAIN_SHARED float plainBar(const ScreenView& screen, double score) {
    const double bar = smaller<double>(screenedScore(screen, score) * (1 + 0x1p-8), highestPlainBar);
    return static_cast<float>(score < 0 ? notAsking : bar);
}

/// RefreshGap for the plain distance.
struct RefreshBar {
    JoinView join;
    ScreenView screen;

    REFRAIN_SHARED void operator()(std::int64_t i) const {
        std::uint64_t* best = join.rows.ledger.best;
        screen.windowGap[i] = plainBar(screen, best == nullptr ? notAsking : scoreToBeat(join, loadShared(best[i])));
    }
};

/// Half the squared distance of two windows, from the screen's covariance and its bound.
struct PlainEstimate {
    float least = 0;
    float likely = 0;

    PlainEstimate() = default;

    REFRAIN_SHARED PlainEstimate(float covariance, float bound, float norm, float level, float otherNorm,
                                 float otherLevel)
        : least(leastEnergy(norm, level) + leastEnergy(otherNorm, otherLevel) - (covariance + bound) +
                squared(level - otherLevel)),
          likely((squared(norm) + squared(otherNorm)) / 2 - covariance + squared(level - otherLevel)) {}

    [[nodiscard]] REFRAIN_SHARED bool mayBeat(float bar) const { return bar >= 0 && least <= bar; }

    /// How much of its allowance the estimate used, now that the truth is known.
    [[nodiscard]] REFRAIN_SHARED float boundUse(float exact) const {
        return std::fabs(likely - exact) / (likely - least + 0x1p-8F * exact);
    }
};

} // namespace refrain::kernels
