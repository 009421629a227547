#include "kernels/api/Hardware.h"
#include "kernels/common/BasicExecutor.h"
#include "kernels/cuda/CudaBackend.h"
#include "kernels/cuda/GpuIndex.cuh"
#include "kernels/cuda/GpuPlatform.cuh"
#include "kernels/cuda/GpuVariant.h"
#include "kernels/cuda/ScanSetup.h"
#include "kernels/cuda/SegmentCulling.cuh"
#include "kernels/cuda/SieveOperands.cuh"
#include "kernels/cuda/SieveSegments.cuh"

namespace refrain::kernels::cuda {
namespace {

std::int64_t queueRecordsFor(const JoinProblem& problem, const Device& device, const JoinOptions& options) {
    const std::int64_t samples = std::ssize(problem.series) + std::ssize(problem.against.value_or(problem.series));
    std::int64_t usual = std::clamp<std::int64_t>(32 * samples, 1 << 19, 1 << 22);
    // A flood of hits comes without warning, and each may need a sum over its window.
    const std::span<const HardwareRate> rates = quickRates(device);
    if (const auto fp64 = std::ranges::find(rates, fp64RateId, &HardwareRate::id);
        device.needsShortLaunches && fp64 != rates.end()) {
        const double inOneLaunch = 0.05 * fp64->perSecond / (3.0 * static_cast<double>(problem.window + 256));
        usual = std::clamp<std::int64_t>(static_cast<std::int64_t>(inOneLaunch), 1 << 15, usual);
    }
    const std::int64_t wanted = options.queueRecords > 0 ? options.queueRecords : usual;
    return (std::min<std::int64_t>(wanted, 1 << 28) + 31) / 32 * 32;
}

/// On an H100, in walked pairs.
double screenCostOf(const Variant& variant) {
    const double steps = variant.operands == OperandFormat::Float ? 0.11 : (variant.groupWarps > 1 ? 0.01 : 0.03);
    return steps + 0.24 / std::max(variant.stride, 1);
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
          m_shape{chosen.stride, chosen.rowSlots, chosen.groupWarps, columnTilesOf(chosen.groupWarps)},
          m_stop(options.stop), m_multiprocessors(device.cores),
          m_blockSize(options.blockSize > 0 ? options.blockSize : chosen.blockSizes.front()),
          m_walkBlockSize(&m_walker == &m_own ? m_blockSize : m_walker.variant.blockSizes.front()) {
        // Beside an H100, whose walk keeps its FP64 units half busy and whose FP32 is twice as fast.
        const double walkSlowness = m_walkSlowness = std::max(1.0, std::round(fp64SlownessIn(quickRates(device)) / 4));
        m_traits.walkWidth = m_walker.walkWidth(m_walkBlockSize);
        m_traits.screenWidth = m_shape.width();
        m_traits.screenStagger = m_shape.stagger();
        m_traits.parallelWalks = 2 * m_walker.tilesPerMultiprocessor * device.cores;
        m_traits.parallelScreens = m_own.tilesPerMultiprocessor * device.cores;
        m_traits.startCost = chosen.operands == OperandFormat::SplitHalf && chosen.groupWarps == 1 ? 1.5 : 3;
        m_traits.firstBatchPairs = static_cast<std::int64_t>(device.cores * 1e8 / walkSlowness);
        m_traits.queueRecords = queueRecordsFor(problem, device, options);
        m_traits.needsShortLaunches = device.needsShortLaunches;
        m_traits.walkedPairsPerSecond = 1.1e10 * device.cores / walkSlowness;
        m_traits.draftCost = 7000 / std::sqrt(walkSlowness);
        m_traits.leastDraftCost = 0.0015 * m_traits.walkedPairsPerSecond;
        m_traits.screenPairCost = screenCostOf(chosen) / walkSlowness;
        m_traits.hitCost = 20 * std::max(chosen.stride, 6) / walkSlowness;
        m_traits.directSampleCost = 3 / std::sqrt(walkSlowness);
        m_traits.settleCost = 200 * m_traits.directSampleCost;
        m_traits.followedPairCost = 20 / std::sqrt(walkSlowness);
        // Idle warps start diagonals for nothing, and a tall tile with many hits is slow however few run.
        m_traits.shortestWalkDivisor = 32;
        m_traits.thinsColumns = true;
    }

    [[nodiscard]] const ExecutorTraits& traits() const override { return m_traits; }

    std::unique_ptr<index::IndexExecutor> openIndex(const Variant& chosen, int blockSize) override {
        // A scan starts from the draft of the first index.
        const GpuVariant& own = firstVariant(
            [&](const Variant& known) { return chosen.scans() ? known.family == Family::Index : known == chosen; });
        const int threads = blockSize > 0 && !chosen.scans() ? blockSize : own.variant.blockSizes.front();
        return makeIndex(platform(), join(), own, {threads, m_multiprocessors, platform().get()}, m_walkSlowness);
    }

    std::unique_ptr<index::Scanner> openScan(const Variant& chosen, const SeriesSurvey& rows,
                                             const SeriesSurvey& columns) override {
        const ScanSetup setup{
            join(), rows.kinds(), columns.kinds(), m_traits, platform().screenEpsilon(), m_multiprocessors, m_stop};
        return firstVariant([&](const Variant& known) { return known == chosen; }).openScan(platform(), setup);
    }

    void walk(std::span<const Tile> tiles, Orientation orientation) override {
        m_walker.walk(orientation == Orientation::Normal ? join() : join().transposed(), send(tiles),
                      static_cast<int>(tiles.size()), {m_walkBlockSize, m_multiprocessors, platform().get()});
        platform().wait();
    }

    void guess(int perWindow) override {
        const GuessedStretches stretches{join(), perWindow, {}};
        const auto follow = [&](Range items) {
            followGuesses(stretches, items, {m_blockSize, m_multiprocessors, platform().get()});
        };
        if (m_traits.needsShortLaunches) {
            platform().inShortLaunches({0, stretches.items()}, 32 * stretches.stretchRows() + join().window, m_stop,
                                       follow);
        } else {
            follow({0, stretches.items()});
        }
    }

    void refreshLimits(Strictness strictness) override {
        const Range rows = paddedRange<GpuPlatform>(join().rows.count);
        const Range columns = paddedRange<GpuPlatform>(join().columns.count);
        m_job.columns.gapCeiling = strictness.isThinned() ? static_cast<float>(notAsking) : columnScreen().gapCeiling;
        refreshGaps();
        const bool columnsChange = std::exchange(m_columnStrictness, std::nullopt) != strictness || columnsAsk();
        withTestOf(join(), [&]<typename Test>(Test) {
            platform().forEach({rows.begin / stride() + 1, rows.end / stride()}, stride(),
                               StoreRowLimits<Test>{m_job, stride(), strictness});
            if (columnsChange) {
                platform().forEach({columns.begin + stride(), columns.end - 1}, stride(),
                                   StoreColumnLimits<Test>{m_job, stride(), strictness});
            }
        });
        m_columnStrictness = strictness;
    }

    ScreenOutcome screen(std::span<const Tile> tiles, double patience, HitHandling handling) override {
        m_job.segments = nullptr;
        if (handling == HitHandling::Follow) {
            prepareToFollow(patience);
        }
        m_job.tiles = send(tiles);
        m_job.unfinished = m_tiles + m_tileCapacity;
        m_job.tileCount = static_cast<int>(tiles.size());
        if (join().kind == ProfileKind::Summary) {
            m_job.cellGaps = m_cellGaps;
            platform().forEach({0, m_job.tileCount}, 256, StoreCellGaps{m_job, m_shape});
        }
        const double recordCost = 2 * m_traits.hitCost + m_traits.directSumCost(join().window) / 8;
        m_job.recordsPerStep = static_cast<int>(std::clamp(patience * warpWidth() * stride() / recordCost, 8.0, 96.0));
        check(cudaMemsetAsync(m_job.tally, 0, sizeof(SieveTally), platform().get()), "starting the sieve");
        m_own.sieve(m_job, {m_blockSize, m_multiprocessors, platform().get()});
        SieveTally tally{};
        platform().download(m_job.tally, std::span(&tally, 1));
        ScreenOutcome outcome{std::vector<Tile>(tally.unfinishedTiles),
                              static_cast<std::int64_t>(tally.hits),
                              static_cast<std::int64_t>(tally.directSums),
                              static_cast<std::int64_t>(tally.followedPairs - tally.culledPairs),
                              tally.worstBoundUse,
                              static_cast<std::int64_t>(tally.claimed)};
        if (!outcome.unfinished.empty()) {
            platform().download(m_job.unfinished, std::span(outcome.unfinished));
        }
        return outcome;
    }

private:
    [[nodiscard]] int warpWidth() const { return m_shape.width() / m_shape.warps; }

    [[nodiscard]] float screenEpsilon() const override {
        if (variant().operands == OperandFormat::Float) {
            return 0x1.4p-20F; // As on the CPU.
        }
        // Short steps take four products for a group of samples, not three.
        return BasicExecutor::screenEpsilon() * (stride() < 8 ? 1.5F : 1);
    }

    void prepareToFollow(double patience) {
        // A core of a long window saves less than it costs, and one of a short window says too little.
        const bool culls = join().window >= 24 && join().window < 2048 && join().kind != ProfileKind::Summary;
        const auto windowsOf = [](const WindowView& side) {
            return Range{0, paddedRange<GpuPlatform>(side.count).end};
        };
        if (m_segments == nullptr) {
            m_segments = platform().allocate<Segment>(m_traits.queueRecords);
        }
        if (culls && m_job.rowPeaks == nullptr) {
            const auto peaksOf = [&](const WindowView& side) {
                return platform().allocate<WindowPeaks>(windowsOf(side).end / WindowPeaks::windows);
            };
            m_job.columnPeaks = peaksOf(join().columns);
            m_job.rowPeaks = columnsAsk() ? m_job.columnPeaks : peaksOf(join().rows);
            platform().forEach(windowsOf(join().columns), 16, StorePeaks{join().transposed(), m_job.columnPeaks});
        }
        if (culls) {
            platform().forEach(windowsOf(join().rows), 16, StorePeaks{join(), m_job.rowPeaks});
        }
        m_job.segments = m_segments;
        // A segment is long enough to repay the direct sum that starts it.
        m_job.segmentRows = std::clamp(join().window / 4, 256, 4096) / tileRowMultiple * tileRowMultiple;
        // The diagonal kernel is slow to start long windows, so their tiles hold out for longer.
        const double markedShare = (4 + join().window / 128.0) * patience / m_traits.followedPairCost;
        m_job.mostSegments = static_cast<int>(std::min(markedShare, 1.0) * warpWidth());
    }

    void prepareOperands(const ScreenPreparation<GpuPlatform>& rows,
                         const ScreenPreparation<GpuPlatform>& columns) override {
        const auto every = [](int step, Range range) { return Range{range.begin / step, range.end / step}; };
        m_job.join = join();
        m_job.rows = rowScreen();
        m_job.columns = columnScreen();
        m_job.rowLimits = allocateOver<float4>(platform(), every(stride(), rows.padded()));
        withTestOf(join(), [&]<typename Test>(Test) {
            for (float4** limits : {&m_job.evenColumnLimits, &m_job.oddColumnLimits}) {
                *limits = reinterpret_cast<float4*>(
                    allocateOver<typename Test::Columns>(platform(), every(2, columns.padded())));
            }
        });
        const std::int64_t queueWords = m_traits.queueRecords * m_shape.recordSize();
        m_job.queue = {platform().allocate<uint4>(queueWords), static_cast<unsigned>(m_traits.queueRecords)};
        check(cudaMemsetAsync(m_job.queue.words, HitQueue::unusedByte, queueWords * sizeof(uint4), platform().get()),
              "starting the sieve");
        m_job.tally = platform().allocate<SieveTally>(1);

        if (variant().operands == OperandFormat::Float) {
            m_job.rowTerms = termsOf(rows);
            m_job.columnTerms = &rows == &columns ? m_job.rowTerms : termsOf(columns);
            return;
        }
        // A group's rows lie in several arrays, each with four words for a lap.
        const int arrays = m_shape.warps > 1 ? m_shape.rowsPerLap() / 4 : 1;
        m_job.rowOperandPitch = rows.padded().size() / arrays;
        m_job.rowOperands = platform().allocate<uint4>(rows.padded().size()) - rows.padded().begin / arrays;
        m_job.columnOperands = allocateOver<uint4>(platform(), columns.padded());
        m_job.lowColumnOperands = m_shape.warps > 1 ? allocateOver<uint4>(platform(), columns.padded()) : nullptr;
        const Range upperHalves{rows.padded().begin, rows.padded().end - m_shape.lowerHalfOffset()};
        platform().forEach(every(2, upperHalves), 16,
                           StoreRowOperands{rows.cores(), m_shape, m_job.rowOperands, m_job.rowOperandPitch});
        platform().forEach(columns.padded(), 8,
                           StoreColumnOperands{columns.cores(), m_job.columnOperands, m_job.lowColumnOperands});
    }

    float2* termsOf(const ScreenPreparation<GpuPlatform>& side) {
        auto* terms = allocateOver<float2>(platform(), side.padded());
        platform().forEach(side.padded(), 4, StoreTerms{side.cores(), terms});
        return terms;
    }

    /// The buffer has as much room again behind the tiles, for those that the screen leaves unfinished.
    const Tile* send(std::span<const Tile> tiles) {
        if (std::ssize(tiles) > m_tileCapacity) {
            m_tileCapacity = std::max<std::int64_t>(2 * std::ssize(tiles), 1 << 16);
            m_tiles = platform().allocate<Tile>(2 * m_tileCapacity);
            m_cellGaps = platform().allocate<float>(m_tileCapacity);
        }
        platform().upload(tiles, m_tiles);
        return m_tiles;
    }

    const GpuVariant& m_own;
    const GpuVariant& m_walker;
    SieveShape m_shape;
    std::stop_token m_stop;
    int m_multiprocessors;
    int m_blockSize;
    int m_walkBlockSize;
    double m_walkSlowness = 1;
    ExecutorTraits m_traits;
    SieveJob m_job;
    std::optional<Strictness> m_columnStrictness; ///< Columns that never ask change their limits with nothing else.
    Segment* m_segments = nullptr;
    Tile* m_tiles = nullptr;
    float* m_cellGaps = nullptr;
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
