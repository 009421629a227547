#include "kernels/cuda/GpuIndex.cuh"
#include "kernels/cuda/IndexBlocks.cuh"
#include "kernels/index/BasicIndex.h"

#include <cub/device/device_radix_sort.cuh>

namespace refrain::kernels::cuda {
namespace {

using index::Entry;

/// One item is one lane's share of a tile of 16 points.
struct StoreOperands {
    IndexJob job;

    __device__ void operator()(std::int64_t item) const {
        const int lane = static_cast<int>(item % warpLanes);
        const std::int64_t tile = item / warpLanes;
        const int steps = job.index.axes / index::boxAxes;
        const index::Coordinate* points[2];
        for (int half = 0; half < 2; ++half) {
            points[half] = job.index.columnPoint(job.index.memberAt(16 * tile + 8 * half + lane / 4)) + lane % 4 * 4;
        }
        int squares[2] = {};
        for (int step = 0; step < steps; ++step) {
            const uint2 upper = halvesOf(points[0] + index::boxAxes * step);
            const uint2 lower = halvesOf(points[1] + index::boxAxes * step);
            job.operands[(tile * steps + step) * warpLanes + lane] = {upper.x, lower.x, upper.y, lower.y};
            squares[0] += squaresOf(upper);
            squares[1] += squaresOf(lower);
        }
        for (int half = 0; half < 2; ++half) {
            const float start = scoreOffset - static_cast<float>(teamSum<4>(squares[half])) / (2 * squared(halfUnit));
            if (lane % 4 == 0) {
                const std::int64_t place =
                    tile / tilesInBlock * index::blockPoints + lane / 4 * 8 + tile % tilesInBlock * 2 + half;
                job.starts[place] = start;
                job.columns[place] = job.index.memberAt(16 * tile + 8 * half + lane / 4);
            }
        }
    }
};

/// One item is a node's place. The width also covers the rounding of a query's offset from the centre.
struct StoreHalfBox {
    IndexJob job;

    __device__ void operator()(std::int64_t place) const {
        const index::Box& box = job.index.boxes[place];
        auto* centres = reinterpret_cast<__half*>(job.boxes[place].centre);
        auto* halfWidths = reinterpret_cast<__half*>(job.boxes[place].halfWidth);
        for (int axis = 0; axis < index::boxAxes; ++axis) {
            const float low = __half2float(__float2half(box.low[axis] / halfUnit));
            const float high = __half2float(__float2half(box.high[axis] / halfUnit));
            centres[axis] = __float2half((low + high) / 2);
            const float centre = __half2float(centres[axis]);
            halfWidths[axis] = __float2half_ru(larger(high - centre, centre - low) * (1 + 0x1p-10F));
        }
    }
};

/// For Spread, at windows whose direct sums would keep a lone thread waiting.
struct WholeWarp {
    static constexpr int size = warpLanes;

    __device__ double gapOf(const NormalisedWindow& a, const NormalisedWindow& b, int window) const {
        return teamSum<warpLanes>(directGap(a, b, window, threadIdx.x % warpLanes, warpLanes));
    }

    template <typename Function>
    __device__ auto once(const Function& function) const {
        using Result = decltype(function());
        const std::uint64_t result = threadIdx.x % warpLanes == 0 ? function() : Result();
        return static_cast<Result>(__shfl_sync(wholeWarp, result, 0));
    }
};

class GpuIndex final : public index::BasicIndex<GpuPlatform, 2> {
public:
    GpuIndex(GpuPlatform& gpu, const JoinView& join, const GpuVariant& variant, const Launch& launch,
             double walkSlowness)
        : BasicIndex(gpu, join, variant.variant.leafSize, 32), m_variant(variant), m_launch(launch) {
        const bool onFloats = variant.variant.operands == OperandFormat::Float;
        m_job.stepError = (onFloats ? 0x1p-19F : gpu.screenEpsilon()) / 2;
        m_job.tally = allocate<index::SearchTally>(1);
        m_traits.mostAxes = variant.mostAxes;
        m_traits.groupSize = variant.variant.groupSize;
        m_traits.fewestGroups = 4;
        m_traits.sampledGroups = 2 * launch.multiprocessors;
        m_traits.firstTurns = 8;
        m_traits.boxCost = 5 / walkSlowness;
        m_traits.blockCost = 500 / walkSlowness;
        m_traits.scanCost = (onFloats ? 100 : 12) / walkSlowness;
        m_traits.laterStageCost = (onFloats ? 150 : 10) / walkSlowness;
        // Where the axes hold the whole window, tightening spares most of the sums that a sample counts.
        m_traits.directSumCost = 300 + (join.window <= variant.mostAxes + 1 ? 4.0 : 14.0) * join.window;
    }

