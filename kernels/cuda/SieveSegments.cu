// Follows stretches of single diagonals in FP64: a warp takes one, 32 rows at a time, with a prefix sum for the steps.
#include "kernels/cuda/Check.cuh"
#include "kernels/cuda/GpuVariant.h"
#include "kernels/cuda/SegmentCulling.cuh"
#include "kernels/cuda/SieveSegments.cuh"

namespace refrain::kernels::cuda {
namespace {

constexpr int warpsPerBlock = 8;
constexpr int blocksPerMultiprocessor = 4;

__device__ Diagonal plainStartOf(const JoinView& join, Position i, Position j, int lane) {
    double sum = 0;
#pragma unroll 4
    for (int t = lane; t < join.window; t += warpLanes) {
        sum += squared(__ldg(join.rows.dg + i + t) - __ldg(join.columns.dg + j + t));
    }
    return Diagonal::startingAt(join, i, j, teamSum<warpLanes>(sum));
}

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

struct Step {
    double closeness;
    double growth; ///< Twice a step's allowance, for the further additions of the prefix sum.
};

template <Metric metric>
__device__ Step stepAt(const JoinView& join, Position i, Position j, const Diagonal& first) {
    const double2 row{__ldg(join.rows.df + i), __ldg(join.rows.dg + i)};
    const double2 column{__ldg(join.columns.df + j), __ldg(join.columns.dg + j)};
    if constexpr (metric == Metric::Plain) {
        const double entering = squared(row.x - column.x);
        const double leaving = squared(row.y - column.y);
        return {leaving - entering, 2 * stepError * (std::fabs(first.upper) + entering + leaving)};
    } else {
        return {row.x * column.y + row.y * column.x,
                2 * stepError * __ldg(join.rows.magnitude + i) * __ldg(join.columns.magnitude + j)};
    }
}

template <Metric metric>
__device__ void follow(const JoinView& join, const Segment& segment, int lane) {
    Diagonal first = metric == Metric::Plain ? plainStartOf(join, segment.row, segment.column, lane)
                                             : startOf(join, segment.row, segment.column, lane);
    for (int at = lane; at < segment.length + lane; at += warpLanes) {
        const Position i = segment.row + at;
        const Position j = segment.column + at;
        const Step step = stepAt<metric>(join, i, j, first);
        const double growth = warpLanes * Ceiling::of(step.growth).template peak<warpLanes>().value();
        Diagonal own{first.upper + sumBelow(step.closeness, lane) + growth, first.error + growth};
        settleByWarp(join, true, i, j, own);
        // A plain step is rounded in proportion to the score that it is added to.
        const double ownGrowth = step.growth + (metric == Metric::Plain ? stepError * std::fabs(own.upper) : 0);
        first = {__shfl_sync(wholeWarp, own.upper + step.closeness + ownGrowth, warpLanes - 1),
                 __shfl_sync(wholeWarp, own.error + ownGrowth, warpLanes - 1)};
    }
}

template <Metric metric>
__global__ __launch_bounds__(warpsPerBlock* warpLanes,
                             blocksPerMultiprocessor) void segmentKernel(const __grid_constant__ SieveJob job) {
    const unsigned count = min(job.tally->claimed, job.queue.capacity);
    for (unsigned at = blockIdx.x * warpsPerBlock + threadIdx.y; at < count; at += gridDim.x * warpsPerBlock) {
        if (const Segment segment = clipped(job.join, job.segments[at]); segment.length > 0) {
            follow<metric>(job.join, segment, threadIdx.x);
        }
    }
}

template <Metric metric>
__global__ __launch_bounds__(warpsPerBlock* warpLanes,
                             blocksPerMultiprocessor) void guessKernel(const __grid_constant__ GuessedStretches guess,
                                                                       Range items) {
    for (std::int64_t item = items.begin + blockIdx.x * warpsPerBlock + threadIdx.y; item < items.end;
         item += gridDim.x * warpsPerBlock) {
        if (const Segment stretch = guess.stretchOf(item); stretch.length > 0) {
            follow<metric>(guess.join, stretch, threadIdx.x);
        }
    }
}

__global__ __launch_bounds__(warpsPerBlock* warpLanes,
                             blocksPerMultiprocessor) void cullKernel(const __grid_constant__ SieveJob job) {
    constexpr int teams = warpLanes / SegmentCuller::teamLanes;
    const unsigned count = min(job.tally->claimed, job.queue.capacity);
    const SegmentCuller culler(job);
    unsigned long long culled = 0;
    for (unsigned at = (blockIdx.x * warpsPerBlock + threadIdx.y) * teams + threadIdx.x / SegmentCuller::teamLanes;
         at < count; at += gridDim.x * warpsPerBlock * teams) {
        const Segment segment = job.segments[at];
        if (culler.rulesOut(clipped(job.join, segment)) && threadIdx.x % SegmentCuller::teamLanes == 0) {
            job.segments[at].length = 0;
            culled += segment.length;
        }
    }
    culled = teamSum<warpLanes>(culled);
    if (threadIdx.x == 0 && culled > 0) {
        atomicAdd(&job.tally->culledPairs, culled);
    }
}

} // namespace

void followGuesses(const GuessedStretches& guess, Range items, const Launch& launch) {
    const auto kernel = guess.join.isPlain() ? guessKernel<Metric::Plain> : guessKernel<Metric::Normalised>;
    kernel<<<blocksPerMultiprocessor * launch.multiprocessors, dim3(warpLanes, warpsPerBlock), 0, launch.stream>>>(
        guess, items);
    checkLaunch("guessing neighbours");
}

void followSegments(const SieveJob& job, const Launch& launch) {
    const int blocks = blocksPerMultiprocessor * launch.multiprocessors;
    const dim3 block(warpLanes, warpsPerBlock);
    if (job.rowPeaks != nullptr) {
        cullKernel<<<blocks, block, 0, launch.stream>>>(job);
    }
    const auto kernel = job.join.isPlain() ? segmentKernel<Metric::Plain> : segmentKernel<Metric::Normalised>;
    kernel<<<blocks, block, 0, launch.stream>>>(job);
    checkLaunch("following the sieve's diagonals");
}

} // namespace refrain::kernels::cuda
