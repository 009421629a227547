#include "kernels/multichannel/ChannelWalk.h"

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

} // namespace refrain::kernels::channels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace refrain::kernels::channels {

HWY_EXPORT(walkLanes);

void walkChannelTile(const ChannelView& view, const Tile& tile) {
    HWY_DYNAMIC_DISPATCH(walkLanes)(view, tile);
}

} // namespace refrain::kernels::channels
#endif
