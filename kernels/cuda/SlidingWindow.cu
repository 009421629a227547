// A warp takes a tile. Each lane walks a few adjacent diagonals; the columns are staged in shared memory and slide
// through a window of registers, so a step down all of a lane's diagonals loads one row and one column.
#include "kernels/cuda/SlidingWindow.cuh"

#include "kernels/common/Diagonal.h"
#include "kernels/cuda/Check.cuh"
#include "kernels/cuda/Warp.cuh"

#include <Eigen/Core>

namespace refrain::kernels::cuda {
namespace {

constexpr int diagonalsPerLane = slidingWindowWidth / warpLanes;
constexpr int stagedRows = 64;
static_assert(diagonalsPerLane == chunkRows, "The register window must come full circle once a chunk.");

using PerDiagonal = Eigen::Array<double, diagonalsPerLane, 1>;

/// Position p is at [p % chunkRows][p / chunkRows], so that the lanes of a warp read consecutive words.
template <int Positions>
struct Staged {
    static constexpr int chunks = Positions / chunkRows;
    static constexpr int pitch = chunks + 1;

    double2 terms[chunkRows][pitch]; ///< df, dg
    double2 test[chunkRows][pitch];  ///< inverseNorm, covarianceBar
    double peak[chunks];             ///< The largest magnitude in each chunk.

    __device__ void load(const WindowView& view, Position first, std::uint32_t settledKey) {
#pragma unroll 2
        for (int p = threadIdx.x; p < Positions; p += warpLanes) {
            const Position at = first + p;
            terms[p % chunkRows][p / chunkRows] = {view.df[at], view.dg[at]};
            test[p % chunkRows][p / chunkRows] = {view.inverseNorm[at], covarianceBar(view, at, settledKey)};
            // Rounded up to its high word, a positive double orders as an integer.
            int magnitude = __double2hiint(view.magnitude[at]) + 1;
#pragma unroll
            for (int distance = 1; distance < chunkRows; distance *= 2) {
                magnitude = max(magnitude, __shfl_xor_sync(wholeWarp, magnitude, distance));
            }
            if (p % chunkRows == 0) {
                peak[p / chunkRows] = __hiloint2double(magnitude, 0);
            }
        }
    }
};

struct SharedTile {
    Staged<stagedRows> rows;
    Staged<stagedRows + slidingWindowWidth> columns;
    double upperBefore[diagonalsPerLane][warpLanes]; ///< At the start of the chunk being replayed.
    double error[diagonalsPerLane][warpLanes];       ///< Less the growth since the last replay.
};

/// The columns that a lane's diagonals are on. Slot s holds the column whose number is s modulo the size.
struct ColumnWindow {
    PerDiagonal df;
    PerDiagonal dg;
    PerDiagonal inverseNorm;
    PerDiagonal bar;

