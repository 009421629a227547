// Detail: threads for the brief passes over a series before and after a GPU's work. They are kept for later jobs, since
// starting them takes as long as such a pass.
#pragma once

#include "kernels/cpu/ThreadPool.h"

namespace refrain::kernels::cpu {

/// More gain nothing, as memory is then the limit.
inline constexpr int mostHelperThreads = 8;

/// ThreadPool::run, on `threads` threads at the most; 0 allows every core.
void runOnHelpers(int threads, std::int64_t items, const ThreadPool::Task& task);

} // namespace refrain::kernels::cpu
