#include "kernels/common/BasicExecutor.h"
#include "kernels/cpu/CpuBackend.h"
#include "kernels/cpu/CpuIndex.h"
#include "kernels/cpu/CpuPlatform.h"
#include "kernels/cpu/IndexKernels.h"
#include "kernels/cpu/Strides.h"

namespace refrain::kernels::cpu {
namespace {

class CpuExecutor final : public BasicExecutor<CpuPlatform> {
public:
    CpuExecutor(const SimdKernels& kernels, const Variant& chosen, int tileWidth, int threads,
                const std::stop_token& stop)
        : BasicExecutor(chosen, kernels, threads, stop), m_kernels(kernels),
          m_workspaces(static_cast<std::size_t>(threads)) {
        m_traits.walkWidth = chosen.family == Family::Diagonal ? tileWidth : CpuPlatform::widestTile;
        m_traits.screenWidth = tileWidth;
        m_traits.screenStagger = kernels.screenStagger;
        m_traits.parallelWalks = m_traits.parallelScreens = 4 * threads;
        // Threads look for a stop before every tile, so a batch need not be short.
        m_traits.firstBatchPairs = std::int64_t{threads} << 28;
        m_traits.walkedPairsPerSecond = 6e9 * threads;
        m_traits.draftCost = 3000;
        m_traits.leastDraftCost = 1e6 * threads;
        m_traits.screenPairCost = 0.16 + 0.3 / std::max(chosen.stride, 1);
        m_traits.hitCost = 400 + 30.0 * chosen.stride;
        m_traits.directSampleCost = 0.3;
        m_traits.settleCost = 300 + 50.0 * chosen.stride;
    }

    [[nodiscard]] const ExecutorTraits& traits() const override { return m_traits; }

    std::unique_ptr<index::IndexExecutor> openIndex(const Variant& indexVariant, int blockSize) override {
        return makeIndex(platform(), join(), indexVariant, blockSize > 0 ? blockSize : indexVariant.blockSizes.front());
    }

    void walk(std::span<const Tile> tiles, Orientation orientation) override {
        const JoinView view = orientation == Orientation::Normal ? join() : join().transposed();
        const auto kernel =
            variant().precision() != Precision::Single || stride() > 0 ? m_kernels.walk : m_kernels.walkInSingle;
        platform().forEachOnThreads(
            std::ssize(tiles), [&](std::int64_t tile, int thread) { kernel(view, tiles[tile], m_workspaces[thread]); });
    }

    void refreshLimits(Strictness strictness) override {
        refreshGaps();
        storeLimits(m_rows, join().rows.count, strictness);
        if (!columnsAsk() && std::exchange(m_columnStrictness, strictness) != strictness) {
            storeLimits(m_columns, join().columns.count, strictness);
        }
    }

    ScreenOutcome screen(std::span<const Tile> tiles, double patience, HitHandling /*handling*/) override {
        const ScreenJob job{join(),
                            m_rows,
                            m_columns,
                            stride(),
                            variant().exact,
                            m_traits.hitCost / patience,
                            m_traits.directSumCost(join().window) / patience};
        platform().forEachOnThreads(std::ssize(tiles), [&](std::int64_t tile, int thread) {
            m_kernels.screen(job, tiles[tile], m_workspaces[thread]);
        });
        ScreenOutcome outcome;
        for (Workspace& workspace : m_workspaces) {
            outcome.hits += std::exchange(workspace.hits, 0);
            outcome.directSums += std::exchange(workspace.directSums, 0);
            outcome.worstBoundUse = std::max(outcome.worstBoundUse, workspace.worstBoundUse);
            outcome.unfinished.insert(outcome.unfinished.end(), workspace.unfinished.begin(),
                                      workspace.unfinished.end());
            workspace.unfinished.clear();
        }
        return outcome;
    }

private:
    void prepareOperands(const ScreenPreparation<CpuPlatform>& rows,
                         const ScreenPreparation<CpuPlatform>& columns) override {
        m_rows = sideOf(rows, rowScreen());
        m_columns = columnsAsk() ? m_rows : sideOf(columns, columnScreen());
    }

