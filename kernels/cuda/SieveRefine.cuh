// The refining kernel, in three stages that each pass few of their inputs on:
// a lane finds the hits in a record; a team of `stride` lanes estimates the pairs over a hit in FP32; and a team sums
// the hit again in FP64 if one of its pairs is still in contention.
#pragma once

#include "kernels/cuda/SieveTile.cuh"

namespace refrain::kernels::cuda {
inline constexpr int refineWarps = 4;
inline constexpr int refineBlocksPerMultiprocessor = 8;

struct alignas(16) Hit {
    Position core;
    Position otherCore;
    float covariance;
    float cellGap;
};

/// Collects hits from the lanes that have one, so that the next stage runs with all lanes busy.
struct HitStack {
    Hit* hits;
    int size = 0;

    __device__ __forceinline__ void push(bool has, const Hit& hit) {
        const unsigned lanes = __ballot_sync(wholeWarp, has);
        if (has) {
            hits[size + __popc(lanes & lanesBelow())] = hit;
        }
        size += __popc(lanes);
        __syncwarp();
    }

    /// One hit for each team. With too few left, the spare teams repeat the bottom one and are not `active`.
    template <int TeamLanes>
    __device__ __forceinline__ Hit pop(bool& active) {
        const int at = size - 1 - threadIdx.x % warpLanes / TeamLanes;
        active = at >= 0;
        const Hit hit = hits[max(at, 0)];
        size = max(size - warpLanes / TeamLanes, 0);
        __syncwarp();
        return hit;
    }
};

/// Unless `Exact`, the FP32 estimates are offered as they are.
template <typename Geometry, typename Test, bool Exact>
class WarpRefinement {
    static constexpr int stride = Geometry::stride;
    static constexpr int rowSlots = Geometry::rowSlots;
    static constexpr bool plain = Test::metric == Metric::Plain;

public:
    static constexpr int teams = warpLanes / stride;

    struct Shared {
        Hit screened[warpLanes + teams];
        Hit contending[2 * teams];
    };

    __device__ WarpRefinement(const SieveJob& job, Shared& shared)
        : m_job(job), m_screened{shared.screened}, m_contending{shared.contending} {}

    __device__ __forceinline__ void run(unsigned warp, unsigned warps) {
        const HitQueue& queue = m_job.queue;
        const unsigned records = min(m_job.tally->claimed, queue.capacity);
        unsigned load = warp - warps;
        unsigned record = 0;
        int4 place{};
        unsigned cells = 0;
        // One loop that always runs the latest stage with a full load, so that each stage is compiled once.
        for (bool draining = false;;) {
            if (Exact && (m_contending.size >= teams || (draining && m_screened.size == 0 && m_contending.size > 0))) {
                confirm();
            } else if (m_screened.size >= teams || (draining && m_screened.size > 0)) {
                estimate();
            } else if (draining) {
                break;
            } else if (__any_sync(wholeWarp, cells != 0)) {
                m_screened.push(cells != 0, cells != 0 ? hitAt(record, place, __ffs(cells) - 1) : Hit{});
                cells &= cells - 1;
            } else {
                load += warps;
                draining = load >= records / warpLanes; // Records are claimed by whole warps.
                if (!draining) {
                    record = load * warpLanes + threadIdx.x % warpLanes;
                    place = __ldcs(&queue.record<rowSlots>(record).place);
                    if (place.x != HitQueue::unused) {
                        cells = hitCells(record, place);
                        __stcs(&queue.record<rowSlots>(record).place.x, HitQueue::unused);
                        m_hits += __popc(cells);
                    }
                }
            }
        }
        report();
    }

private:
    __device__ __forceinline__ void report() const {
        const unsigned long long hits = teamSum<warpLanes>(m_hits);
        const unsigned long long directSums = teamSum<warpLanes>(m_directSums);
        if (hits > 0 && threadIdx.x % warpLanes == 0) {
            atomicAdd(&m_job.tally->hits, hits);
            atomicAdd(&m_job.tally->directSums, directSums);
        }
        if (m_worstBoundUse > __ldcg(&m_job.tally->worstBoundUse)) {
            atomicMax(reinterpret_cast<int*>(&m_job.tally->worstBoundUse), __float_as_int(m_worstBoundUse));
        }
    }

