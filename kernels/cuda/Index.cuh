// The index's family of variants.
#pragma once

#include "kernels/cuda/GpuVariant.h"
#include "kernels/cuda/IndexMatch.cuh"
#include "kernels/cuda/IndexSearch.cuh"
#include "kernels/cuda/WarpLaunch.cuh"

#include <bit>

namespace refrain::kernels::cuda {

template <int LeafSize, int GroupSize, OperandFormat Operands, bool Exact>
class Index {
public:
    static GpuVariant describe(const char* id) {
        return {.variant = {.id = id,
                            .family = Family::Index,
                            .device = DeviceKind::Gpu,
                            .exact = Exact,
                            .operands = Operands,
                            .blockSizes = {mostSearchThreads, 64},
                            .sharedBytesPerWarp = sizeof(WarpLists<GroupSize>),
                            .leafSize = LeafSize,
                            .groupSize = GroupSize,
                            .sharedBytesPerBlock = sizeof(QueryGroup<GroupSize, mostSteps>)},
                .mostAxes = mostAxes,
                .match = &match,
                .search = searchIfExact()};
    }

private:
    using Product = std::conditional_t<Operands == OperandFormat::Float, FloatProduct, mma::F16M16N8K16F32>;

    /// Without tensor cores, more axes cost more than they save.
    static constexpr int mostAxes = Exact && Operands != OperandFormat::Float ? index::mostAxes : index::usualAxes;
    static constexpr int mostSteps = mostAxes / index::boxAxes;

    template <int Steps = 1, typename Function>
    static void withStepsOf(const IndexJob& job, const Function& function) {
        if constexpr (Steps < mostSteps) {
            if (job.index.axes > Steps * index::boxAxes) {
                return withStepsOf<index::paddedAxes(Steps * index::boxAxes + 1) / index::boxAxes>(job, function);
            }
        }
        function(std::integral_constant<int, Steps>());
    }

    static void match(const IndexJob& job, index::Matching matching, Range tiles, const Launch& launch) {
        constexpr int warps = 4;
        withStepsOf(job, [&](auto steps) {
            matchKernel<Product, steps.value>
                <<<(tiles.size() + warps - 1) / warps, warps * warpLanes, 0, launch.stream>>>(job, matching, tiles);
        });
        checkLaunch("drafting the profile");
    }

    static constexpr auto searchIfExact() -> decltype(GpuVariant::search) {
        if constexpr (Exact) {
            return &search;
        } else {
            return nullptr;
        }
    }

    static void search(const IndexJob& job, const index::SearchBatch& batch, const Launch& launch) {
        const int warps = launch.threadsPerBlock / warpLanes;
        const auto turns = static_cast<unsigned>(batch.turns.size() / batch.turnsApart);
        // Groups differ widely in their work, so there are many more blocks than fit, if each warp still has some
        // turns.
        const std::int64_t wanted = 32 * launch.multiprocessors / batch.groupCount() + 1;
        const auto slices = static_cast<unsigned>(std::clamp<std::int64_t>(turns / (4 * warps), 1, wanted));
        const unsigned unit = batch.turnsApart > 1 ? 1 : std::bit_floor(turns / (slices * warps * 8) | 1);
        const int above = std::countr_zero(unit | static_cast<unsigned>(batch.turns.begin));
        withStepsOf(job, [&](auto steps) {
            const auto kernel = searchKernel<Product, GroupSize, steps.value>;
            const std::size_t bytes = sizeof(QueryGroup<GroupSize, steps.value>) + warps * sizeof(WarpLists<GroupSize>);
            allowSharedMemory(kernel, bytes, launch, "searching the index");
            kernel<<<dim3(batch.groupCount(), slices), launch.threadsPerBlock, bytes, launch.stream>>>(job, batch,
                                                                                                       above);
        });
        checkLaunch("searching the index");
    }
};

} // namespace refrain::kernels::cuda
