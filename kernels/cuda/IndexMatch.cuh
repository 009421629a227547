// The draft's match on a GPU: each query takes the nearest point of some blocks around its home.
#pragma once

#include "kernels/cuda/IndexBlocks.cuh"

namespace refrain::kernels::cuda {

/// A warp takes one part of the matching for eight queries, which share the home of their middle one.
template <typename Product, int Steps>
__global__ void matchKernel(const __grid_constant__ IndexJob job, index::Matching matching, Range tiles) {
    const index::IndexView& index = job.index;
    const int lane = threadIdx.x % warpLanes;
    const std::int64_t item = tiles.begin + (std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x) / warpLanes;
    if (item >= tiles.end) {
        return;
    }
    const auto queryAt = [&](int place) {
        return smaller<std::int64_t>(item / matching.parts * tileQueries + place, index.queryCount - 1);
    };
    const Position own = indexPart(index.queries[queryAt(lane / 4)]);
    uint2 query[Steps];
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
        query[step] = halvesOf(index.rowPoint(own) + 16 * step + lane % 4 * 4);
    }
    const Position rows[2]{__shfl_sync(wholeWarp, own, lane % 4 * 8), __shfl_sync(wholeWarp, own, lane % 4 * 8 + 4)};
    float best[2]{-2, -2};
    Position nearest[2]{-1, -1};
    const Range blocks = matching.blocksOf(index, index.homeOf(queryAt(tileQueries / 2)), item % matching.parts);
    using Block = WarpBlock<Product, Steps>;
    for (std::int64_t slice = blocks.begin * Block::slicesInBlock; slice < blocks.end * Block::slicesInBlock; ++slice) {
        const auto scores = Block(job, slice).scoresOf(query);
#pragma unroll
        for (int r = 0; r < 2 * Block::tiles; ++r) {
            const Position j = __ldg(job.columns + Block::ownPointsOf(slice) + r);
#pragma unroll
            for (int side = 0; side < 2; ++side) {
                const float score = __int_as_float(scores.bits[r][side]);
                if (score > best[side] && index.join.exclusion.allows(rows[side], j)) {
                    best[side] = score;
                    nearest[side] = j;
                }
            }
        }
    }
    Position j = -1;
#pragma unroll
    for (int side = 0; side < 2; ++side) {
        for (int distance = 4; distance < warpLanes; distance *= 2) {
            const float score = __shfl_xor_sync(wholeWarp, best[side], distance);
            const Position other = __shfl_xor_sync(wholeWarp, nearest[side], distance);
            nearest[side] = score > best[side] ? other : nearest[side];
            best[side] = larger(best[side], score);
        }
        const Position found = __shfl_sync(wholeWarp, nearest[side], lane / 8);
        j = lane / 4 % 2 == side ? found : j;
    }
    // The four lanes of each query share its direct sum.
    const JoinView& join = index.join;
    const double gap = teamSum<4>(j < 0 ? 0 : directGap({join.rows, own}, {join.columns, j}, join.window, lane % 4, 4));
    if (j >= 0 && lane % 4 == 0) {
        offerMeasured(join, own, j, gap);
    }
}

} // namespace refrain::kernels::cuda
