// The tensor-core sieve family.
#pragma once

#include "kernels/cuda/SieveRefine.cuh"
#include "kernels/cuda/SieveScreen.cuh"

namespace refrain::kernels::cuda {

template <int Stride, int RowSlots, OperandFormat Operands, int RunLength, bool Exact>
class Sieve {
    static_assert(Stride == 8 || Stride == 16, "A step is one or two tensor-core products.");
    static_assert(RowSlots == 2 || RowSlots == 4, "A tile must fit the padding, and its limits be staged evenly.");
    static_assert(Exact || Operands == OperandFormat::SplitHalf, "Half operands are too rough to report unchecked.");

public:
    static GpuVariant describe(const char* id) {
        return {.variant = {.id = id,
                            .family = Family::Sieve,
                            .device = DeviceKind::Gpu,
                            .exact = Exact,
                            .stride = Stride,
                            .rowSlots = RowSlots,
                            .runLength = RunLength,
                            .operands = Operands,
                            .blockSizes = {32, 64, 128, 256}},
                .tilesPerMultiprocessor = Screen::residentWarps,
                .sieve = &sieve};
    }

    static void sieve(const SieveJob& job, const Launch& launch) {
        if constexpr (Exact) {
            if (job.segments != nullptr) {
                using Marking = WarpScreen<Stride, RowSlots, Operands, HitHandling::Follow>;
                launchByWarp<typename Marking::Shared>(screenKernel<Marking>, job.tileCount, launch,
                                                       "starting the sieve", job);
                followSegments(job, launch);
                return;
            }
        }
        launchByWarp<typename Screen::Shared>(screenKernel<Screen>, job.tileCount, launch, "starting the sieve", job);
        refineKernel<WarpRefinement<Stride, RowSlots, Exact>>
            <<<refineBlocksPerMultiprocessor * launch.multiprocessors, refineWarps * warpLanes, 0, launch.stream>>>(
                job);
        checkLaunch("refining the sieve's hits");
    }

private:
    using Screen = WarpScreen<Stride, RowSlots, Operands, HitHandling::Refine>;
};

} // namespace refrain::kernels::cuda
