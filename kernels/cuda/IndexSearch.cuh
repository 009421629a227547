// The index's exact search on a GPU.
//
// A block of threads keeps a group of queries in shared memory, and its warps take parts of the tree in turn. A warp
// narrows the list of queries box by box. Those that reach a leaf are multiplied with it eight at a time, and the pairs
// that are still in reach are measured in FP64.
#pragma once

#include "kernels/cuda/IndexBlocks.cuh"

#include <utility>

namespace refrain::kernels::cuda {

/// A list of queries, by their places in the group.
using QueryList = std::uint16_t*;

template <int GroupSize>
struct alignas(16) WarpLists {
    std::uint16_t lists[3][GroupSize + tileQueries]; ///< For a subtree, a branch and a leaf.
    int2 pairs[2 * warpLanes];                       ///< Each a row and a column, waiting to be measured.
};

/// Behind the queries stands one that nothing is in reach of, to fill up lists.
template <int GroupSize, int Steps>
struct alignas(16) QueryGroup {
    uint2 points[Steps][GroupSize + 4][4];
    float reaches[GroupSize + 4]; ///< Squared, for the boxes.
    int leastScores[GroupSize + 4];
    Position rows[GroupSize + 4];
    Position held[GroupSize + 4];
    int nextUnit;
};

template <typename Product, int GroupSize, int Steps>
class WarpSearch {
public:
    using Group = QueryGroup<GroupSize, Steps>;

    /// By all the threads of a block, which must then meet.
    static __device__ __forceinline__ void load(Group& group, const IndexJob& job, std::int64_t first, int count) {
        const index::IndexView& index = job.index;
        for (int query = threadIdx.x; query <= GroupSize; query += blockDim.x) {
            const Position i = indexPart(index.queries[first + smaller(query, count - 1)]);
            const std::uint64_t key = loadShared(index.join.rows.ledger.best[i]);
            const double asked = query < count ? index.reachOf(key) : -1;
            int squares = 0;
#pragma unroll
            for (int part = 0; part < 4 * Steps; ++part) {
                const uint2 halves = halvesOf(index.rowPoint(i) + 4 * part);
                group.points[part / 4][query][part % 4] = halves;
                squares += squaresOf(halves);
            }
            // FP16 moves a point by 2^-11 of its norm, and a column in reach has at most the row's norm and the reach.
            const double norm = std::sqrt(static_cast<double>(squares)) / halfUnit;
            const double reach = (asked / halfUnit + 0x1p-10 * norm) * (1 + 0x1p-9);
            const double least = scoreOffset + (squared(norm) - squared(reach)) / 2 - Steps * job.stepError - 0x1p-22;
            group.rows[query] = i;
            group.held[query] = index.heldIn(key);
            group.reaches[query] = asked < 0 ? -1 : static_cast<float>(1.01 * squared(reach) + 1e-6);
            group.leastScores[query] = asked < 0 ? INT_MAX : (least > 0 ? __float_as_int(least) : INT_MIN);
        }
        if (threadIdx.x == 0) {
            group.nextUnit = 0;
        }
    }

    __device__ __forceinline__ WarpSearch(const IndexJob& job, const Group& group, WarpLists<GroupSize>& own, int count,
                                          bool measures)
        : m_job(job), m_group(group), m_own(own), m_count(count), m_measures(measures) {}

    /// A node at `above` levels over the branches.
    __device__ __forceinline__ void search(int above, int node) {
        const index::IndexView& index = m_job.index;
        const int level = index.branchLevel();
        if (node >= index.nodesAt(level + above)) {
            return;
        }
        const QueryList inNode = m_own.lists[0];
        const int count = narrow<true>(index.placeOf(level + above, node), nullptr, m_count, inNode);
        const int end = smaller((node + 1) << above, index.nodesAt(level));
        for (int branch = node << above; branch < end && count > 0; ++branch) {
            const QueryList inBranch = above > 0 ? m_own.lists[1] : inNode;
            const int left = above > 0 ? narrow<false>(index.placeOf(level, branch), inNode, count, inBranch) : count;
            const int lastLeaf = smaller((branch + 1) << level, index.nodesAt(0));
            for (int leaf = branch << level; leaf < lastLeaf && left > 0; ++leaf) {
                m_boxTests += left;
                scanLeaf(leaf, narrow<false>(index.placeOf(0, leaf), inBranch, left, m_own.lists[2]));
            }
        }
    }

