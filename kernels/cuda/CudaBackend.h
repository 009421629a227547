// The CUDA backend's entry points. This header needs no CUDA; NoCuda.cpp answers in builds without a toolkit.
#pragma once

#include "kernels/api/Join.h"
#include "kernels/common/Executor.h"

#include <memory>

namespace refrain::kernels::cuda {

/// Those of Variants.cmake that are in this build.
std::vector<Variant> variants();

/// The GPUs that this build can run on, or the reason why there is none.
DeviceList findGpus();

/// Behind Device::loadCode.
LoadedCode loadCode(int ordinal);

std::unique_ptr<Executor> makeExecutor(const JoinProblem& problem, const Device& device, const Variant& variant,
                                       const JoinOptions& options);

} // namespace refrain::kernels::cuda
