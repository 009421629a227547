#include "kernels/multichannel/ChannelWalk.h"

namespace refrain::kernels::channels {

std::unique_ptr<ChannelBackend> openGpuChannels(const ChannelView& /*host*/, const Device& /*device*/) {
    throw DeviceError(availableDevices().whyNoGpu);
}

} // namespace refrain::kernels::channels