    __device__ __forceinline__ void finish() {
        measure(m_waiting);
        const unsigned directSums = teamSum<warpLanes>(m_directSums);
        if (m_lane == 0) {
            const auto add = [](std::uint64_t& total, unsigned part) {
                atomicAdd(reinterpret_cast<unsigned long long*>(&total), part);
            };
            add(m_job.tally->boxTests, m_boxTests);
            add(m_job.tally->blockLoads, m_blockLoads / Block::slicesInBlock);
            add(m_job.tally->scans, m_scans / Block::slicesInBlock);
            add(m_job.tally->directSums, directSums);
        }
    }

private:
    using Block = WarpBlock<Product, Steps>;

    static __device__ __forceinline__ __half2 beyond(__half2 offset, __half2 halfWidth) {
#if __CUDA_ARCH__ >= 800
        return __hfma2_relu(__habs2(offset), __float2half2_rn(1), __hneg2(halfWidth));
#else
        const __half2 excess = __hsub2(__habs2(offset), halfWidth);
        return __hmul2(__hadd2(excess, __habs2(excess)), __float2half2_rn(0.5F));
#endif
    }

    /// Lists the queries of `from`, or of the whole group, that reach a box. Returns how many do.
    template <bool WholeGroup>
    __device__ __forceinline__ int narrow(int place, QueryList from, int count, QueryList to) const {
        const HalfBox box = m_job.boxes[place];
        int kept = 0;
        __syncwarp();
        for (int first = 0; first < count; first += warpLanes) {
            const int at = first + m_lane;
            const int query = at < count ? (WholeGroup ? at : from[at]) : GroupSize;
            struct alignas(16) {
                __half2 pairs[index::boxAxes / 2];
            } head = reinterpret_cast<const decltype(head)&>(m_group.points[0][query]);
            __half2 gap = __float2half2_rn(0);
#pragma unroll
            for (int word = 0; word < index::boxAxes / 2; ++word) {
                const __half2 outside = beyond(__hsub2(head.pairs[word], box.centre[word]), box.halfWidth[word]);
                gap = __hfma2(outside, outside, gap);
            }
            const bool reaches = __low2float(gap) + __high2float(gap) <= m_group.reaches[query];
            const unsigned reaching = __ballot_sync(wholeWarp, reaches);
            if (reaches) {
                to[kept + __popc(reaching & lanesBelow())] = static_cast<std::uint16_t>(query);
            }
            kept += __popc(reaching);
        }
        if (m_lane < tileQueries) {
            to[kept + m_lane] = GroupSize;
        }
        __syncwarp();
        return kept;
    }

    __device__ __forceinline__ void scanLeaf(int leaf, int count) {
        const int slices = (1 << m_job.index.leafBits) / index::blockPoints * Block::slicesInBlock;
        const QueryList list = m_own.lists[2];
        for (int slice = leaf * slices; slice < (leaf + 1) * slices && count > 0; ++slice) {
            const Block points(m_job, slice);
            for (int first = 0, next = list[m_lane / 4]; first < count; first += tileQueries) {
                const int own = std::exchange(next, list[first + tileQueries + m_lane / 4]);
                const ushort2 scored = reinterpret_cast<const ushort2*>(list + first)[m_lane % 4];
                const int2 least{m_group.leastScores[scored.x], m_group.leastScores[scored.y]};
                uint2 query[Steps];
#pragma unroll
                for (int step = 0; step < Steps; ++step) {
                    query[step] = m_group.points[step][own][m_lane % 4];
                }
                const auto scores = points.scoresOf(query);
                int2 best{INT_MIN, INT_MIN};
#pragma unroll
                for (const auto& pair : scores.bits) {
                    best = {max(best.x, pair[0]), max(best.y, pair[1])};
                }
                if (__any_sync(wholeWarp, best.x >= least.x || best.y >= least.y)) {
                    unsigned hits = 0;
#pragma unroll
                    for (int at = 0; at < 4 * Block::tiles; ++at) {
                        hits |= scores.bits[at / 2][at % 2] >= (at % 2 == 0 ? least.x : least.y) ? 1U << at : 0;
                    }
                    record(hits, scored, m_job.columns + Block::ownPointsOf(slice));
                }
            }
            m_blockLoads += 1;
            m_scans += (count + tileQueries - 1) / tileQueries * tileQueries;
        }
    }

