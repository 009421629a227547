// What a GPU's executor tells the scan that it opens.
#pragma once

#include "kernels/common/Executor.h"

#include <span>
#include <stop_token>

namespace refrain::kernels::cuda {

struct ScanSetup {
    JoinView join;
    std::span<const WindowKind> rowKinds;
    std::span<const WindowKind> columnKinds;
    ExecutorTraits traits;
    float epsilon = 0; ///< Of a tensor-core product.
    int multiprocessors = 0;
    std::stop_token stop;
};

} // namespace refrain::kernels::cuda
