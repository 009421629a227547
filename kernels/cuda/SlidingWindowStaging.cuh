// The shared-memory tile and the register window of the sliding-window kernels.
#pragma once

#include "kernels/cuda/FirstRow.cuh"
#include "kernels/cuda/Warp.cuh"

namespace refrain::kernels::cuda {

/// The Terms of `Positions` windows in blocks of `Block`. Window `slot` of every block lies in one row of 16-byte
/// words, so lanes that are a block apart load without conflicts.
template <typename Real, int Block, int Positions>
struct StagedTerms {
    static constexpr int blocks = Positions / Block;
    static constexpr int words = sizeof(Terms<Real>) / 16;

    struct alignas(16) Word {
        Real values[4 / words];
    };

    Word terms[words][Block][blocks | 1];

    __device__ __forceinline__ void set(int at, const Terms<Real>& value) {
        if constexpr (words == 1) {
            terms[0][at % Block][at / Block] = {value.df, value.dg, value.weight, value.bar};
        } else {
            terms[0][at % Block][at / Block] = {value.df, value.dg};
            terms[1][at % Block][at / Block] = {value.weight, value.bar};
        }
    }

    __device__ __forceinline__ Terms<Real> get(int slot, int block) const {
        const Word first = terms[0][slot][block];
        const Word last = terms[words - 1][slot][block];
        return {first.values[0], first.values[1], last.values[4 / words - 2], last.values[4 / words - 1]};
    }

    __device__ __forceinline__ Terms<Real> operator[](unsigned at) const { return get(at % Block, at / Block); }

    __device__ __forceinline__ Real& bar(int slot, int block) {
        return terms[words - 1][slot][block].values[4 / words - 1];
    }
};

/// Some positive fact about each staged window, and its peak over each block. Empty when not `Wanted`.
template <int Block, int Positions, bool Wanted>
struct StagedPeaks {
    Ceiling ofBlock[Wanted ? Positions / Block : 1];

    __device__ __forceinline__ void set(int at, Ceiling value) {
        const Ceiling peak = value.peak<Block>();
        if (at % Block == 0) {
            ofBlock[at / Block] = peak;
        }
    }

    /// Over `Count` blocks from `first`.
    template <int Count>
    __device__ __forceinline__ double over(int first) const {
        int largest = ofBlock[first].word;
#pragma unroll
        for (int block = 1; block < Count; ++block) {
            largest = max(largest, ofBlock[first + block].word);
        }
        return Ceiling{largest}.value();
    }
};

/// The columns that a lane's diagonals are on. Slot s holds the column whose number is s modulo `Size`.
template <typename Real, int Size>
struct ColumnWindow {
    Eigen::Array<Real, Size, 1> df;
    Eigen::Array<Real, Size, 1> dg;
    Eigen::Array<Real, Size, 1> weight;
    Eigen::Array<Real, Size, 1> bar;

    __device__ __forceinline__ Terms<Real> operator[](int slot) const {
        return {df[slot], dg[slot], weight[slot], bar[slot]};
    }

    __device__ __forceinline__ void set(int slot, const Terms<Real>& terms) {
        df[slot] = terms.df;
        dg[slot] = terms.dg;
        weight[slot] = terms.weight;
        bar[slot] = terms.bar;
    }

    template <typename Staged>
    __device__ __forceinline__ void fill(const Staged& columns, int block) {
#pragma unroll
        for (int slot = 0; slot < Size; ++slot) {
            set(slot, columns.get(slot, block));
        }
    }
};

} // namespace refrain::kernels::cuda