    /// A bit of `hits` is one of a lane's scores.
    __device__ __forceinline__ void record(unsigned hits, ushort2 queries, const Position* columns) {
        const auto queryOf = [&](int at) { return at % 2 == 0 ? queries.x : queries.y; };
        for (unsigned left = hits; left != 0; left &= left - 1) {
            const int at = __ffs(left) - 1;
            const Position j = __ldg(columns + at / 2);
            const bool isNew =
                j != m_group.held[queryOf(at)] && m_job.index.join.exclusion.allows(m_group.rows[queryOf(at)], j);
            hits ^= isNew ? 0 : 1U << at;
        }
        m_directSums += __popc(hits);
        for (unsigned lanes; m_measures && (lanes = __ballot_sync(wholeWarp, hits != 0)) != 0; hits &= hits - 1) {
            if (const int at = __ffs(hits) - 1; hits != 0) {
                m_own.pairs[m_waiting + __popc(lanes & lanesBelow())] = {m_group.rows[queryOf(at)],
                                                                         __ldg(columns + at / 2)};
            }
            m_waiting += __popc(lanes);
            if (m_waiting >= warpLanes) {
                measure(warpLanes);
            }
        }
    }

    /// The last `count` of the waiting pairs.
    __device__ __forceinline__ void measure(int count) {
        m_waiting -= count;
        measurePairs(m_job.index.join, m_own.pairs + m_waiting, count);
    }

    /// Four lanes share a pair, and so each sector that they read. It is kept out of line to spare the scan's
    /// registers.
    static __device__ __noinline__ void measurePairs(const JoinView& join, const int2* pairs, int count) {
        const int lane = threadIdx.x % warpLanes;
        __syncwarp();
        for (int first = 0; first < count; first += warpLanes / 4) {
            const int2 pair = pairs[smaller(first + lane / 4, count - 1)];
            const double gap =
                teamSum<4>(directGap({join.rows, pair.x}, {join.columns, pair.y}, join.window, lane % 4, 4));
            if (lane % 4 == 0 && first + lane / 4 < count) {
                offerMeasured(join, pair.x, pair.y, gap);
            }
        }
        __syncwarp();
    }

    const IndexJob& m_job;
    const Group& m_group;
    WarpLists<GroupSize>& m_own;
    int m_count;
    bool m_measures;
    int m_lane = threadIdx.x % warpLanes;
    int m_waiting = 0;
    unsigned m_boxTests = 0;
    unsigned m_blockLoads = 0;
    unsigned m_scans = 0;
    unsigned m_directSums = 0;
};

inline constexpr int mostSearchThreads = 128;

/// The grid has a column for each group. Its rows share out the turns, in units of 2^above. With many axes fewer
/// blocks fit, since a warp's points take half its registers.
template <typename Product, int GroupSize, int Steps>
__global__ __launch_bounds__(mostSearchThreads,
                             Steps > 2 ? 3 : 4) void searchKernel(const __grid_constant__ IndexJob job,
                                                                  index::SearchBatch batch, int above) {
    using Search = WarpSearch<Product, GroupSize, Steps>;
    extern __shared__ uint4 sharedMemory[];
    auto& group = *reinterpret_cast<typename Search::Group*>(sharedMemory);
    const std::int64_t first = batch.groupAt(blockIdx.x) * GroupSize;
    const auto count = static_cast<int>(smaller<std::int64_t>(GroupSize, job.index.queryCount - first));
    Search::load(group, job, first, count);
    __syncthreads();
    Search search(job, group, reinterpret_cast<WarpLists<GroupSize>*>(&group + 1)[threadIdx.x / warpLanes], count,
                  batch.measures);
    const int home = job.index.homeOf(first + count / 2) >> job.index.branchLevel();
    while (true) {
        const int taken = __shfl_sync(wholeWarp, threadIdx.x % warpLanes == 0 ? atomicAdd(&group.nextUnit, 1) : 0, 0);
        const int turn = batch.firstTurnOf(blockIdx.x) + ((taken * gridDim.y + blockIdx.y) * batch.turnsApart << above);
        if (turn >= batch.turns.end) {
            break;
        }
        search.search(above, (home ^ turn) >> above);
    }
    search.finish();
}

} // namespace refrain::kernels::cuda
