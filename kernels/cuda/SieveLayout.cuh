// How a warp's accumulators lie over the distance matrix, and the data that the sieve's kernels share.
//
// A warp holds rowSlots x columnTiles tensor-core tiles. The 16 * rowSlots rows are cores a stride apart, and the
// columns come in streams of `stride` consecutive cores. One step moves every accumulator a stride down its own
// diagonal, so the row operand of slot u + 1 serves slot u in the next step.
#pragma once

#include "kernels/common/Screen.h"
#include "kernels/common/Tiling.h"

#include <cuda_runtime.h>

namespace refrain::kernels::cuda {

inline constexpr int columnTiles = 4;

struct SieveShape {
    int stride;
    int rowSlots;

    [[nodiscard]] REFRAIN_SHARED constexpr int width() const { return 16 * rowSlots * 8 * columnTiles; }

    /// From a tile's first row to its last.
    [[nodiscard]] REFRAIN_SHARED constexpr int stagger() const { return (16 * rowSlots - 1) * stride; }

    /// From the row of accumulators 0 and 1 of a tensor-core tile to that of accumulators 2 and 3.
    [[nodiscard]] REFRAIN_SHARED constexpr int lowerHalfOffset() const { return 8 * rowSlots * stride; }

    /// Cell 4u + k is accumulator k of row slot u. Its column is the lane's first, plus k % 2.
    [[nodiscard]] REFRAIN_SHARED constexpr int rowOfCell(int cell) const {
        return cell / 4 * stride + cell / 2 % 2 * lowerHalfOffset();
    }

    /// In 16-byte words.
    [[nodiscard]] REFRAIN_SHARED constexpr int recordSize() const { return rowSlots + 1; }
};

/// Two adjacent columns share all but one of their windows, so they share a threshold, which saves a quarter of the
/// test. The limits are divided by each core's radius.
struct alignas(16) ColumnPairLimits {
    float inverseRadius0;
    float inverseRadius1;
    float reach;
    float pull;
};

struct alignas(16) RowLimits {
    float radius;
    float pull;
    float reach;
};

/// The test of CoreLimits for one row and two columns. Negative when neither is a hit.
struct PairTest {
    int first;
    int second;

    __device__ __forceinline__ PairTest(float covariance0, float covariance1, const RowLimits& row,
                                        const ColumnPairLimits& columns) {
        const float allowance =
            fmaxf(fmaf(row.pull, columns.reach, -row.radius), fmaf(row.reach, columns.pull, -row.radius));
        first = __float_as_int(fmaf(covariance0, columns.inverseRadius0, allowance));
        second = __float_as_int(fmaf(covariance1, columns.inverseRadius1, allowance));
    }
};

/// A hit is recorded with all the accumulators that its lane holds for one tile of columns: sorting them out is left
/// to the refining kernel, which has the occupancy for it.
template <int RowSlots>
struct HitRecord {
    float4 covariances[RowSlots];
    int2 cores; ///< The first row core and the first column core.
};

struct HitQueue {
    /// Each byte of an unused record's `cores`. The refining kernel leaves every record unused again.
    static constexpr int unusedByte = 0x80;
    static constexpr auto unused = static_cast<Position>(0x80808080U);

    uint4* words = nullptr;
    unsigned capacity = 0; ///< In records: a whole number of warps.

    template <int RowSlots>
    [[nodiscard]] __device__ __forceinline__ HitRecord<RowSlots>& record(unsigned number) const {
        static_assert(sizeof(HitRecord<RowSlots>) == SieveShape{0, RowSlots}.recordSize() * sizeof(uint4));
        return reinterpret_cast<HitRecord<RowSlots>*>(words)[number];
    }
};

/// A stretch of one diagonal, from its first pair of windows.
struct Segment {
    Position row;
    Position column;
    int length;
};

struct SieveTally {
    unsigned long long hits;
    unsigned long long directSums;
    unsigned long long followedPairs;
    unsigned claimed; ///< Records or segments; beyond the capacity when the queue ran out.
    unsigned unfinishedTiles;
    float worstBoundUse;
};

struct SieveJob {
    JoinView join;
    ScreenView rows;
    ScreenView columns;
    uint4* rowOperands = nullptr;    ///< At 2k and 2k + 1, the high and low A fragments for samples 2k and 2k + 1.
    uint4* columnOperands = nullptr; ///< The high and low B fragments for samples c and c + 1.
    RowLimits* rowLimits = nullptr;  ///< Of core c at c / stride.
    ColumnPairLimits* evenColumnLimits = nullptr; ///< Of cores c and c + 1 at c / 2, rounded down.
    ColumnPairLimits* oddColumnLimits = nullptr;
    HitQueue queue;
    Segment* segments = nullptr; ///< As many as the queue has records. Null unless hits are followed.
    SieveTally* tally = nullptr;
    const Tile* tiles = nullptr;
    Tile* unfinished = nullptr;
    int tileCount = 0;
    int recordsPerStep = 0; ///< A tile that averages more gives up.
    int segmentRows = 0;
    int mostSegments = 0; ///< A tile with more in one stretch of rows gives up.

    [[nodiscard]] REFRAIN_SHARED ColumnPairLimits* columnLimits(Position core) const {
        return ((core & 1) != 0 ? oddColumnLimits : evenColumnLimits) + (core >> 1);
    }
};

} // namespace refrain::kernels::cuda