    __device__ __forceinline__ void load(const SharedTile& shared, int slot, int chunk) {
        const double2 terms = shared.columns.terms[slot][chunk];
        const double2 test = shared.columns.test[slot][chunk];
        df[slot] = terms.x;
        dg[slot] = terms.y;
        inverseNorm[slot] = test.x;
        bar[slot] = test.y;
    }
};

/// The row's centred samples sum to 0, so the columns need no centring.
__device__ __forceinline__ PerDiagonal sumFirstRow(const JoinView& join, Position i, Position firstColumn) {
    const double* row = join.rows.values + i;
    const double* column = join.columns.values + firstColumn;
    const double rowOrigin = row[0] * join.rows.unit;
    const double rowMean = join.rows.mean[i];
    PerDiagonal sum = PerDiagonal::Zero();
    PerDiagonal samples;
#pragma unroll
    for (int d = 0; d < diagonalsPerLane; ++d) {
        samples[d] = column[d] * join.columns.unit;
    }
    const PerDiagonal origin = samples;
    for (int t = 0; t < join.window; t += diagonalsPerLane) {
#pragma unroll
        for (int k = 0; k < diagonalsPerLane; ++k) {
            if (t + k < join.window) {
                const double centred = (row[t + k] * join.rows.unit - rowOrigin) - rowMean;
#pragma unroll
                for (int d = 0; d < diagonalsPerLane; ++d) {
                    sum[d] += centred * (samples[(k + d) % diagonalsPerLane] - origin[d]);
                }
            }
            samples[k] = column[t + k + diagonalsPerLane] * join.columns.unit;
        }
    }
    return sum;
}

/// Walks one chunk, and returns a bit for each diagonal with a pair that might matter.
__device__ __forceinline__ unsigned walkChunk(const SharedTile& shared, int chunk, ColumnWindow& columns,
                                              PerDiagonal& upper) {
    Eigen::Array<int, diagonalsPerLane, 1> misses = Eigen::Array<int, diagonalsPerLane, 1>::Constant(-1);
#pragma unroll
    for (int k = 0; k < chunkRows; ++k) {
        const double2 terms = shared.rows.terms[k][chunk];
        const double2 test = shared.rows.test[k][chunk];
#pragma unroll
        for (int d = 0; d < diagonalsPerLane; ++d) {
            const int slot = (k + d) % diagonalsPerLane;
            misses[d] &= __double2hiint(fma(upper[d], columns.inverseNorm[slot], -test.y)) &
                         __double2hiint(fma(upper[d], test.x, -columns.bar[slot]));
            upper[d] = fma(terms.y, columns.df[slot], fma(terms.x, columns.dg[slot], upper[d]));
        }
        columns.load(shared, k, chunk + threadIdx.x + 1);
    }
    unsigned missed = 0;
#pragma unroll
    for (int d = diagonalsPerLane - 1; d >= 0; --d) {
        missed = __funnelshift_l(misses[d], missed, 1);
    }
    return ~missed;
}

/// Each lane replays the chunk along its diagonals in `hits`, and leaves their new state in `shared`.
__device__ __forceinline__ void replay(const JoinView& join, SharedTile& shared, int chunk, Position row,
                                       Position column, unsigned hits) {
    const int lane = threadIdx.x;
    for (; __any_sync(wholeWarp, hits != 0); hits &= hits - 1) {
        const bool active = hits != 0;
        const int d = active ? __ffs(hits) - 1 : 0;
        Diagonal diagonal{shared.upperBefore[d][lane] - shared.error[d][lane], shared.error[d][lane]};
#pragma unroll 1
        for (int k = 0; k < chunkRows; ++k) {
            const Position i = row + k;
            const Position j = column + d + k;
            const double2 rowTest = shared.rows.test[k][chunk];
            const double2 columnTest = shared.columns.test[(d + k) % chunkRows][chunk + lane + (d + k) / chunkRows];
            const double upper = diagonal.covariance + diagonal.error;
            const bool matters = active && (upper * columnTest.x >= rowTest.y || upper * rowTest.x >= columnTest.y);
            const bool unproven = matters && diagonal.visit(join, i, j) == Verdict::Unproven;
            const double gap = directGapsByWarp(join.rows, join.columns, join.window, unproven, i, j);
            if (unproven) {
                diagonal.confirm(join, i, j, gap);
            }
            if (active) {
                diagonal.advance(join, i, j);
            }
        }
        if (active) {
            shared.upperBefore[d][lane] = diagonal.covariance + diagonal.error;
            shared.error[d][lane] = diagonal.error;
        }
    }
}

__global__ __launch_bounds__(warpLanes, 12) void slidingWindowKernel(const __grid_constant__ JoinView join,
                                                                     const Tile* tiles) {
    __shared__ SharedTile shared;
    const int lane = threadIdx.x;
    const Tile tile = tiles[blockIdx.x];
    const Position firstDiagonal = tile.diagonalBegin + lane * diagonalsPerLane;
    const unsigned inTile = (1U << min(max(tile.diagonalEnd - firstDiagonal, 0), diagonalsPerLane)) - 1;

    PerDiagonal upper = sumFirstRow(join, tile.rowBegin, tile.rowBegin + firstDiagonal);
#pragma unroll
    for (int d = 0; d < diagonalsPerLane; ++d) {
        const Diagonal start = Diagonal::startingAt(join, tile.rowBegin, tile.rowBegin + firstDiagonal + d, upper[d]);
        upper[d] = start.covariance + start.error;
        shared.error[d][lane] = start.error;
    }
    double grown = 0;

    for (Position top = tile.rowBegin; top < tile.rowEnd; top += stagedRows) {
        __syncwarp();
        shared.rows.load(join.rows, top, join.settledKey);
        shared.columns.load(join.columns, top + tile.diagonalBegin, join.settledKey);
        __syncwarp();
        ColumnWindow columns;
        const auto fillWindow = [&](int chunk) {
#pragma unroll
            for (int slot = 0; slot < diagonalsPerLane; ++slot) {
                columns.load(shared, slot, chunk + lane);
            }
        };
        fillWindow(0);
        const int chunks = (min(tile.rowEnd - top, stagedRows) + chunkRows - 1) / chunkRows;
#pragma unroll 1
        for (int chunk = 0; chunk < chunks; ++chunk) {
            const double growth = chunkRows * stepError * shared.rows.peak[chunk] *
                                  larger(shared.columns.peak[chunk + lane], shared.columns.peak[chunk + lane + 1]);
            const PerDiagonal before = upper;
            upper += growth;
            const unsigned hits = walkChunk(shared, chunk, columns, upper) & inTile;
            if (__any_sync(wholeWarp, hits != 0)) {
#pragma unroll
                for (int d = 0; d < diagonalsPerLane; ++d) {
                    const bool replayed = (hits >> d & 1U) != 0;
                    shared.upperBefore[d][lane] = replayed ? before[d] : upper[d];
                    shared.error[d][lane] += replayed ? grown : grown + growth;
                }
                const Position row = top + chunk * chunkRows;
                replay(join, shared, chunk, row, row + firstDiagonal, hits);
                // Reloading all of this frees its registers for the replay.
#pragma unroll
                for (int d = 0; d < diagonalsPerLane; ++d) {
                    upper[d] = shared.upperBefore[d][lane];
                }
                fillWindow(chunk + 1);
                grown = 0;
            } else {
                grown += growth;
            }
        }
    }
}

} // namespace

void launchSlidingWindow(const JoinView& join, const Tile* tiles, int count, cudaStream_t stream) {
    slidingWindowKernel<<<count, warpLanes, 0, stream>>>(join, tiles);
    checkLaunch("starting the FP64 diagonal kernel");
}

} // namespace refrain::kernels::cuda
