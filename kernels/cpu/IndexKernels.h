// The hot loops of the CPU's index, compiled by Highway once for each instruction set.
#pragma once

#include "kernels/index/IndexView.h"
#include "kernels/index/Projection.h"

#include <stop_token>
#include <string_view>

namespace refrain::kernels::cpu {

inline constexpr int largestIndexGroup = 4096;
inline constexpr int projectedLanes = 16;

/// Its coordinates, a norm for each stage, and its window.
constexpr std::int64_t indexWordsPerPoint(int axes) {
    return axes / 2 + axes / index::boxAxes + 1;
}

struct IndexJob {
    const index::IndexView& index;
    const std::int32_t* blocks;
    std::int64_t firstBlock; ///< The one that `blocks` starts with.
    int groupSize;
    std::stop_token stop;
};

struct IndexKernels {
    void (*project)(const index::Projection<projectedLanes>& projection, std::int64_t item) = nullptr;
    /// `blocks` is where the first of the slots goes.
    void (*layOut)(const index::IndexView& index, Range slots, std::int32_t* blocks) = nullptr;
    void (*match)(const IndexJob& job, index::Matching matching, Range queries) = nullptr;
    index::SearchTally (*search)(const IndexJob& job, const index::SearchBatch& batch, std::int64_t item) = nullptr;
};

/// For an instruction set of runnableKernels().
IndexKernels indexKernelsFor(std::string_view instructionSet);

} // namespace refrain::kernels::cpu
