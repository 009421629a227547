// Follows stretches of single diagonals in FP64: a warp takes one, 32 rows at a time, with a prefix sum for the steps.
#include "kernels/cuda/Check.cuh"
#include "kernels/cuda/GpuVariant.h"
#include "kernels/cuda/SieveLayout.cuh"
#include "kernels/cuda/Warp.cuh"

namespace refrain::kernels::cuda {
namespace {

constexpr int warpsPerBlock = 8;
constexpr int blocksPerMultiprocessor = 4;

__device__ Diagonal startOf(const JoinView& join, Position i, Position j, int lane) {
    const double* row = join.rows.values + i;
    const double* column = join.columns.values + j;
    const double rowOrigin = row[0] * join.rows.unit;
    const double rowMean = join.rows.mean[i];
    const double columnOrigin = column[0] * join.columns.unit;
    double sum = 0;
#pragma unroll 4
    for (int t = lane; t < join.window; t += warpLanes) {
        // A row's centred samples sum to 0, so the column needs no centring.
        sum += ((__ldg(row + t) * join.rows.unit - rowOrigin) - rowMean) *
               (__ldg(column + t) * join.columns.unit - columnOrigin);
    }
    return Diagonal::startingAt(join, i, j, teamSum<warpLanes>(sum));
}

/// The sum over the lanes below this one.
__device__ double sumBelow(double value, int lane) {
    double sum = __shfl_up_sync(wholeWarp, value, 1);
    sum = lane > 0 ? sum : 0;
#pragma unroll
    for (int distance = 1; distance < warpLanes; distance *= 2) {
        const double below = __shfl_up_sync(wholeWarp, sum, distance);
        sum += lane >= distance ? below : 0;
    }
    return sum;
}

__device__ void follow(const JoinView& join, Segment segment, int lane) {
    const int before = max(0, -min(segment.row, segment.column));
    segment = {segment.row + before, segment.column + before, segment.length - before};
    segment.length = min(segment.length, min(join.rows.count - segment.row, join.columns.count - segment.column));
    Diagonal first = startOf(join, segment.row, segment.column, lane);
    for (int at = lane; at < segment.length + lane; at += warpLanes) {
        const Position i = segment.row + at;
        const Position j = segment.column + at;
        const double step =
            __ldg(join.rows.df + i) * __ldg(join.columns.dg + j) + __ldg(join.rows.dg + i) * __ldg(join.columns.df + j);
        // Twice a step's allowance, for the further additions of the prefix sum.
        const double ownGrowth = 2 * stepError * __ldg(join.rows.magnitude + i) * __ldg(join.columns.magnitude + j);
        const double growth = warpLanes * Ceiling::of(ownGrowth).peak<warpLanes>().value();
        Diagonal own{first.upper + sumBelow(step, lane) + growth, first.error + growth};
        settleByWarp(join, true, i, j, own);
        first = {__shfl_sync(wholeWarp, own.upper + step + ownGrowth, warpLanes - 1),
                 __shfl_sync(wholeWarp, own.error + ownGrowth, warpLanes - 1)};
    }
}

__global__ __launch_bounds__(warpsPerBlock* warpLanes,
                             blocksPerMultiprocessor) void segmentKernel(const __grid_constant__ SieveJob job) {
    const unsigned count = min(job.tally->claimed, job.queue.capacity);
    for (unsigned at = blockIdx.x * warpsPerBlock + threadIdx.y; at < count; at += gridDim.x * warpsPerBlock) {
        follow(job.join, job.segments[at], threadIdx.x);
    }
}

} // namespace

void followSegments(const SieveJob& job, const Launch& launch) {
    segmentKernel<<<blocksPerMultiprocessor * launch.multiprocessors, dim3(warpLanes, warpsPerBlock), 0,
                    launch.stream>>>(job);
    checkLaunch("following the sieve's diagonals");
}

} // namespace refrain::kernels::cuda
