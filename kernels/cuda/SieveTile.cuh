// What the three screening kernels share: a lane's place in its tile, and the test of its accumulators.
#pragma once

#include "kernels/cuda/SieveLayout.cuh"
#include "kernels/cuda/Warp.cuh"

namespace refrain::kernels::cuda {

// A lane's place in a tensor-core fragment.
__device__ __forceinline__ int quad() {
    return threadIdx.x / 4;
}
__device__ __forceinline__ int pairInQuad() {
    return 2 * (threadIdx.x % 4);
}

/// A SieveShape as a type.
template <int Stride, int RowSlots, int Warps, int ColumnTiles>
struct Geometry {
    static constexpr int stride = Stride;
    static constexpr int rowSlots = RowSlots;
    static constexpr int columnTiles = ColumnTiles;
    static constexpr int spacing = SieveShape{Stride, RowSlots, Warps}.spacing();
    static constexpr int rowsPerLap = SieveShape{Stride, RowSlots, Warps}.rowsPerLap();
    static_assert(tileRowMultiple % rowsPerLap == 0, "A tile must be a whole number of laps.");

    using Sums = float4[RowSlots][columnTiles];

    static REFRAIN_SHARED constexpr SieveShape shape() { return {Stride, RowSlots, Warps, ColumnTiles}; }

    /// From the tile's row to that of the lane's first accumulator.
    static __device__ __forceinline__ int rowOffset() {
        return ((Warps > 1 ? 16 * threadIdx.y : 0) + quad()) * rowsPerLap;
    }

    /// The cores of a lane's first accumulator in column tile v.
    static __device__ __forceinline__ int2 cores(Position row, Position toColumn, int v) {
        return {row + rowOffset(), row + toColumn + shape().columnOffset(8 * v) + shape().columnOffset(pairInQuad())};
    }

    /// `core` is a multiple of the stride, and may be negative.
    static __device__ __forceinline__ int rowLimitOf(Position core) {
        return core >> (Stride == 16 ? 4 : (Stride == 8 ? 3 : Stride / 2));
    }
};

/// A tile, as its kernel needs it.
struct TilePlace {
    Position rowBegin;
    Position rowEnd;
    Position toColumn; ///< From a row to its first column.
    float cellGap;

    __device__ TilePlace(const SieveJob& job, int number, int stagger)
        : rowBegin(job.tiles[number].rowBegin), rowEnd(job.tiles[number].rowEnd),
          toColumn(job.tiles[number].diagonalBegin + stagger),
          cellGap(job.cellGaps != nullptr ? job.cellGaps[number] : 0) {}
};

/// For one thread of a tile to call.
__device__ __forceinline__ void leaveUnfinished(const SieveJob& job, int number, Position reached) {
    Tile rest = job.tiles[number];
    if (reached < rest.rowEnd) {
        rest.rowBegin = reached;
        job.unfinished[atomicAdd(&job.tally->unfinishedTiles, 1)] = rest;
    }
}

/// Negative for each accumulator that is no hit.
template <int rowSlots, int columnTiles>
struct StepTests {
    int4 signs[columnTiles][rowSlots];
};

/// `rowOf(u, half)` and `columnsOf(v)` give the limits.
template <typename Test, int rowSlots, int columnTiles, typename RowOf, typename ColumnsOf>
__device__ __forceinline__ StepTests<rowSlots, columnTiles> testStep(const float4 (&sums)[rowSlots][columnTiles],
                                                                     const RowOf& rowOf, const ColumnsOf& columnsOf) {
    StepTests<rowSlots, columnTiles> tests;
#pragma unroll
    for (int v = 0; v < columnTiles; ++v) {
        const typename Test::Columns columns = columnsOf(v);
#pragma unroll
        for (int u = 0; u < rowSlots; ++u) {
            const int2 upper = Test::signs(sums[u][v].x, sums[u][v].y, rowOf(u, 0), columns);
            const int2 lower = Test::signs(sums[u][v].z, sums[u][v].w, rowOf(u, 1), columns);
            tests.signs[v][u] = {upper.x, upper.y, lower.x, lower.y};
        }
    }
    return tests;
}

/// The limits of the upper and lower rows of a slot.
template <typename Geometry, typename Test, typename... CellGap>
__device__ __forceinline__ void fetchRowLimits(typename Test::Row (&limits)[2], const float4* stored,
                                               CellGap... cellGap) {
    limits[0] = Test::rowOf(__ldg(stored), cellGap...);
    limits[1] = Test::rowOf(__ldg(stored + Geometry::shape().lowerHalfOffset() / Geometry::stride), cellGap...);
}

} // namespace refrain::kernels::cuda
