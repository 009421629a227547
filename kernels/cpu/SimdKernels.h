// The CPU's hot loops, compiled by Highway once for each instruction set.
#pragma once

#include "kernels/common/Diagonal.h"
#include "kernels/common/PlainScreen.h"
#include "kernels/common/Tiling.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace refrain::kernels::cpu {

/// One series as the screen reads it. Every field of `screen` is a plain array.
struct ScreenSide {
    ScreenView screen;
    float* df = nullptr;
    float* dg = nullptr;
    float* radius = nullptr; ///< With `pull` and `reach`, the CoreLimits of each core.
    float* pull = nullptr;
    float* reach = nullptr;
    float* energy = nullptr; ///< For the plain distance instead: with `bar` and the core's level, its PlainLimits.
    float* bar = nullptr;
};

struct ScreenJob {
    JoinView join;
    ScreenSide rows;
    ScreenSide columns;
    int stride = 0;
    bool exact = true;  ///< Otherwise the FP32 estimates are offered as they are.
    double hitCost = 0; ///< With `directSumCost`, in pairs of the tile; the tile gives up when they outweigh it.
    double directSumCost = 0;
};

/// What one thread keeps between tiles. Aligned so that two threads never share a cache line.
struct alignas(128) Workspace {
    std::array<std::vector<double>, 2> stagedDoubles; ///< A tile's rows, then its columns.
    std::array<std::vector<float>, 2> stagedFloats;
    std::vector<double> rowPeaks;
    std::vector<double> columnPeaks;
    std::vector<double> rowWeightPeaks;
    std::vector<double> columnWeightPeaks;
    std::int64_t hits = 0;
    std::int64_t directSums = 0;
    double worstBoundUse = 0;
    std::vector<Tile> unfinished;

    template <typename Real>
    std::array<std::vector<Real>, 2>& staged() {
        if constexpr (std::is_same_v<Real, double>) {
            return stagedDoubles;
        } else {
            return stagedFloats;
        }
    }
};

using GapKernel = double (*)(const NormalisedWindow& a, const NormalisedWindow& b, int window);

struct SimdKernels {
    std::string_view instructionSet;

    int screenStagger = 0;
    void (*moments)(const double* values, int length, double scale, int count, double* mean, double* squares) = nullptr;
    GapKernel directGap = nullptr;
    void (*walk)(const JoinView& join, const Tile& tile, Workspace& workspace) = nullptr;
    void (*walkInSingle)(const JoinView& join, const Tile& tile, Workspace& workspace) = nullptr;
    /// limitsOf or plainLimitsOf for a whole number of vectors of cores.
    void (*limits)(const ScreenSide& side, int stride, bool scouting, Range cores) = nullptr;
    void (*screen)(const ScreenJob& job, const Tile& tile, Workspace& workspace) = nullptr;
};

/// Those that this processor can run, widest first.
std::span<const SimdKernels> runnableKernels();

} // namespace refrain::kernels::cpu