    ScreenSide sideOf(const ScreenPreparation<CpuPlatform>& prepared, const ScreenView& view) {
        ScreenSide side{view};
        for (float** array : join().isPlain()
                                 ? std::vector{&side.df, &side.dg, &side.energy, &side.bar}
                                 : std::vector{&side.df, &side.dg, &side.radius, &side.pull, &side.reach}) {
            *array = allocateOver<float>(platform(), prepared.padded());
        }
        platform().forEach(prepared.padded(), 8, [side, cores = prepared.cores()](std::int64_t core) {
            const steps::StepTerms terms = cores.stepTerms(core);
            side.df[core] = static_cast<float>(terms.df);
            side.dg[core] = static_cast<float>(terms.dg);
        });
        return side;
    }

    void storeLimits(const ScreenSide& side, Position count, Strictness strictness) {
        const Range padded = paddedRange<CpuPlatform>(count);
        platform().forEachPart({padded.begin + 64, padded.end}, stride(),
                               [&](Range cores) { m_kernels.limits(side, stride(), strictness.scouting, cores); });
    }

    const SimdKernels& m_kernels;
    ExecutorTraits m_traits;
    std::vector<Workspace> m_workspaces;
    ScreenSide m_rows;
    ScreenSide m_columns;
    std::optional<Strictness> m_columnStrictness; ///< Of columns that never ask, whose limits change with nothing else.
};

Variant variantOf(std::string_view instructionSet, int stride, bool exact) {
    const bool sieve = stride > 0;
    const std::string name = sieve ? "sieve" + std::to_string(stride) : "diagonal";
    return {.id = "cpu-" + name + (exact ? "-" : "-single-") + std::string(instructionSet),
            .family = sieve ? Family::Sieve : Family::Diagonal,
            .device = DeviceKind::Cpu,
            .exact = exact,
            .stride = stride,
            .instructionSet = std::string(instructionSet),
            .runLength = stride < 4 ? 256 * stride * stride : 4096,
            .blockSizes = sieve ? std::vector{256, 512, 1024} : std::vector{1024, 512, 256}};
}

Variant indexVariantOf(std::string_view instructionSet, int leafSize, bool exact) {
    const std::string name = exact ? "index" + std::to_string(leafSize) : "draft";
    return {.id = "cpu-" + name + "-" + std::string(instructionSet),
            .family = Family::Index,
            .device = DeviceKind::Cpu,
            .exact = exact,
            .instructionSet = std::string(instructionSet),
            .blockSizes = exact ? std::vector{2048, 512, 1024, largestIndexGroup} : std::vector{256},
            .leafSize = leafSize};
}

} // namespace

std::vector<Variant> variants() {
    std::vector<Variant> table;
    for (const SimdKernels& kernels : runnableKernels()) {
        for (const int stride : screenStrides) {
            table.push_back(variantOf(kernels.instructionSet, stride, true));
        }
        table.push_back(variantOf(kernels.instructionSet, 0, true));
        table.push_back(variantOf(kernels.instructionSet, singlePrecisionStride, false));
        table.push_back(variantOf(kernels.instructionSet, 0, false));
        table.push_back(indexVariantOf(kernels.instructionSet, 64, true));
        table.push_back(indexVariantOf(kernels.instructionSet, 128, true));
        table.push_back(indexVariantOf(kernels.instructionSet, 64, false));
    }
    return table;
}

std::unique_ptr<Executor> makeExecutor(const Variant& variant, const JoinOptions& options) {
    const auto runnable = runnableKernels();
    const auto kernels = std::ranges::find(runnable, variant.instructionSet, &SimdKernels::instructionSet);
    if (kernels == runnable.end()) {
        throw std::invalid_argument("This processor cannot run " + variant.id + ".");
    }
    const int threads = options.threads > 0 ? options.threads : cpuDevice().cores;
    const int tileWidth = options.blockSize > 0 ? options.blockSize : variant.blockSizes.front();
    return std::make_unique<CpuExecutor>(*kernels, variant, tileWidth, threads, options.stop);
}

} // namespace refrain::kernels::cpu
