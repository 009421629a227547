// The screening kernel for Hopper's `wgmma`: four warps take a tile, and the tensor cores read its columns from shared
// memory. Unlike `mma.sync` that leaves the other pipes free, so one group tests while another multiplies.
#pragma once

#include "kernels/cuda/SieveHits.cuh"
#include "kernels/cuda/SieveStart.cuh"

#include <cuda_pipeline.h>

namespace refrain::kernels::cuda {

template <typename Geometry, typename Test, HitHandling Handling>
class GroupScreen {
    static constexpr int stride = Geometry::stride;
    static constexpr int rowSlots = Geometry::rowSlots;
    static constexpr int columnTiles = Geometry::columnTiles;
    static constexpr int groups = stride / 8;
    static constexpr int steps = mma::groupWarps; ///< Between barriers.
    static constexpr int pairs = 4 * columnTiles;
    static_assert(columnTiles == 8, "A narrower product runs at half the rate.");

    using Product = mma::GroupF16M64N64K16F32;

    /// The columns between two barriers. Each word holds four samples, so a product's second half is four words on.
    struct Columns {
        uint4 operands[2][columnTiles][steps * stride + 8]; ///< The high halves, and the low ones.
        typename Test::Columns limits[steps][pairs];
    };

public:
    static constexpr int residentGroups = 3;

    struct Shared {
        alignas(128) Columns buffers[2];
        Position reached;
    };

    __device__ GroupScreen(const SieveJob& job, int tile, Shared& shared)
        : m_job(job), m_shared(shared), m_tile(job, tile, Geometry::shape().stagger()) {}

    /// Returns the row at which it gave up, or the tile's end.
    __device__ __forceinline__ Position run() {
        Position row = m_tile.rowBegin;
        m_shared.reached = m_tile.rowEnd;
        stage(row, m_shared.buffers[0]);
        startOnTensorCores<Geometry>(m_sums, m_job, m_tile);
        m_rowLimits = m_job.rowLimits + Geometry::rowLimitOf(row + Geometry::rowOffset());
        m_rowOperands = m_job.rowOperands + (row + Geometry::rowOffset()) / Geometry::rowsPerLap * 4 + threadIdx.x % 4;
#pragma unroll
        for (int u = 0; u < rowSlots; ++u) {
            fetchRowLimits<Geometry, Test>(m_rows[u].limits, m_rowLimits + u);
            fetchOperands(m_rows[u], u);
        }
        Hits hits(m_job, m_tile);
        Position settled = row;
        bool goesOn = true;
        for (int buffer = 0;; buffer ^= 1) {
            __pipeline_wait_prior(0);
            mma::publishToGroupProducts();
            // The warps multiply together, so they give up together.
            if (__syncthreads_or(!goesOn || row >= m_tile.rowEnd) != 0) {
                break;
            }
            stage(row + steps * stride, m_shared.buffers[buffer ^ 1]);
            goesOn = lap(row, m_shared.buffers[buffer], hits);
            row += steps * stride;
            m_rowLimits += steps;
            m_rowOperands += 4 * steps / rowSlots;
            settled = goesOn ? row : settled;
            goesOn = goesOn && hits.endLap(row, steps);
        }
        if (threadIdx.x == 0) {
            atomicMin(&m_shared.reached, hits.settledUpTo(settled));
        }
        __syncthreads();
        return m_shared.reached;
    }

private:
    using Hits = HitsOf<Geometry, Handling>;

    struct Row {
        Product::A high[groups];
        Product::A low[groups];
        typename Test::Row limits[2];
    };

