// The GPU's FP64 diagonal kernel.
#pragma once

#include "kernels/common/Neighbours.h"
#include "kernels/common/Tiling.h"

#include <cuda_runtime.h>

namespace refrain::kernels::cuda {

/// The diagonals in a tile.
inline constexpr int slidingWindowWidth = 256;

/// `tiles` is on the device.
void launchSlidingWindow(const JoinView& join, const Tile* tiles, int count, cudaStream_t stream);

} // namespace refrain::kernels::cuda
