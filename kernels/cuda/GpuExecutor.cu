#include "kernels/common/BasicExecutor.h"
#include "kernels/cuda/CudaBackend.h"
#include "kernels/cuda/GpuPlatform.cuh"
#include "kernels/cuda/GpuVariant.h"
#include "kernels/cuda/SieveOperands.cuh"

namespace refrain::kernels::cuda {
namespace {

std::int64_t queueRecordsFor(const JoinProblem& problem, const JoinOptions& options) {
    const std::int64_t samples = std::ssize(problem.series) + std::ssize(problem.against.value_or(problem.series));
    const std::int64_t wanted =
        options.queueRecords > 0 ? options.queueRecords : std::clamp<std::int64_t>(32 * samples, 1 << 19, 1 << 22);
    return (std::min<std::int64_t>(wanted, 1 << 28) + 31) / 32 * 32;
}

template <typename Predicate>
const GpuVariant& firstVariant(const Predicate& matches) {
    const auto found = std::ranges::find_if(gpuVariants(), matches, &GpuVariant::variant);
    if (found == gpuVariants().end()) {
        throw std::invalid_argument("That variant is not in this build.");
    }
    return *found;
}

class GpuExecutor final : public BasicExecutor<GpuPlatform> {
public:
    GpuExecutor(const JoinProblem& problem, const Device& device, const Variant& chosen, const JoinOptions& options)
        : BasicExecutor(chosen, device, options.stop),
          m_own(firstVariant([&](const Variant& known) { return known == chosen; })),
          // What the sieve cannot bound goes to the default FP64 kernel.
          m_walker(m_own.walk != nullptr ? m_own : firstVariant([](const Variant& known) {
              return known.exact && known.family == Family::SlidingWindow;
          })),
          m_shape{chosen.stride, chosen.rowSlots}, m_multiprocessors(device.cores),
          m_blockSize(options.blockSize > 0 ? options.blockSize : chosen.blockSizes.front()),
          m_walkBlockSize(&m_walker == &m_own ? m_blockSize : m_walker.variant.blockSizes.front()) {
        // Data-centre GPUs, whose minor version is 0, do FP64 at half their FP32 rate; the others at a 32nd or less.
        const double walkSlowness = device.computeCapability % 10 == 0 && device.computeCapability < 110 ? 1 : 16;
        m_traits.walkWidth = m_walker.walkWidth(m_walkBlockSize);
        m_traits.screenWidth = m_shape.width();
        m_traits.screenStagger = m_shape.stagger();
        m_traits.parallelWalks = 2 * m_walker.tilesPerMultiprocessor * device.cores;
        m_traits.parallelScreens = m_own.tilesPerMultiprocessor * device.cores;
        m_traits.startCost = chosen.operands == OperandFormat::Half ? 3 : 1.5;
        m_traits.firstBatchPairs = static_cast<std::int64_t>(device.cores * 1e8 / walkSlowness);
        m_traits.queueRecords = queueRecordsFor(problem, options);
        m_traits.screenPairCost = 0.06 / walkSlowness;
        m_traits.hitCost = 20 * chosen.stride / walkSlowness;
        m_traits.directSampleCost = 3 / std::sqrt(walkSlowness);
        m_traits.settleCost = 200 * m_traits.directSampleCost;
        m_traits.followedPairCost = 20 / std::sqrt(walkSlowness);
        // Idle warps start diagonals for nothing, and a tall tile with many hits is slow however few run.
        m_traits.shortestWalkDivisor = 32;
        m_traits.thinsColumns = true;
    }

    [[nodiscard]] const ExecutorTraits& traits() const override { return m_traits; }

    void walk(std::span<const Tile> tiles, Orientation orientation) override {
        m_walker.walk(orientation == Orientation::Normal ? join() : join().transposed(), send(tiles),
                      static_cast<int>(tiles.size()), {m_walkBlockSize, m_multiprocessors, platform().get()});
        platform().wait();
    }

    void refreshLimits(Strictness strictness) override {
        const Range rows = paddedRange<GpuPlatform>(join().rows.count);
        const Range columns = paddedRange<GpuPlatform>(join().columns.count);
        m_job.columns.gapCeiling = strictness.isThinned() ? static_cast<float>(notAsking) : columnScreen().gapCeiling;
        refreshGaps();
        platform().forEach({rows.begin / stride() + 1, rows.end / stride()}, stride(),
                           StoreRowLimits{m_job, stride(), strictness});
        if (std::exchange(m_columnStrictness, std::nullopt) != strictness || columnsAsk()) {
            platform().forEach({columns.begin + stride(), columns.end - 1}, stride(),
                               StoreColumnLimits{m_job, stride(), strictness});
        }
        m_columnStrictness = strictness;
    }