    /// A lane takes the two windows that start this far before the cores.
    static __device__ __forceinline__ int back() { return threadIdx.x % stride; }

    /// Bit 4u + k stands for accumulator k of row slot u.
    __device__ __forceinline__ unsigned hitCells(unsigned record, const int4& place) const {
        const typename Test::Columns columns = *m_job.columnLimits<Test>(place.y);
        const float4* rows = m_job.rowLimits + Geometry::rowLimitOf(place.x);
        const auto rowOf = [&](int cell) {
            return Test::rowOf(__ldg(rows + Geometry::shape().rowOfCell(cell) / stride), __int_as_float(place.z));
        };
        unsigned misses = 0;
#pragma unroll
        for (int u = rowSlots - 1; u >= 0; --u) {
            const float4 sums = __ldcs(&m_job.queue.record<rowSlots>(record).covariances[u]);
            const int2 upper = Test::signs(sums.x, sums.y, rowOf(4 * u), columns);
            const int2 lower = Test::signs(sums.z, sums.w, rowOf(4 * u + 2), columns);
            for (const int sign : {lower.y, lower.x, upper.y, upper.x}) {
                misses = __funnelshift_l(sign, misses, 1);
            }
        }
        return misses ^ ((1U << 4 * rowSlots) - 1);
    }

    __device__ __forceinline__ Hit hitAt(unsigned record, const int4& place, int cell) const {
        const auto* sums = reinterpret_cast<const float*>(m_job.queue.record<rowSlots>(record).covariances);
        return {place.x + Geometry::shape().rowOfCell(cell), place.y + cell % 2, sums[cell], __int_as_float(place.z)};
    }

    /// A lane brings the product of its pair's first samples and that of their last. Its pair holds the first ones of
    /// the lanes up to it, and the last ones of the lanes from it on. The ends of the team lie inside the cores.
    template <typename Real>
    static __device__ __forceinline__ Real sumEdges(Real first, Real last) {
        first = back() > 0 ? first : 0;
        last = back() < stride - 1 ? last : 0;
#pragma unroll
        for (int distance = 1; distance < stride; distance *= 2) {
            const Real below = __shfl_up_sync(wholeWarp, first, distance, stride);
            const Real above = __shfl_down_sync(wholeWarp, last, distance, stride);
            first += back() >= distance ? below : 0;
            last += back() + distance < stride ? above : 0;
        }
        return first + last;
    }

    struct Estimate {
        float covariance;
        float bound;
        float norms;
        PlainEstimate distance;
        bool contends;

        /// For a gap with its slack, or a plain bar.
        __device__ __forceinline__ bool mayBeat(float asked) const {
            return plain ? distance.mayBeat(asked) : covariance + bound >= (1 - asked) * norms;
        }
    };

    __device__ __forceinline__ Estimate estimateOf(const Hit& hit) const {
        struct Side {
            float first;
            float last;
            float shift;
            float bound;
            float norm;
            float gap;
            float level;
        };
        const auto sideOf = [this](const ScreenView& view, Position core) {
            const float2* samples = reinterpret_cast<const float2*>(view.sample.high.data) + (core - back());
            const float4 centre = __ldg(reinterpret_cast<const float4*>(view.coreMean.high.data) + core);
            const float4 window = __ldg(reinterpret_cast<const float4*>(view.windowMean.high.data) + (core - back()));
            const auto centred = [&centre](float2 value) { return (value.x - centre.x) + (value.y - centre.y); };
            return Side{centred(__ldg(samples)),
                        centred(__ldg(samples + m_job.join.window - 1)),
                        centred({window.x, window.y}),
                        centre.z,
                        window.z,
                        fminf(window.w, view.gapCeiling),
                        plain ? __ldg(view.windowLevel.data + (core - back())) : 0};
        };
        const Side row = sideOf(m_job.rows, hit.core);
        const Side column = sideOf(m_job.columns, hit.otherCore);
        const float covariance = hit.covariance + sumEdges(row.first * column.first, row.last * column.last) -
                                 m_job.join.window * row.shift * column.shift;
        const float bound = row.bound * column.bound;
        Estimate pair{covariance,
                      bound,
                      row.norm * column.norm,
                      {covariance, bound, row.norm, row.level, column.norm, column.level},
                      false};
        pair.contends = pair.norms > 0 && pair.mayBeat(fmaxf(row.gap + hit.cellGap, column.gap));
        return pair;
    }

