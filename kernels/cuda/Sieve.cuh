// The sieve family.
#pragma once

#include "kernels/cuda/SieveFloatScreen.cuh"
#include "kernels/cuda/SieveGroupScreen.cuh"
#include "kernels/cuda/SieveRefine.cuh"
#include "kernels/cuda/SieveScreen.cuh"

namespace refrain::kernels::cuda {

template <int Stride, int RowSlots, OperandFormat Operands, int RunLength, bool Exact, int Warps = 1>
class Sieve {
    static_assert(Stride <= 16 && (Stride & (Stride - 1)) == 0, "A team of lanes refines the pairs over a hit.");
    static_assert(RowSlots == 2 || RowSlots == 4, "A tile must fit the padding, and its limits be staged evenly.");
    static_assert(Exact || Operands != OperandFormat::Half, "Half operands are too rough to report unchecked.");
    static_assert(Warps == 1 || (Warps == mma::groupWarps && Stride >= 8 && RowSlots == 2 &&
                                 Operands == OperandFormat::SplitHalf),
                  "Each warp of a group stages one part of the columns.");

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
                            .blockSizes = blockSizes(),
                            .groupWarps = Warps,
                            .sharedBytesPerWarp = sharedBytesPerWarp()},
                .tilesPerMultiprocessor = residentTiles(),
                .sieve = &sieve};
    }

    static void sieve(const SieveJob& job, const Launch& launch) {
        withTestOf(job.join, [&]<typename Test>(Test) {
            if constexpr (Exact) {
                if (job.segments != nullptr) {
                    screen<Test, HitHandling::Follow>(job, launch);
                    followSegments(job, launch);
                    return;
                }
            }
            screen<Test, HitHandling::Refine>(job, launch);
            refineKernel<WarpRefinement<Shape, Test, Exact || Test::metric == Metric::Plain>>
                <<<refineBlocksPerMultiprocessor * launch.multiprocessors, refineWarps * warpLanes, 0, launch.stream>>>(
                    job);
            checkLaunch("refining the sieve's hits");
        });
    }

private:
    using Shape = Geometry<Stride, RowSlots, Warps, columnTilesOf(Warps)>;

    template <typename Test, HitHandling Handling>
    using ByWarp = std::conditional_t<Operands == OperandFormat::Float, FloatScreen<Shape, Test, Handling>,
                                      WarpScreen<Shape, Operands, Test, Handling>>;

    static std::vector<int> blockSizes() {
        if (Warps > 1) {
            return {Warps * warpLanes};
        }
        // Larger blocks of the others would fit the shared memory of few GPUs.
        return Operands == OperandFormat::Float || Stride < 8 ? std::vector{32, 64, 128}
                                                              : std::vector{32, 64, 128, 256};
    }

    static constexpr int sharedBytesPerWarp() {
        if constexpr (Warps > 1) {
            return 0;
        } else {
            return static_cast<int>(std::max(sizeof(typename ByWarp<ShapeTest, HitHandling::Refine>::Shared),
                                             sizeof(typename ByWarp<PlainTest, HitHandling::Refine>::Shared)));
        }
    }

    static constexpr int residentTiles() {
        if constexpr (Warps > 1) {
            return GroupScreen<Shape, ShapeTest, HitHandling::Refine>::residentGroups;
        } else {
            return ByWarp<ShapeTest, HitHandling::Refine>::residentWarps;
        }
    }

    template <typename Test, HitHandling Handling>
    static void screen(const SieveJob& job, const Launch& launch) {
        if constexpr (Warps > 1) {
            groupScreenKernel<GroupScreen<Shape, Test, Handling>>
                <<<job.tileCount, dim3(warpLanes, Warps), 0, launch.stream>>>(job);
            checkLaunch("starting the sieve");
        } else {
            using Screen = ByWarp<Test, Handling>;
            launchByWarp<typename Screen::Shared>(screenKernel<Screen>, job.tileCount, launch, "starting the sieve",
                                                  job);
        }
    }
};

} // namespace refrain::kernels::cuda
