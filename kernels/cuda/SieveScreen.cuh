// The screening kernel for `mma.sync`: a warp takes a tile. SieveLayout.cuh gives the geometry.
#pragma once

#include "kernels/cuda/SieveHits.cuh"
#include "kernels/cuda/SieveStart.cuh"
#include "kernels/cuda/WarpLaunch.cuh"

#include <cuda_pipeline.h>

namespace refrain::kernels::cuda {

template <typename Geometry, OperandFormat Operands, typename Test, HitHandling Handling>
class WarpScreen {
    static constexpr int stride = Geometry::stride;
    static constexpr int rowSlots = Geometry::rowSlots;
    static constexpr int columnTiles = Geometry::columnTiles;
    static constexpr int rowsPerLap = Geometry::rowsPerLap;
    static constexpr int streams = Geometry::shape().streams();
    static constexpr bool split = Operands == OperandFormat::SplitHalf;
    /// A short step takes two samples to a product, with all four pairings of their halves.
    static constexpr bool isShort = stride < 8;
    static constexpr int groups = stride / (isShort ? 2 : 8);
    static_assert(stride > 1 && (split || !isShort));

    /// The columns of one lap.
    struct Columns {
        uint4 operands[streams][rowsPerLap + stride];
        typename Test::Columns limits[streams][rowsPerLap / 2 + (isShort ? stride / 2 : 0)]; ///< Spread over the banks.
    };

public:
    static constexpr int residentWarps = rowSlots == 2 ? 16 : (stride == 16 && split ? 8 : 12);
    static constexpr int leastArchitecture = 800;

    using Shared = std::array<Columns, 2>;

    __device__ WarpScreen(const SieveJob& job, int tile, Shared& buffers)
        : m_job(job), m_buffers(buffers), m_tile(job, tile, Geometry::shape().stagger()) {}

    /// Returns the row at which it gave up, or the tile's end.
    __device__ __forceinline__ Position run() {
        Position row = m_tile.rowBegin;
        stage(row, m_buffers[0]);
        startOnTensorCores<Geometry>(m_sums, m_job, m_tile);
#pragma unroll
        for (int u = 0; u < rowSlots; ++u) {
            m_rows[u] = fetchRow(row + u * stride);
        }
        Hits hits(m_job, m_tile);
        for (int buffer = 0; row < m_tile.rowEnd; buffer ^= 1) {
            __pipeline_wait_prior(0);
            __syncwarp();
            stage(row + rowsPerLap, m_buffers[buffer ^ 1]);
            if (!lap(row, m_buffers[buffer], hits)) {
                break;
            }
            row += rowsPerLap;
            if (!hits.endLap(row, rowSlots)) {
                break;
            }
        }
        __pipeline_wait_prior(0);
        return hits.settledUpTo(row);
    }

private:
    using Hits = HitsOf<Geometry, Handling>;

    struct Row {
        uint4 high[groups]; ///< With the low halves too, when the step is short.
        uint4 low[groups];
        typename Test::Row limits[2];
    };

    __device__ __forceinline__ void stage(Position row, Columns& columns) const {
        const int stream = threadIdx.x / stride;
        const int lane = threadIdx.x % stride;
        const Position first = row + m_tile.toColumn + stream * Geometry::shape().streamsApart();
        // The last step of a lap reads a stride further.
#pragma unroll
        for (int at = 0; at <= rowsPerLap; at += stride) {
            __pipeline_memcpy_async(&columns.operands[stream][at + lane], m_job.columnOperands + first + lane + at, 16);
        }
        const auto* limits = reinterpret_cast<const float4*>(m_job.columnLimits<Test>(first));
#pragma unroll
        for (int at = 0; at < rowsPerLap / 2 * columnWords<Test>; at += stride) {
            __pipeline_memcpy_async(reinterpret_cast<float4*>(columns.limits[stream]) + at + lane, limits + lane + at,
                                    16);
        }
        __pipeline_commit();
    }

    __device__ __forceinline__ Row fetchRow(Position row) const {
        const uint4* operands = m_job.rowOperands + row + Geometry::rowOffset();
        Row fetched;
        fetchRowLimits<Geometry, Test>(
            fetched.limits, m_job.rowLimits + Geometry::rowLimitOf(row + Geometry::rowOffset()), m_tile.cellGap);
#pragma unroll
        for (int group = 0; group < groups; ++group) {
            if constexpr (isShort) {
                fetched.high[group] = __ldg(operands + 2 * group + threadIdx.x % 2);
            } else {
                fetched.high[group] = __ldg(operands + pairInQuad() + 8 * group);
                fetched.low[group] = split ? __ldg(operands + pairInQuad() + 8 * group + 1) : uint4{};
            }
        }
        return fetched;
    }

    /// False when the queue is full.
    __device__ __forceinline__ bool lap(Position row, const Columns& columns, Hits& hits) {
#pragma unroll
        for (int step = 0; step < rowSlots; ++step) {
            const auto rowOf = [&](int u, int half) { return m_rows[(step + u) % rowSlots].limits[half]; };
            const auto columnsOf = [&](int v) {
                return columns.limits[8 * v / stride + pairInQuad() / stride]
                                     [(step * stride + 8 * v % stride + pairInQuad() % stride) / 2];
            };
            if (!hits.take(row + step * stride, testStep<Test>(m_sums, rowOf, columnsOf), m_sums)) {
                return false;
            }
            advance(row + step * stride, step, columns);
        }
        return true;
    }

    __device__ __forceinline__ void advance(Position row, int step, const Columns& columns) {
        uint4 operands[columnTiles][groups];
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
            const uint4* own =
                &columns.operands[8 * v / stride + quad() / stride][step * stride + 8 * v % stride + quad() % stride];
#pragma unroll
            for (int group = 0; group < groups; ++group) {
                if constexpr (isShort) {
                    operands[v][group].x = reinterpret_cast<const unsigned*>(own + 2 * group)[threadIdx.x % 4];
                } else {
                    operands[v][group] = own[8 * group + pairInQuad()];
                }
            }
        }
#pragma unroll
        for (int u = 0; u < rowSlots; ++u) {
            Row& slot = m_rows[(step + u) % rowSlots];
#pragma unroll
            for (int group = 0; group < groups; ++group) {
#pragma unroll
                for (int v = 0; v < columnTiles; ++v) {
                    const uint4& column = operands[v][group];
                    if constexpr (split && !isShort) {
                        addSplitProduct(m_sums[u][v], slot.high[group], slot.low[group], column);
                    } else {
                        multiplyAdd(m_sums[u][v], slot.high[group], column.x, isShort ? column.x : column.y);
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
    TilePlace m_tile;
    typename Geometry::Sums m_sums;
    Row m_rows[rowSlots];
};

template <typename Screen>
__global__ __launch_bounds__(Screen::residentWarps* warpLanes,
                             1) void screenKernel(const __grid_constant__ SieveJob job) {
#ifdef __CUDA_ARCH__
    if constexpr (__CUDA_ARCH__ < Screen::leastArchitecture) {
        __trap(); // canRun keeps the variant off this GPU.
    } else if (tileOfWarp() < job.tileCount) {
        const Position reached = Screen(job, tileOfWarp(), sharedOfWarp<typename Screen::Shared>()).run();
        if (threadIdx.x == 0) {
            leaveUnfinished(job, tileOfWarp(), reached);
        }
    }
#endif
}

} // namespace refrain::kernels::cuda