    __device__ __forceinline__ void estimate() {
        bool active = false;
        const Hit hit = m_screened.pop<stride>(active);
        const Estimate pair = estimateOf(hit);
        bool contends = active && pair.contends;
        if (contends) {
            // The screen's thresholds are those of the last refresh; the pair may have been beaten since.
            const JoinView& join = m_job.join;
            const Position i = hit.core - back();
            const Position j = hit.otherCore - back();
            const double asked = scoreAskedOf(join, i, j);
            contends = join.exclusion.allows(i, j) &&
                       pair.mayBeat(plain ? plainBar(m_job.rows, asked) : static_cast<float>(asked) + screenSlack);
            if (!Exact && contends) {
                offer(join, i, j, encodeGap(1 - pair.covariance / pair.norms));
            }
        }
        const unsigned lanes = __ballot_sync(wholeWarp, contends);
        if (Exact && lanes != 0) {
            m_contending.push(back() == 0 && (lanes >> threadIdx.x % warpLanes & ((1U << stride) - 1)) != 0, hit);
        }
    }

    /// One FP64 sum over the cores serves all of their pairs.
    __device__ __forceinline__ void confirm() {
        bool active = false;
        const Hit hit = m_contending.pop<stride>(active);
        const JoinView& join = m_job.join;
        const double* row = (plain ? join.rows.dg : join.rows.values) + hit.core;
        const double* column = (plain ? join.columns.dg : join.columns.values) + hit.otherCore;
        const double rowOrigin = row[0] * join.rows.unit;
        const double columnOrigin = column[0] * join.columns.unit;
        const auto productAt = [&](int t) {
            return plain ? squared(__ldg(row + t) - __ldg(column + t))
                         : (__ldg(row + t) * join.rows.unit - rowOrigin) *
                               (__ldg(column + t) * join.columns.unit - columnOrigin);
        };
        double products = 0;
#pragma unroll 4
        for (int t = back(); t < join.window - stride + 1; t += stride) {
            products += productAt(t);
        }
        products = teamSum<stride>(products) + sumEdges(productAt(-back()), productAt(join.window - 1 - back()));

        const Position i = hit.core - back();
        const Position j = hit.otherCore - back();
        const Estimate pair = estimateOf(hit);
        bool unproven = false;
        if (active && pair.contends && join.exclusion.allows(i, j)) {
            float use = 0;
            if constexpr (plain) {
                unproven = considerSum(join, i, j, products) == Verdict::Unproven;
                use = pair.distance.boundUse(static_cast<float>(screenedScore(m_job.rows, products)));
            } else {
                const BoundedGap exact = gapOverCores(join, i, j, hit.core, hit.otherCore, products);
                unproven = consider(join, i, j, exact.least(), exact.error) == Verdict::Unproven;
                use = boundUse(pair.covariance, pair.bound, pair.norms, static_cast<float>(exact.gap));
            }
            m_worstBoundUse = fmaxf(m_worstBoundUse, use);
        }
        const double gap = directGapsByWarp(join.rows, join.columns, join.window, unproven, i, j);
        if (unproven) {
            offerMeasured(join, i, j, gap);
        }
        m_directSums += (active && back() == 0 ? 1 : 0) + (unproven ? 1 : 0);
    }

    const SieveJob& m_job;
    HitStack m_screened;
    HitStack m_contending;
    unsigned m_hits = 0;
    unsigned m_directSums = 0;
    float m_worstBoundUse = 0;
};

template <typename Refinement>
__global__ __launch_bounds__(refineWarps* warpLanes,
                             refineBlocksPerMultiprocessor) void refineKernel(const __grid_constant__ SieveJob job) {
    __shared__ typename Refinement::Shared shared[refineWarps];
    Refinement(job, shared[threadIdx.x / warpLanes])
        .run(threadIdx.x / warpLanes * gridDim.x + blockIdx.x, gridDim.x * refineWarps);
}

} // namespace refrain::kernels::cuda
