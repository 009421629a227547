// How a tile's accumulators lie over the distance matrix, and the data that the sieve's kernels share.
//
// A warp holds rowSlots x columnTiles tensor-core tiles. Its 16 * rowSlots rows are cores a spacing apart, and its
// columns come in streams of that many consecutive cores. One step moves every accumulator a stride down its own
// diagonal, so the row operand of slot u + 1 serves slot u in the next step. The warps of a group have the same
// columns, and take the rows in turn.
#pragma once

#include "kernels/common/Diagonal.h"
#include "kernels/common/Tiling.h"
#include "kernels/cuda/SieveTests.cuh"

namespace refrain::kernels::cuda {

constexpr int columnTilesOf(int warps) {
    return warps > 1 ? 8 : 4;
}

struct SieveShape {
    int stride;
    int rowSlots;
    int warps = 1;
    int columnTiles = 4;

    /// A lane's two columns are always adjacent.
    [[nodiscard]] REFRAIN_SHARED constexpr int spacing() const { return larger(stride, 2); }

    /// The row operands rotate once in a lap.
    [[nodiscard]] REFRAIN_SHARED constexpr int rowsPerLap() const { return rowSlots * spacing(); }

    [[nodiscard]] REFRAIN_SHARED constexpr int width() const { return 16 * rowSlots * warps * 8 * columnTiles; }
    [[nodiscard]] REFRAIN_SHARED constexpr int streams() const { return 8 * columnTiles / spacing(); }
    [[nodiscard]] REFRAIN_SHARED constexpr int streamsApart() const { return 16 * rowsPerLap() * warps; }

    /// From a tile's first row to its last.
    [[nodiscard]] REFRAIN_SHARED constexpr int stagger() const { return streamsApart() - spacing(); }

    /// From the row of accumulators 0 and 1 of a tensor-core tile to that of accumulators 2 and 3.
    [[nodiscard]] REFRAIN_SHARED constexpr int lowerHalfOffset() const { return 8 * rowsPerLap(); }

    /// From a tile's first column to its column `number`.
    [[nodiscard]] REFRAIN_SHARED constexpr int columnOffset(unsigned number) const {
        return static_cast<int>(number / spacing() * streamsApart() + number % spacing());
    }

    /// Cell 4u + k is accumulator k of row slot u. Its column is the lane's first, plus k % 2.
    [[nodiscard]] REFRAIN_SHARED constexpr int rowOfCell(int cell) const {
        return cell / 4 * spacing() + cell / 2 % 2 * lowerHalfOffset();
    }

    /// In 16-byte words.
    [[nodiscard]] REFRAIN_SHARED constexpr int recordSize() const { return rowSlots + 1; }
};

/// A hit is recorded with all the accumulators that its lane holds for one tile of columns: sorting them out is left
/// to the refining kernel, which has the occupancy for it.
template <int RowSlots>
struct HitRecord {
    float4 covariances[RowSlots];
    int4 place; ///< The first row core, the first column core, and the bits of the tile's cell gap.
};

struct HitQueue {
    /// Each byte of an unused record's row core. The refining kernel leaves every record unused again.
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

/// The most that any of a few consecutive windows asks for, and their largest norm.
struct WindowPeaks {
    static constexpr int windows = 32;

    double score;
    double norm;
};

struct SieveTally {
    unsigned long long hits;
    unsigned long long directSums;
    unsigned long long followedPairs;
    unsigned long long culledPairs; ///< Of those listed to be followed.
    unsigned claimed;               ///< Records or segments; beyond the capacity when the queue ran out.
    unsigned unfinishedTiles;
    float worstBoundUse;
};

/// SieveOperands.cuh gives the layouts of the operands.
struct SieveJob {
    JoinView join;
    ScreenView rows;
    ScreenView columns;
    uint4* rowOperands = nullptr;
    std::int64_t rowOperandPitch = 0;
    uint4* columnOperands = nullptr;
    uint4* lowColumnOperands = nullptr;
    float2* rowTerms = nullptr;
    float2* columnTerms = nullptr;
    float4* rowLimits = nullptr;        ///< Of core c at c / stride.
    float4* evenColumnLimits = nullptr; ///< Of cores c and c + 1 at c / 2, rounded down.
    float4* oddColumnLimits = nullptr;
    HitQueue queue;
    Segment* segments = nullptr;     ///< As many as the queue has records. Null unless hits are followed.
    WindowPeaks* rowPeaks = nullptr; ///< Null unless segments are culled.
    WindowPeaks* columnPeaks = nullptr;
    SieveTally* tally = nullptr;
    const Tile* tiles = nullptr;
    float* cellGaps = nullptr; ///< Of each tile. Null except for a Summary.
    Tile* unfinished = nullptr;
    int tileCount = 0;
    int recordsPerStep = 0; ///< A warp that averages more gives up.
    int segmentRows = 0;
    int mostSegments = 0; ///< A warp with more in one stretch of rows gives up.

    template <typename Test>
    [[nodiscard]] REFRAIN_SHARED typename Test::Columns* columnLimits(Position core) const {
        return reinterpret_cast<typename Test::Columns*>((core & 1) != 0 ? oddColumnLimits : evenColumnLimits) +
               (core >> 1);
    }
};

} // namespace refrain::kernels::cuda