    __device__ __forceinline__ void stage(Position row, Columns& columns) const {
        constexpr SieveShape shape = Geometry::shape();
        const Position first = row + m_tile.toColumn;
        const unsigned half = threadIdx.y / 2;
        const unsigned tile = threadIdx.y % 2 * 4 + threadIdx.x / 8;
        const uint4* operands = (half == 0 ? m_job.columnOperands : m_job.lowColumnOperands) + first +
                                shape.columnOffset(8 * tile) + threadIdx.x % 8;
#pragma unroll
        for (int at = 0; at <= steps * stride; at += 8) {
            __pipeline_memcpy_async(&columns.operands[half][tile][threadIdx.x % 8 + at], operands + at, 16);
        }
        const auto* limits =
            m_job.columnLimits<Test>(first + shape.columnOffset(2 * threadIdx.x) + threadIdx.y * stride);
#pragma unroll
        for (int word = 0; word < columnWords<Test>; ++word) {
            __pipeline_memcpy_async(reinterpret_cast<float4*>(&columns.limits[threadIdx.y][threadIdx.x]) + word,
                                    reinterpret_cast<const float4*>(limits) + word, 16);
        }
        __pipeline_commit();
    }

    /// For the rows that the first slot has, `ahead` steps after the last barrier.
    __device__ __forceinline__ void fetchOperands(Row& slot, int ahead) const {
#pragma unroll
        for (int group = 0; group < groups; ++group) {
            const uint4* operands = m_rowOperands + 2 * (ahead % rowSlots * groups + group) * m_job.rowOperandPitch;
            const uint4 high = __ldg(operands + ahead / rowSlots * 4);
            const uint4 low = __ldg(operands + m_job.rowOperandPitch + ahead / rowSlots * 4);
            slot.high[group] = {high.x, high.y, high.z, high.w};
            slot.low[group] = {low.x, low.y, low.z, low.w};
        }
    }

    /// False when the queue is full.
    __device__ __forceinline__ bool lap(Position row, const Columns& columns, Hits& hits) {
        bool recorded = true;
        const mma::SharedMatrix operands(columns.operands, 4 * sizeof(uint4), sizeof columns.operands[0][0]);
#pragma unroll
        for (int step = 0; step < steps; ++step) {
            const auto rowOf = [&](int u, int half) { return m_rows[(step + u) % rowSlots].limits[half]; };
            const auto columnsOf = [&](int v) { return columns.limits[step][4 * v + threadIdx.x % 4]; };
            recorded &= hits.take(row + step * stride, testStep<Test>(m_sums, rowOf, columnsOf), m_sums);
            Row& finished = m_rows[step % rowSlots];
            fetchRowLimits<Geometry, Test>(finished.limits, m_rowLimits + step + rowSlots);
            advance(step, operands);
            fetchOperands(finished, step + rowSlots);
        }
        return recorded;
    }

    __device__ __forceinline__ void advance(int step, mma::SharedMatrix operands) {
        Product::Sum(&sums)[rowSlots] = reinterpret_cast<Product::Sum(&)[rowSlots]>(m_sums);
        mma::beginGroupProducts(sums);
#pragma unroll
        for (int group = 0; group < groups; ++group) {
#pragma unroll
            for (int product = 0; product < 3; ++product) {
                const mma::SharedMatrix column = operands.movedBy((step * stride + 8 * group) * sizeof(uint4) +
                                                                  (product == 1 ? sizeof(Columns::operands) / 2 : 0));
#pragma unroll
                for (int u = 0; u < rowSlots; ++u) {
                    const Row& slot = m_rows[(step + u) % rowSlots];
                    Product::multiplyAdd(sums[u], product == 0 ? slot.low[group] : slot.high[group], column);
                }
            }
        }
        mma::awaitGroupProducts(sums);
    }

    const SieveJob& m_job;
    Shared& m_shared;
    TilePlace m_tile;
    typename Geometry::Sums m_sums;
    Row m_rows[rowSlots];
    const float4* m_rowLimits = nullptr; ///< The lane's, at the last barrier.
    const uint4* m_rowOperands = nullptr;
};

template <typename Screen>
__global__ __launch_bounds__(mma::groupWarps* warpLanes,
                             Screen::residentGroups) void groupScreenKernel(const __grid_constant__ SieveJob job) {
    __shared__ typename Screen::Shared shared;
    const Position reached = Screen(job, blockIdx.x, shared).run();
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        leaveUnfinished(job, blockIdx.x, reached);
    }
}

} // namespace refrain::kernels::cuda
