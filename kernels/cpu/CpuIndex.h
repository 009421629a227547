// The index on the CPU.
#pragma once

#include "kernels/cpu/CpuPlatform.h"
#include "kernels/index/IndexExecutor.h"

#include <memory>

namespace refrain::kernels::cpu {

std::unique_ptr<index::IndexExecutor> makeIndex(CpuPlatform& platform, const JoinView& join, const Variant& variant,
                                                int largestGroup);

} // namespace refrain::kernels::cpu
