// Detail: the step of ScreenPreparation that fills in a ScreenView for the plain distance.
#pragma once

#include "kernels/common/PlainScreen.h"
#include "kernels/common/ScreenBounds.h"

namespace refrain::kernels::steps {

/// BoundCores and CoverWindows in one. It covers the windows that were levelled with the common gain.
struct CoverPlainWindows {
    BoundModel model;
    WindowView windows;
    ScreenView screen;
    LevelTable table;
    CommonLevel common;
    int runLength = 0;
    std::uint8_t* leftOut = nullptr;

    REFRAIN_SHARED void operator()(std::int64_t group) const {
        const CoreView& cores = model.cores;
        const int window = cores.length + model.arithmetic.stride - 1;
        const float bound = std::sqrt(model.boundSquared(group, runLength));
        bool anyLeftOut = false;
        for (std::int64_t i = group * groupLength; i < (group + 1) * groupLength; ++i) {
            const Moments moments = windowMoments(i, window);
            const double level = levelOf(i, moments.mean, window);
            const bool ordinary = windows.kinds[i] == WindowKind::Ordinary;
            const bool covered = ordinary && covers(static_cast<Position>(i), window) && std::fabs(level) < 0x1p40;
            screen.coreMean.store(i, cores.values[i] + cores.mean[i]);
            screen.coreBound[i] = bound;
            screen.coreRadius[i] = static_cast<float>(std::sqrt(cores.squares[i]));
            screen.coreLevel[i] = finite(levelOf(i, cores.mean[i], cores.length));
            screen.windowMean.store(i, cores.values[i] + moments.mean);
            screen.windowNorm[i] = covered ? larger(static_cast<float>(std::sqrt(moments.squares)), 0x1p-20F) : 0;
            screen.windowLevel[i] = finite(level);
            anyLeftOut = anyLeftOut || (ordinary && !covered);
        }
        leftOut[group] = anyLeftOut ? 1 : 0;
    }

    /// Those of the core that starts with the window, and of the samples after it.
    [[nodiscard]] REFRAIN_SHARED Moments windowMoments(std::int64_t i, int window) const {
        const CoreView& cores = model.cores;
        double sum = 0;
        double squares = cores.squares[i];
        for (int t = cores.length; t < window; ++t) {
            const double offset = (cores.values[i + t] - cores.values[i]) - cores.mean[i];
            sum += offset;
            squares += squared(offset);
        }
        return {cores.mean[i] + sum / window, larger(squares - squared(sum) / window, 0.0)};
    }

    [[nodiscard]] REFRAIN_SHARED double levelOf(std::int64_t i, double mean, int length) const {
        return ((windows.values[i] * common.gain - common.origin * common.gain) + mean) * std::sqrt(length / 2.0);
    }

    static REFRAIN_SHARED float finite(double level) {
        return std::fabs(level) < highestLevel ? static_cast<float>(level) : highestLevel;
    }

    [[nodiscard]] REFRAIN_SHARED bool covers(Position i, int window) const {
        const Levelling& level = table[i + 1];
        const double rounding = levellingError(model.cores.values[i], level) * std::sqrt(static_cast<double>(window));
        return !windows.isExtreme(i) && level.gain == common.gain && table[i + window - 1].gain == common.gain &&
               rounding <= plainSampleError;
    }
};

} // namespace refrain::kernels::steps
