#include "kernels/multichannel/ChannelScreen.h"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/multichannel/CpuChannels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::channels::HWY_NAMESPACE {

/// Flattened, so that the shared walk is compiled for this instruction set.
HWY_FLATTEN void walkLanes(const ChannelView& view, const Tile& tile) {
    constexpr int lanes = 32;
    for (Position diagonal = tile.diagonalBegin; diagonal < tile.diagonalEnd; diagonal += lanes) {
        ChannelWalk<lanes>(view).run(tile.rowBegin, tile.rowEnd, diagonal);
    }
}

HWY_FLATTEN Rewalked screenLanes(const ChannelView& view, const ChannelBounds& bounds, const Tile& tile) {
    Rewalked rewalked;
    ChannelScreen<mostChannels, 1, tileWidth>(bounds).run(
        tile.rowBegin, tile.rowEnd, tile.diagonalBegin, [&](const Tile& stretch) {
            ChannelWalk<1>(view).run(stretch.rowBegin, stretch.rowEnd, stretch.diagonalBegin);
            rewalked = {rewalked.stretches + 1, rewalked.pairs + stretch.rowEnd - stretch.rowBegin};
        });
    return rewalked;
}

} // namespace refrain::kernels::channels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace refrain::kernels::channels {

HWY_EXPORT(walkLanes);
HWY_EXPORT(screenLanes);

void walkChannelTile(const ChannelView& view, const Tile& tile) {
    HWY_DYNAMIC_DISPATCH(walkLanes)(view, tile);
}

Rewalked screenChannelTile(const ChannelView& view, const ChannelBounds& bounds, const Tile& tile) {
    return HWY_DYNAMIC_DISPATCH(screenLanes)(view, bounds, tile);
}

} // namespace refrain::kernels::channels
#endif
