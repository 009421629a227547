// The screening kernel: core covariances on tensor cores, tested once a step. SieveLayout.cuh gives the geometry.
#pragma once

#include "kernels/cuda/SieveHits.cuh"
#include "kernels/cuda/SplitHalves.cuh"
#include "kernels/cuda/WarpLaunch.cuh"

#include <cuda_pipeline.h>

namespace refrain::kernels::cuda {

template <int Stride, int rowSlots, OperandFormat Operands, HitHandling Handling>
class WarpScreen {
public:
    static constexpr bool split = Operands == OperandFormat::SplitHalf;
    static constexpr int residentWarps = rowSlots == 2 ? 16 : (Stride == 16 && split ? 8 : 12);
    static constexpr int stagger = SieveShape{Stride, rowSlots}.stagger();
    static constexpr int lowerHalfOffset = SieveShape{Stride, rowSlots}.lowerHalfOffset();
    static constexpr int groups = Stride / 8; ///< Tensor-core products a step, and tiles of columns a stream.
    static constexpr int streams = columnTiles / groups;
    static constexpr int rowsPerLap = rowSlots * Stride; ///< The row operands rotate once in a lap.
    static_assert(tileRowMultiple % rowsPerLap == 0, "A tile must be a whole number of laps.");

    /// The columns of one lap.
    struct Columns {
        uint4 operands[streams][rowsPerLap + Stride];
        ColumnPairLimits limits[streams][rowsPerLap / 2];
    };

    using Shared = std::array<Columns, 2>;

    __device__ WarpScreen(const SieveJob& job, const Tile& tile, Shared& buffers)
        : m_job(job), m_buffers(buffers), m_columnOffset(tile.diagonalBegin + stagger) {}

    /// Returns the row at which it gave up, or `rowEnd`.
    __device__ __forceinline__ Position run(Position rowBegin, Position rowEnd) {
        stage(rowBegin, m_buffers[0]);
        start(rowBegin);
#pragma unroll
        for (int u = 0; u < rowSlots; ++u) {
            m_rows[u] = fetchRow(rowBegin + u * Stride);
        }
        Hits hits(m_job, rowBegin, m_columnOffset);
        Position row = rowBegin;
        for (int buffer = 0; row < rowEnd; buffer ^= 1) {
            __pipeline_wait_prior(0);
            __syncwarp();
            stage(row + rowsPerLap, m_buffers[buffer ^ 1]);
            if (!lap(row, m_buffers[buffer], hits)) {
                break;
            }
            row += rowsPerLap;
            if (!hits.endLap(row, rowEnd)) {
                break;
            }
        }
        __pipeline_wait_prior(0);
        return hits.settledUpTo(row);
    }

private:
    using Place = LanePlace<Stride, rowSlots>;
    using Hits = std::conditional_t<Handling == HitHandling::Refine, HitRecorder<Stride, rowSlots>,
                                    DiagonalMarker<Stride, rowSlots>>;

    struct Row {
        uint4 high[groups];
        uint4 low[groups];
        RowLimits limits[2];
    };

    static __device__ __forceinline__ SplitPair centredPair(const ScreenView& view, Position core, float2 mean, int t,
                                                            int length) {
        const float2* samples = reinterpret_cast<const float2*>(view.sample.high.data) + core + t;
        const float2 first = __ldg(samples);
        const float2 second = __ldg(samples + 1);
        return {t < length ? (first.x - mean.x) + (first.y - mean.y) : 0,
                t + 1 < length ? (second.x - mean.x) + (second.y - mean.y) : 0};
    }

    static __device__ __forceinline__ float2 meanOf(const ScreenView& view, Position core) {
        return __ldg(reinterpret_cast<const float2*>(view.coreMean.high.data) + 2 * std::int64_t{core});
    }

    /// The direct product of the centred cores.
    __device__ __forceinline__ void start(Position row) {
        const int length = m_job.join.window - Stride + 1;
        const Position upperCore = row + quad() * rowsPerLap;
        const Position lowerCore = upperCore + lowerHalfOffset;
        const Position columnCore = row + m_columnOffset + quad();
        float2 columnMean[columnTiles];
        float2 rowMean[rowSlots][2];
#pragma unroll
        for (int u = 0; u < rowSlots; ++u) {
            rowMean[u][0] = meanOf(m_job.rows, upperCore + u * Stride);
            rowMean[u][1] = meanOf(m_job.rows, lowerCore + u * Stride);
#pragma unroll
            for (int v = 0; v < columnTiles; ++v) {
                columnMean[v] = meanOf(m_job.columns, columnCore + Place::columnTileOffset(v));
                m_sums[u][v] = {};
            }
        }
#pragma unroll 1
        for (int t = pairInQuad(); t < length + pairInQuad(); t += 16) {
            uint4 columns[columnTiles];
#pragma unroll
            for (int v = 0; v < columnTiles; ++v) {
                const Position core = columnCore + Place::columnTileOffset(v);
                const SplitPair early = centredPair(m_job.columns, core, columnMean[v], t, length);
                const SplitPair late = centredPair(m_job.columns, core, columnMean[v], t + 8, length);
                columns[v] = {early.high, late.high, early.low, late.low};
            }
#pragma unroll
            for (int u = 0; u < rowSlots; ++u) {
                const SplitPair a = centredPair(m_job.rows, upperCore + u * Stride, rowMean[u][0], t, length);
                const SplitPair b = centredPair(m_job.rows, lowerCore + u * Stride, rowMean[u][1], t, length);
                const SplitPair c = centredPair(m_job.rows, upperCore + u * Stride, rowMean[u][0], t + 8, length);
                const SplitPair d = centredPair(m_job.rows, lowerCore + u * Stride, rowMean[u][1], t + 8, length);
#pragma unroll
                for (int v = 0; v < columnTiles; ++v) {
                    accumulate(m_sums[u][v], {a.high, b.high, c.high, d.high}, {a.low, b.low, c.low, d.low},
                               columns[v]);
                }
            }
        }
    }

