// Lays out the cores' step terms and limits as the screening kernel reads them.
#pragma once

#include "kernels/common/ScreenPreparation.h"
#include "kernels/cuda/SieveLayout.cuh"
#include "kernels/cuda/SplitHalves.cuh"

namespace refrain::kernels::cuda {

/// A row's 16 operands are eight df and then eight dg; a column's are eight dg and then eight df.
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

struct StoreRowOperands {
    CoreView cores;
    SieveShape shape;
    uint4* operands;

    __device__ void operator()(std::int64_t pair) const {
        const TermPairs upper = TermPairs::at(cores, 2 * pair);
        const TermPairs lower = TermPairs::at(cores, 2 * pair + shape.lowerHalfOffset());
        operands[2 * pair] = {upper.df.high, lower.df.high, upper.dg.high, lower.dg.high};
        operands[2 * pair + 1] = {upper.df.low, lower.df.low, upper.dg.low, lower.dg.low};
    }
};

struct StoreColumnOperands {
    CoreView cores;
    uint4* operands;

    __device__ void operator()(std::int64_t core) const {
        const TermPairs terms = TermPairs::at(cores, core);
        operands[core] = {terms.dg.high, terms.df.high, terms.dg.low, terms.df.low};
    }
};

struct StoreRowLimits {
    SieveJob job;
    int stride;
    Strictness strictness;

    __device__ void operator()(std::int64_t slot) const {
        const CoreLimits limits = limitsOf(job.rows, slot * stride, stride, strictness.scouting);
        job.rowLimits[slot] = {limits.radius, limits.pull, limits.reach};
    }
};

struct StoreColumnLimits {
    SieveJob job;
    int stride;
    Strictness strictness;

    __device__ void operator()(std::int64_t core) const {
        const bool seen = !strictness.isThinned() || (core & (strictness.columnsApart - 1)) < 2;
        float inverseRadius[2];
        float reach = 0;
        float pull = notAsking;
#pragma unroll
        for (int k = 0; k < 2; ++k) {
            const CoreLimits limits =
                seen ? limitsOf(job.columns, core + k, stride, strictness.scouting) : CoreLimits{};
            inverseRadius[k] = limits.isMasked() ? 0 : 1 / limits.radius;
            reach = fmaxf(reach, limits.reach * inverseRadius[k]);
            pull = limits.isMasked() ? pull : fmaxf(pull, limits.pull * inverseRadius[k]);
        }
        *job.columnLimits(static_cast<Position>(core)) = {inverseRadius[0], inverseRadius[1], reach, pull};
    }
};

} // namespace refrain::kernels::cuda