    ScreenOutcome screen(std::span<const Tile> tiles, double patience, HitHandling handling) override {
        if (handling == HitHandling::Follow && m_segments == nullptr) {
            m_segments = platform().allocate<Segment>(m_traits.queueRecords);
        }
        m_job.segments = handling == HitHandling::Follow ? m_segments : nullptr;
        // A segment is long enough to repay the direct sum that starts it.
        m_job.segmentRows = std::clamp(join().window / 4, 256, 4096) / tileRowMultiple * tileRowMultiple;
        // The diagonal kernel is slow to start long windows, so their tiles hold out for longer.
        const double markedShare = (4 + join().window / 128.0) * patience / m_traits.followedPairCost;
        m_job.mostSegments = static_cast<int>(std::min(markedShare, 1.0) * m_shape.width());
        m_job.tiles = send(tiles);
        m_job.unfinished = m_tiles + m_tileCapacity;
        m_job.tileCount = static_cast<int>(tiles.size());
        const double recordCost = 2 * m_traits.hitCost + m_traits.directSumCost(join().window) / 8;
        m_job.recordsPerStep =
            static_cast<int>(std::clamp(patience * m_shape.width() * stride() / recordCost, 8.0, 96.0));
        check(cudaMemsetAsync(m_job.tally, 0, sizeof(SieveTally), platform().get()), "starting the sieve");
        m_own.sieve(m_job, {m_blockSize, m_multiprocessors, platform().get()});
        SieveTally tally{};
        platform().download(m_job.tally, std::span(&tally, 1));
        ScreenOutcome outcome{std::vector<Tile>(tally.unfinishedTiles),
                              static_cast<std::int64_t>(tally.hits),
                              static_cast<std::int64_t>(tally.directSums),
                              static_cast<std::int64_t>(tally.followedPairs),
                              tally.worstBoundUse,
                              static_cast<std::int64_t>(tally.claimed)};
        if (!outcome.unfinished.empty()) {
            platform().download(m_job.unfinished, std::span(outcome.unfinished));
        }
        return outcome;
    }

private:
    void prepareOperands(const ScreenPreparation<GpuPlatform>& rows,
                         const ScreenPreparation<GpuPlatform>& columns) override {
        const auto every = [](int step, Range range) { return Range{range.begin / step, range.end / step}; };
        m_job.join = join();
        m_job.rows = rowScreen();
        m_job.columns = columnScreen();
        m_job.rowOperands = allocateOver<uint4>(platform(), rows.padded());
        m_job.columnOperands = allocateOver<uint4>(platform(), columns.padded());
        m_job.rowLimits = allocateOver<RowLimits>(platform(), every(stride(), rows.padded()));
        m_job.evenColumnLimits = allocateOver<ColumnPairLimits>(platform(), every(2, columns.padded()));
        m_job.oddColumnLimits = allocateOver<ColumnPairLimits>(platform(), every(2, columns.padded()));
        const std::int64_t queueWords = m_traits.queueRecords * m_shape.recordSize();
        m_job.queue = {platform().allocate<uint4>(queueWords), static_cast<unsigned>(m_traits.queueRecords)};
        check(cudaMemsetAsync(m_job.queue.words, HitQueue::unusedByte, queueWords * sizeof(uint4), platform().get()),
              "starting the sieve");
        m_job.tally = platform().allocate<SieveTally>(1);

        const Range upperHalves{rows.padded().begin, rows.padded().end - m_shape.lowerHalfOffset()};
        platform().forEach(every(2, upperHalves), 16, StoreRowOperands{rows.cores(), m_shape, m_job.rowOperands});
        platform().forEach(columns.padded(), 8, StoreColumnOperands{columns.cores(), m_job.columnOperands});
    }

    /// The buffer has as much room again behind the tiles, for those that the screen leaves unfinished.
    const Tile* send(std::span<const Tile> tiles) {
        if (std::ssize(tiles) > m_tileCapacity) {
            m_tileCapacity = std::max<std::int64_t>(2 * std::ssize(tiles), 1 << 16);
            m_tiles = platform().allocate<Tile>(2 * m_tileCapacity);
        }
        platform().upload(tiles, m_tiles);
        return m_tiles;
    }

    const GpuVariant& m_own;
    const GpuVariant& m_walker;
    SieveShape m_shape;
    int m_multiprocessors;
    int m_blockSize;
    int m_walkBlockSize;
    ExecutorTraits m_traits;
    SieveJob m_job;
    std::optional<Strictness> m_columnStrictness; ///< Columns that never ask change their limits with nothing else.
    Segment* m_segments = nullptr;
    Tile* m_tiles = nullptr;
    std::int64_t m_tileCapacity = 0;
};

} // namespace

std::vector<Variant> variants() {
    std::vector<Variant> table;
    std::ranges::transform(gpuVariants(), std::back_inserter(table), &GpuVariant::variant);
    return table;
}

std::unique_ptr<Executor> makeExecutor(const JoinProblem& problem, const Device& device, const Variant& variant,
                                       const JoinOptions& options) {
    return std::make_unique<GpuExecutor>(problem, device, variant, options);
}

} // namespace refrain::kernels::cuda
