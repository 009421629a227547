#include "kernels/common/BasicExecutor.h"
#include "kernels/cpu/CpuBackend.h"
#include "kernels/cpu/CpuPlatform.h"

namespace refrain::kernels::cpu {
namespace {

class CpuExecutor final : public BasicExecutor<CpuPlatform> {
public:
    CpuExecutor(const SimdKernels& kernels, int screenStride, int threads, const std::stop_token& stop)
        : BasicExecutor(screenStride, kernels, threads, stop), m_kernels(kernels),
          m_workspaces(static_cast<std::size_t>(threads)) {
        m_traits.walkWidth = CpuPlatform::walkWidth;
        m_traits.screenWidth = kernels.screenWidth;
        m_traits.screenStagger = kernels.screenStagger;
        m_traits.parallelTiles = 4 * threads;
        // Threads look for a stop before every tile, so a batch need not be short.
        m_traits.firstBatchPairs = std::int64_t{threads} << 28;
        m_traits.screenPairCost = 0.2;
        m_traits.hitCost = 20.0 * screenStride;
        m_traits.directSampleCost = 1;
    }

    [[nodiscard]] const ExecutorTraits& traits() const override { return m_traits; }

    void walk(std::span<const Tile> tiles, Orientation orientation) override {
        const JoinView view = orientation == Orientation::Normal ? join() : join().transposed();
        platform().forEachOnThreads(std::ssize(tiles), [&](std::int64_t tile, int thread) {
            m_kernels.walk(view, tiles[tile], m_workspaces[thread]);
        });
    }

    void refreshLimits() override { refresh(join().rows, m_rows); }

    ScreenOutcome screen(std::span<const Tile> tiles, double patience) override {
        const ScreenJob job{join(),
                            m_rows,
                            m_columns,
                            stride(),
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
        m_rows = sideOf(rows);
        m_columns = isSelfJoin() ? m_rows : sideOf(columns);
        if (!isSelfJoin()) {
            refresh(join().columns, m_columns); // Series B asks for nothing, so its limits never change.
        }
    }

    ScreenSide sideOf(const ScreenPreparation<CpuPlatform>& prepared) {
        ScreenSide side{prepared.screen()};
        for (float** array : {&side.df, &side.dg, &side.radius, &side.pull, &side.reach}) {
            *array = allocateOver<float>(platform(), prepared.padded());
        }
        platform().forEach(prepared.padded(), 8, [side, cores = prepared.cores()](std::int64_t core) {
            const steps::StepTerms terms = cores.stepTerms(core);
            side.df[core] = static_cast<float>(terms.df);
            side.dg[core] = static_cast<float>(terms.dg);
        });
        return side;
    }

    void refresh(const WindowView& windows, const ScreenSide& side) {
        const Range padded = paddedRange<CpuPlatform>(windows.count);
        platform().forEach(padded, 8, RefreshGap{windows, side.screen, join().settledKey});
        platform().forEach({padded.begin + stride(), padded.end}, 2 * stride(),
                           [side, windowsOfCore = stride()](std::int64_t core) {
                               const CoreLimits limits = limitsOf(side.screen, core, windowsOfCore);
                               side.radius[core] = limits.radius;
                               side.pull[core] = limits.pull;
                               side.reach[core] = limits.reach;
                           });
    }

    const SimdKernels& m_kernels;
    ExecutorTraits m_traits;
    std::vector<Workspace> m_workspaces;
    ScreenSide m_rows;
    ScreenSide m_columns;
};

} // namespace

std::vector<std::string> instructionSets() {
    std::vector<std::string> names;
    for (const SimdKernels& kernels : runnableKernels()) {
        names.emplace_back(kernels.instructionSet);
    }
    return names;
}

std::unique_ptr<Executor> makeExecutor(const Variant& variant, const JoinOptions& options) {
    const auto runnable = runnableKernels();
    const auto kernels = std::ranges::find(runnable, variant.instructionSet, &SimdKernels::instructionSet);
    if (kernels == runnable.end()) {
        throw std::invalid_argument("This processor cannot run " + variant.id + ".");
    }
    const int threads = options.threads > 0 ? options.threads : cpuDevice().cores;
    return std::make_unique<CpuExecutor>(*kernels, variant.stride, threads, options.stop);
}

} // namespace refrain::kernels::cpu
