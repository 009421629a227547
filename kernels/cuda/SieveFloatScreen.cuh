// The screening kernel without tensor cores: the same tile as in SieveScreen.cuh, with FP32 multiply-adds.
#pragma once

#include "kernels/cuda/SieveHits.cuh"
#include "kernels/cuda/SieveStart.cuh"

namespace refrain::kernels::cuda {

template <typename Geometry, typename Test, HitHandling Handling>
class FloatScreen {
    static constexpr int stride = Geometry::stride;
    static constexpr int spacing = Geometry::spacing;
    static constexpr int rowSlots = Geometry::rowSlots;
    static constexpr int columnTiles = Geometry::columnTiles;
    static constexpr int rowsPerLap = Geometry::rowsPerLap;
    static constexpr int streams = Geometry::shape().streams();
    static constexpr int stepsPerLap = rowsPerLap / stride;
    static constexpr int lapsOfRows = 17; ///< One for each of a tensor-core tile's rows, and the one that they move by.

public:
    static constexpr int residentWarps = 12;
    static constexpr int leastArchitecture = 0;

    /// What one lap reads. The odd lengths spread the lanes over the banks.
    struct Shared {
        float2 rowTerms[lapsOfRows][rowsPerLap + 1];
        float2 columnTerms[streams][rowsPerLap + spacing + 1];
        float4 rowLimits[lapsOfRows][stepsPerLap + 1];
        typename Test::Columns columnLimits[stepsPerLap][4 * columnTiles];
    };

    __device__ FloatScreen(const SieveJob& job, int tile, Shared& shared)
        : m_job(job), m_shared(shared), m_tile(job, tile, Geometry::shape().stagger()) {}

    /// Returns the row at which it gave up, or the tile's end.
    __device__ __forceinline__ Position run() {
        start();
        HitsOf<Geometry, Handling> hits(m_job, m_tile);
        Position row = m_tile.rowBegin;
        while (row < m_tile.rowEnd) {
            __syncwarp();
            stage(row);
            __syncwarp();
#pragma unroll 1
            for (int step = 0; step < stepsPerLap; ++step) {
                if (!hits.take(row + step * stride, test(step), m_sums)) {
                    return hits.settledUpTo(row);
                }
                advance(step);
            }
            row += rowsPerLap;
            if (!hits.endLap(row, stepsPerLap)) {
                break;
            }
        }
        return hits.settledUpTo(row);
    }

private:
    static __device__ __forceinline__ void addProducts(float4& sum, float upper, float lower, float first,
                                                       float second) {
        sum = {fmaf(upper, first, sum.x), fmaf(upper, second, sum.y), fmaf(lower, first, sum.z),
               fmaf(lower, second, sum.w)};
    }

    __device__ __forceinline__ void start() {
        constexpr SieveShape shape = Geometry::shape();
        const int2 first = Geometry::cores(m_tile.rowBegin, m_tile.toColumn, 0);
        CentredCore rows[rowSlots][2];
        CentredCore columns[columnTiles][2];
#pragma unroll
        for (int u = 0; u < rowSlots; ++u) {
#pragma unroll
            for (int v = 0; v < columnTiles; ++v) {
                m_sums[u][v] = {};
#pragma unroll
                for (int k = 0; k < 2; ++k) {
                    rows[u][k] = {m_job.rows, first.x + shape.rowOfCell(4 * u + 2 * k)};
                    columns[v][k] = {m_job.columns, first.y + shape.columnOffset(8 * v) + k};
                }
            }
        }
#pragma unroll 1
        for (int t = 0; t < m_job.join.window - stride + 1; ++t) {
            const float2* row = samplesAt(m_job.rows, first.x + t);
            const float2* column = samplesAt(m_job.columns, first.y + t);
#pragma unroll
            for (int u = 0; u < rowSlots; ++u) {
#pragma unroll
                for (int v = 0; v < columnTiles; ++v) {
                    addProducts(m_sums[u][v], rows[u][0](row + shape.rowOfCell(4 * u)),
                                rows[u][1](row + shape.rowOfCell(4 * u + 2)),
                                columns[v][0](column + shape.columnOffset(8 * v)),
                                columns[v][1](column + shape.columnOffset(8 * v) + 1));
                }
            }
        }
    }

    /// Fills the first `Length` of each line with what `source(line, at)` points to.
    template <int Length, typename T, int Lines, int Pitch, typename Source>
    static __device__ __forceinline__ void fill(T (&lines)[Lines][Pitch], const Source& source) {
#pragma unroll
        for (unsigned first = 0; first < Lines * Length; first += warpLanes) {
            if (const unsigned item = first + threadIdx.x; item < Lines * Length) {
                lines[item / Length][item % Length] = *source(item / Length, item % Length);
            }
        }
    }

    __device__ __forceinline__ void stage(Position row) {
        constexpr SieveShape shape = Geometry::shape();
        const Position column = row + m_tile.toColumn;
        const float4* rowLimits = m_job.rowLimits + Geometry::rowLimitOf(row);
        fill<rowsPerLap>(m_shared.rowTerms,
                         [&](int lap, int at) { return m_job.rowTerms + row + lap * rowsPerLap + at; });
        fill<stepsPerLap>(m_shared.rowLimits, [&](int lap, int at) { return rowLimits + lap * stepsPerLap + at; });
        fill<rowsPerLap + spacing>(m_shared.columnTerms, [&](int stream, int at) {
            return m_job.columnTerms + column + stream * shape.streamsApart() + at;
        });
        fill<4 * columnTiles>(m_shared.columnLimits, [&](int step, int pair) {
            return m_job.columnLimits<Test>(column + shape.columnOffset(2 * pair) + step * stride);
        });
    }

    [[nodiscard]] __device__ __forceinline__ StepTests<rowSlots, columnTiles> test(unsigned step) const {
        const auto rowOf = [&](int u, int half) {
            const unsigned at = u * spacing / stride + step;
            return Test::rowOf(m_shared.rowLimits[quad() + 8 * half + at / stepsPerLap][at % stepsPerLap],
                               m_tile.cellGap);
        };
        return testStep<Test>(m_sums, rowOf,
                              [&](int v) { return m_shared.columnLimits[step][4 * v + threadIdx.x % 4]; });
    }

    __device__ __forceinline__ void advance(unsigned step) {
#pragma unroll
        for (int k = 0; k < stride; ++k) {
#pragma unroll
            for (int u = 0; u < rowSlots; ++u) {
                const unsigned at = u * spacing + step * stride;
                const float2 upper = m_shared.rowTerms[quad() + at / rowsPerLap][at % rowsPerLap + k];
                const float2 lower = m_shared.rowTerms[quad() + 8 + at / rowsPerLap][at % rowsPerLap + k];
#pragma unroll
                for (int v = 0; v < columnTiles; ++v) {
                    const float2* column =
                        &m_shared.columnTerms[8 * v / spacing + pairInQuad() / spacing]
                                             [8 * v % spacing + pairInQuad() % spacing + step * stride + k];
                    addProducts(m_sums[u][v], upper.x, lower.x, column[0].y, column[1].y);
                    addProducts(m_sums[u][v], upper.y, lower.y, column[0].x, column[1].x);
                }
            }
        }
    }

    const SieveJob& m_job;
    Shared& m_shared;
    TilePlace m_tile;
    typename Geometry::Sums m_sums;
};

} // namespace refrain::kernels::cuda