    static __device__ __forceinline__ void accumulate(float4& sum, const uint4& high, const uint4& low,
                                                      const uint4& column) {
        multiplyAdd(sum, low, column.x, column.y);
        multiplyAdd(sum, high, column.z, column.w);
        multiplyAdd(sum, high, column.x, column.y);
    }

    __device__ __forceinline__ void stage(Position row, Columns& columns) const {
        const int stream = threadIdx.x / Stride;
        const int lane = threadIdx.x % Stride;
        const Position first = row + m_columnOffset + stream * Place::streamsApart;
        // The last step of a lap reads a stride further.
#pragma unroll
        for (int at = 0; at <= rowsPerLap; at += Stride) {
            __pipeline_memcpy_async(&columns.operands[stream][at + lane], m_job.columnOperands + first + lane + at, 16);
        }
#pragma unroll
        for (int at = 0; at < rowsPerLap / 2; at += Stride) {
            __pipeline_memcpy_async(&columns.limits[stream][at + lane], m_job.columnLimits(first) + lane + at, 16);
        }
        __pipeline_commit();
    }

    __device__ __forceinline__ Row fetchRow(Position row) const {
        const uint4* operands = m_job.rowOperands + row + quad() * rowsPerLap + pairInQuad();
        const auto* limits =
            reinterpret_cast<const float4*>(m_job.rowLimits + (row >> (Stride == 8 ? 3 : 4)) + quad() * rowSlots);
        Row fetched;
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            const float4 loaded = __ldg(limits + half * 8 * rowSlots);
            fetched.limits[half] = {loaded.x, loaded.y, loaded.z};
        }
#pragma unroll
        for (int group = 0; group < groups; ++group) {
            fetched.high[group] = __ldg(operands + 8 * group);
            fetched.low[group] = split ? __ldg(operands + 8 * group + 1) : uint4{};
        }
        return fetched;
    }

    /// False when the queue is full.
    __device__ __forceinline__ bool lap(Position row, const Columns& columns, Hits& hits) {
#pragma unroll
        for (int step = 0; step < rowSlots; ++step) {
            if (!hits.take(row + step * Stride, test(step, columns), m_sums)) {
                return false;
            }
            advance(row + step * Stride, step, columns);
        }
        return true;
    }

    __device__ __forceinline__ StepTests<rowSlots> test(int step, const Columns& columns) const {
        StepTests<rowSlots> tests;
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
            const ColumnPairLimits limits =
                columns.limits[v / groups][(step * Stride + v % groups * 8 + pairInQuad()) / 2];
#pragma unroll
            for (int u = 0; u < rowSlots; ++u) {
                const Row& slot = m_rows[(step + u) % rowSlots];
                const PairTest upper(m_sums[u][v].x, m_sums[u][v].y, slot.limits[0], limits);
                const PairTest lower(m_sums[u][v].z, m_sums[u][v].w, slot.limits[1], limits);
                tests.signs[v][u] = {upper.first, upper.second, lower.first, lower.second};
            }
        }
        return tests;
    }

    __device__ __forceinline__ void advance(Position row, int step, const Columns& columns) {
        uint4 operands[columnTiles][groups];
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
#pragma unroll
            for (int group = 0; group < groups; ++group) {
                operands[v][group] =
                    columns.operands[v / groups][step * Stride + (v % groups + group) * 8 + quad() + pairInQuad()];
            }
        }
#pragma unroll
        for (int u = 0; u < rowSlots; ++u) {
            Row& slot = m_rows[(step + u) % rowSlots];
#pragma unroll
            for (int group = 0; group < groups; ++group) {
#pragma unroll
                for (int v = 0; v < columnTiles; ++v) {
                    if constexpr (split) {
                        accumulate(m_sums[u][v], slot.high[group], slot.low[group], operands[v][group]);
                    } else {
                        multiplyAdd(m_sums[u][v], slot.high[group], operands[v][group].x, operands[v][group].y);
                    }
                }
            }
            if (u == 0) {
                // The first slot is done with, and the other slots' products hide the wait for its successor.
                slot = fetchRow(row + rowsPerLap);
            }
        }
    }

    const SieveJob& m_job;
    Shared& m_buffers;
    Position m_columnOffset;
    float4 m_sums[rowSlots][columnTiles];
    Row m_rows[rowSlots];
};

template <typename Screen>
__global__ __launch_bounds__(Screen::residentWarps* warpLanes,
                             1) void screenKernel(const __grid_constant__ SieveJob job) {
#if __CUDA_ARCH__ >= 800
    if (tileOfWarp() >= job.tileCount) {
        return;
    }
    Tile tile = job.tiles[tileOfWarp()];
    tile.rowBegin = Screen(job, tile, sharedOfWarp<typename Screen::Shared>()).run(tile.rowBegin, tile.rowEnd);
    if (tile.rowBegin < tile.rowEnd && threadIdx.x == 0) {
        job.unfinished[atomicAdd(&job.tally->unfinishedTiles, 1)] = tile;
    }
#else
    __trap(); // canRun keeps the sieve off these GPUs.
#endif
}

} // namespace refrain::kernels::cuda
