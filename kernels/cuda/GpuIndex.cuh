// The index on a GPU.
#pragma once

#include "kernels/cuda/GpuPlatform.cuh"
#include "kernels/cuda/GpuVariant.h"
#include "kernels/index/IndexExecutor.h"

#include <memory>

namespace refrain::kernels::cuda {

std::unique_ptr<index::IndexExecutor> makeIndex(GpuPlatform& platform, const JoinView& join, const GpuVariant& variant,
                                                const Launch& launch, double walkSlowness);

} // namespace refrain::kernels::cuda
