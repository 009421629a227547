// The direct product of the centred cores, from which a run starts.
#pragma once

#include "kernels/cuda/SieveTile.cuh"
#include "kernels/cuda/SplitHalves.cuh"

namespace refrain::kernels::cuda {

class CentredCore {
public:
    CentredCore() = default;

    __device__ __forceinline__ CentredCore(const ScreenView& view, Position core)
        : m_mean(__ldg(reinterpret_cast<const float2*>(view.coreMean.high.data) + 2 * std::int64_t{core})) {}

    __device__ __forceinline__ float operator()(const float2* sample) const {
        const float2 value = __ldg(sample);
        return (value.x - m_mean.x) + (value.y - m_mean.y);
    }

private:
    float2 m_mean;
};

__device__ __forceinline__ const float2* samplesAt(const ScreenView& view, Position core) {
    return reinterpret_cast<const float2*>(view.sample.high.data) + core;
}

/// `column` holds the high halves of a B fragment, and then the low ones.
__device__ __forceinline__ void addSplitProduct(float4& sum, const uint4& high, const uint4& low, const uint4& column) {
    multiplyAdd(sum, low, column.x, column.y);
    multiplyAdd(sum, high, column.z, column.w);
    multiplyAdd(sum, high, column.x, column.y);
}

template <typename Geometry>
__device__ __forceinline__ void startOnTensorCores(typename Geometry::Sums& sums, const SieveJob& job,
                                                   const TilePlace& tile) {
    constexpr SieveShape shape = Geometry::shape();
    constexpr int columnTiles = shape.columnTiles;
    const int length = job.join.window - shape.stride + 1;
    const Position firstRow = tile.rowBegin + Geometry::rowOffset();
    const Position firstColumn = tile.rowBegin + tile.toColumn + shape.columnOffset(quad());
    CentredCore columns[columnTiles];
    CentredCore rows[Geometry::rowSlots][2];
#pragma unroll
    for (int u = 0; u < shape.rowSlots; ++u) {
        rows[u][0] = {job.rows, firstRow + shape.rowOfCell(4 * u)};
        rows[u][1] = {job.rows, firstRow + shape.rowOfCell(4 * u + 2)};
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
            columns[v] = {job.columns, firstColumn + shape.columnOffset(8 * v)};
            sums[u][v] = {};
        }
    }
    const float2* rowSamples = samplesAt(job.rows, firstRow + pairInQuad());
    const float2* columnSamples = samplesAt(job.columns, firstColumn + pairInQuad());
#pragma unroll 1
    for (int t = pairInQuad(); t < length + pairInQuad(); t += 16, rowSamples += 16, columnSamples += 16) {
        const auto pairAt = [&](const CentredCore& centred, const float2* samples, int at) {
            return SplitPair(t + at < length ? centred(samples + at) : 0,
                             t + at + 1 < length ? centred(samples + at + 1) : 0);
        };
        uint4 operands[columnTiles];
#pragma unroll
        for (int v = 0; v < columnTiles; ++v) {
            const SplitPair early = pairAt(columns[v], columnSamples + shape.columnOffset(8 * v), 0);
            const SplitPair late = pairAt(columns[v], columnSamples + shape.columnOffset(8 * v), 8);
            operands[v] = {early.high, late.high, early.low, late.low};
        }
#pragma unroll
        for (int u = 0; u < shape.rowSlots; ++u) {
            const SplitPair a = pairAt(rows[u][0], rowSamples + shape.rowOfCell(4 * u), 0);
            const SplitPair b = pairAt(rows[u][1], rowSamples + shape.rowOfCell(4 * u + 2), 0);
            const SplitPair c = pairAt(rows[u][0], rowSamples + shape.rowOfCell(4 * u), 8);
            const SplitPair d = pairAt(rows[u][1], rowSamples + shape.rowOfCell(4 * u + 2), 8);
#pragma unroll
            for (int v = 0; v < columnTiles; ++v) {
                addSplitProduct(sums[u][v], {a.high, b.high, c.high, d.high}, {a.low, b.low, c.low, d.low},
                                operands[v]);
            }
        }
    }
}

} // namespace refrain::kernels::cuda
