// The sliding-window family. A warp takes a tile, and each lane walks a few adjacent diagonals. The columns are staged
// in shared memory and slide through a window of registers, so a step down all of a lane's diagonals loads one row and
// one column.
#pragma once

#include "kernels/cuda/SlidingWindowNearest.cuh"
#include "kernels/cuda/SlidingWindowSum.cuh"
#include "kernels/cuda/WarpLaunch.cuh"

namespace refrain::kernels::cuda {

template <typename Walk, int ResidentWarps>
__global__ __launch_bounds__(ResidentWarps* warpLanes,
                             1) void slidingWindowKernel(const __grid_constant__ JoinView join, const Tile* tiles,
                                                         int count) {
    if (tileOfWarp() < count) {
        Walk(join, tiles[tileOfWarp()], sharedOfWarp<typename Walk::Shared>()).run();
    }
}

template <typename Real, int PerLane, int Unrolled, int Height>
class SlidingWindow {
    static_assert(Unrolled % PerLane == 0, "The register window must come full circle between checks.");
    static_assert(warpLanes % Unrolled == 0 && Height % warpLanes == 0, "Whole warps stage whole runs of rows.");

public:
    static GpuVariant describe(const char* id) {
        return {.variant = {.id = id,
                            .family = Family::SlidingWindow,
                            .device = DeviceKind::Gpu,
                            .exact = std::is_same_v<Real, double>,
                            .perLane = PerLane,
                            .unrolledRows = Unrolled,
                            .tileHeight = Height,
                            .blockSizes = {32, 64, 128, 256},
                            .sharedBytesPerWarp = static_cast<int>(
                                std::max({sizeof(typename Sum::Shared), sizeof(typename Nearest<Metric::Plain>::Shared),
                                          sizeof(typename Nearest<Metric::Normalised>::Shared)}))},
                .tilesPerMultiprocessor = residentWarps,
                .walkWidth = [](int /*threadsPerBlock*/) { return PerLane * warpLanes; },
                .walk = &walk};
    }

    template <typename Walk>
    static void launchWalk(const JoinView& join, const Tile* tiles, int count, const Launch& launch) {
        launchByWarp<typename Walk::Shared>(slidingWindowKernel<Walk, residentWarps>, count, launch,
                                            "starting the sliding-window kernel", join, tiles, count);
    }

private:
    using Sum = SlidingSum<Real, PerLane, Height>;
    template <Metric metric>
    using Nearest = SlidingNearest<Real, PerLane, Unrolled, Height, metric>;

    static constexpr int residentWarps = PerLane * sizeof(Real) > 32 ? 12 : 16;

    static void walk(const JoinView& join, const Tile* tiles, int count, const Launch& launch) {
        if (join.kind == ProfileKind::Sum) {
            launchWalk<Sum>(join, tiles, count, launch);
        } else if (join.isPlain()) {
            launchWalk<Nearest<Metric::Plain>>(join, tiles, count, launch);
        } else {
            launchWalk<Nearest<Metric::Normalised>>(join, tiles, count, launch);
        }
    }
};

} // namespace refrain::kernels::cuda
