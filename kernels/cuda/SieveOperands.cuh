// Lays out the cores' step terms and limits as each screening kernel reads them.
#pragma once

#include "kernels/common/CellGaps.h"
#include "kernels/common/ScreenBounds.h"
#include "kernels/cuda/SieveLayout.cuh"
#include "kernels/cuda/SplitHalves.cuh"

namespace refrain::kernels::cuda {

/// Those of two consecutive cores. A row's df meets a column's dg.
struct TermPairs {
    SplitPair df;
    SplitPair dg;

    static __device__ __forceinline__ TermPairs at(const CoreView& cores, std::int64_t core) {
        const steps::StepTerms first = cores.stepTerms(core);
        const steps::StepTerms second = cores.stepTerms(core + 1);
        return {{static_cast<float>(first.df), static_cast<float>(second.df)},
                {static_cast<float>(first.dg), static_cast<float>(second.dg)}};
    }
};

/// A fragments, in two words for each pair of samples.
struct StoreRowOperands {
    CoreView cores;
    SieveShape shape;
    uint4* operands;
    std::int64_t pitch;

    __device__ void operator()(std::int64_t pair) const {
        const TermPairs upper = TermPairs::at(cores, 2 * pair);
        const TermPairs lower = TermPairs::at(cores, 2 * pair + shape.lowerHalfOffset());
        if (shape.warps > 1) {
            // Eight samples have four words of each half. Those that a warp reads together, a lap apart, are adjacent.
            const int inLap = 2 * pair & (shape.rowsPerLap() - 1);
            uint4* words =
                operands + 2 * (inLap / 8) * pitch + (2 * pair - inLap) / shape.rowsPerLap() * 4 + (inLap & 2);
            uint2* high = reinterpret_cast<uint2*>(words) + (pair >> 1 & 1);
            uint2* low = high + 2 * pitch;
            high[0] = {upper.df.high, lower.df.high};
            high[2] = {upper.dg.high, lower.dg.high};
            low[0] = {upper.df.low, lower.df.low};
            low[2] = {upper.dg.low, lower.dg.low};
        } else if (shape.stride < 8) {
            operands[2 * pair] = {upper.df.high, lower.df.high, upper.df.low, lower.df.low};
            operands[2 * pair + 1] = {upper.dg.high, lower.dg.high, upper.dg.low, lower.dg.low};
        } else {
            operands[2 * pair] = {upper.df.high, lower.df.high, upper.dg.high, lower.dg.high};
            operands[2 * pair + 1] = {upper.df.low, lower.df.low, upper.dg.low, lower.dg.low};
        }
    }
};

/// B fragments: both halves of two samples from each core on, or for a group one half of four samples in each array.
struct StoreColumnOperands {
    CoreView cores;
    uint4* operands;
    uint4* lowOperands;

    __device__ void operator()(std::int64_t core) const {
        const TermPairs terms = TermPairs::at(cores, core);
        if (lowOperands == nullptr) {
            operands[core] = {terms.dg.high, terms.df.high, terms.dg.low, terms.df.low};
            return;
        }
        const TermPairs next = TermPairs::at(cores, core + 2);
        operands[core] = {terms.dg.high, terms.df.high, next.dg.high, next.df.high};
        lowOperands[core] = {terms.dg.low, terms.df.low, next.dg.low, next.df.low};
    }
};

/// For the screen without tensor cores.
struct StoreTerms {
    CoreView cores;
    float2* terms;

    __device__ void operator()(std::int64_t core) const {
        const steps::StepTerms step = cores.stepTerms(core);
        terms[core] = {static_cast<float>(step.df), static_cast<float>(step.dg)};
    }
};

template <typename Test>
struct StoreRowLimits {
    SieveJob job;
    int stride;
    Strictness strictness;

    __device__ void operator()(std::int64_t slot) const {
        job.rowLimits[slot] = Test::storedRow(job.rows, slot * stride, stride, strictness.scouting);
    }
};

template <typename Test>
struct StoreColumnLimits {
    SieveJob job;
    int stride;
    Strictness strictness;

    __device__ void operator()(std::int64_t core) const {
        const bool seen = !strictness.isThinned() || (core & (strictness.columnsApart - 1)) < 2;
        *job.columnLimits<Test>(static_cast<Position>(core)) =
            Test::columnsOf(job.columns, core, stride, strictness.scouting, seen);
    }
};

struct StoreCellGaps {
    SieveJob job;
    SieveShape shape;

    __device__ void operator()(std::int64_t number) const {
        constexpr int rowsAtOnce = 1024;
        const Tile tile = job.tiles[number];
        const Position end = tile.rowEnd + shape.stagger();
        float gap = notAsking;
        for (Position row = tile.rowBegin - shape.stride + 1; row < end; row += rowsAtOnce) {
            gap = fmaxf(gap, cellGapOver(job.join, {row, min(row + rowsAtOnce, end) - 1},
                                         {tile.diagonalBegin, tile.diagonalEnd - 1}));
        }
        job.cellGaps[number] = gap;
    }
};

} // namespace refrain::kernels::cuda