    [[nodiscard]] const index::IndexTraits& traits() const override { return m_traits; }

    void build(const index::Axes& axes, int count, bool dropsCopies) override {
        BasicIndex::build(axes, count, dropsCopies);
        if (view().memberCount > 0) {
            layOutBlocks();
        }
    }

    void match(index::Matching matching) override {
        const std::int64_t tiles = (std::int64_t{view().queryCount} + tileQueries - 1) / tileQueries * matching.parts;
        platform().forEachPart({0, tiles}, tileQueries * (matching.blocksInPart * 64 + view().join.window),
                               [&](Range some) { m_variant.match(job(), matching, some, m_launch); });
    }

    void spread() override { view().join.window < 256 ? BasicIndex::spread() : spreadBy(WholeWarp()); }

    index::SearchTally search(const index::SearchBatch& batch) override {
        index::SearchTally tally;
        check(cudaMemsetAsync(m_job.tally, 0, sizeof tally, platform().get()), "searching the index");
        m_variant.search(job(), batch, m_launch);
        platform().download(m_job.tally, std::span(&tally, 1));
        tally.laterStages = tally.scans * (view().axes / index::boxAxes - 1);
        return tally;
    }

private:
    const IndexJob& job() {
        m_job.index = view();
        return m_job;
    }

    void project(const index::Projection<2>& projection) override {
        platform().forEach({0, projection.items()}, 16 * (projection.stretchRows + projection.window), projection);
    }

    void sort(std::span<Entry> entries, std::uint32_t largestKey) override {
        part(entries, 0, std::bit_width(largestKey));
    }

    /// Sorting them all is quicker here than selecting in each run.
    void part(std::span<Entry> entries, std::int64_t /*runLength*/, int keyBits) override {
        const cudaStream_t stream = platform().get();
        if (m_sorted == nullptr) {
            m_sorted = allocate<Entry>(std::max(view().join.rows.count, view().join.columns.count));
        }
        cub::DoubleBuffer<Entry> buffers(entries.data(), m_sorted);
        const auto sortWith = [&](std::byte* room, std::size_t& bytes) {
            check(cub::DeviceRadixSort::SortKeys(room, bytes, buffers, static_cast<int>(entries.size()), 32,
                                                 32 + keyBits, stream),
                  "building the index");
        };
        std::size_t needed = 0;
        if (sortWith(nullptr, needed); needed > m_roomBytes) {
            m_roomBytes = 2 * needed;
            m_room = allocate<std::byte>(static_cast<std::int64_t>(m_roomBytes));
        }
        if (sortWith(m_room, needed); buffers.Current() != entries.data()) {
            check(cudaMemcpyAsync(entries.data(), m_sorted, entries.size_bytes(), cudaMemcpyDeviceToDevice, stream),
                  "building the index");
        }
    }

    void layOutBlocks() {
        const index::IndexView& index = view();
        const std::int64_t points = std::int64_t{index.blocks()} * index::blockPoints;
        m_job.operands = allocate<uint4>(points * index.axes / 8);
        m_job.starts = allocate<float>(points);
        m_job.columns = allocate<Position>(points);
        m_job.boxes = allocate<HalfBox>(index.placeOf(0, index.nodesAt(0)));
        platform().forEach({0, points / 16 * warpLanes}, 64, StoreOperands{job()});
        for (int level = 0; level <= index.levels; ++level) {
            platform().forEach({index.placeOf(level, 0), index.placeOf(level, index.nodesAt(level))}, 64,
                               StoreHalfBox{job()});
        }
    }

    const GpuVariant& m_variant;
    Launch m_launch;
    index::IndexTraits m_traits;
    IndexJob m_job;
    Entry* m_sorted = nullptr;
    std::byte* m_room = nullptr; ///< What the sort works in.
    std::size_t m_roomBytes = 0;
};

} // namespace

std::unique_ptr<index::IndexExecutor> makeIndex(GpuPlatform& platform, const JoinView& join, const GpuVariant& variant,
                                                const Launch& launch, double walkSlowness) {
    return std::make_unique<GpuIndex>(platform, join, variant, launch, walkSlowness);
}

} // namespace refrain::kernels::cuda
