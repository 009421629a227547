// Prepares what ChannelView::facts points to.
#pragma once

#include "kernels/cpu/ThreadPool.h"
#include "kernels/multichannel/ChannelProfile.h"

namespace refrain::kernels::channels {

/// `pitch` values for each fact of each channel. Throws Interrupted.
std::vector<double> measureChannels(const ChannelProblem& problem, std::int64_t pitch, cpu::ThreadPool& pool,
                                    const std::stop_token& stop);

} // namespace refrain::kernels::channels
