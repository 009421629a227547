// The multidimensional matrix profile (mSTAMP): for each k, a window's least mean distance to another over the k
// channels in which the two are closest.
#pragma once

#include "kernels/api/Join.h"

#include <functional>

namespace refrain::kernels {

inline constexpr int mostChannels = 32;

/// The channels are borrowed, equally long, and hold at least one window.
struct ChannelProblem {
    std::vector<std::span<const double>> channels;
    std::int64_t window = 0;
    bool comparesConstantWindows = true; ///< Otherwise a channel takes no part where it is constant.
};

/// Element k - 1 is the exact profile over k channels. Throws DeviceError and Interrupted. `onProgress` may be empty.
std::vector<Profile> channelProfiles(const ChannelProblem& problem, const Device& device,
                                     const JoinOptions& options = {},
                                     const std::function<void(double)>& onProgress = {});

} // namespace refrain::kernels
