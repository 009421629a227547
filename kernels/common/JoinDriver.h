// A Join over any Executor: slices work units, and sends each pair to the screen or to the diagonal kernel.
#pragma once

#include "kernels/api/Join.h"
#include "kernels/common/Executor.h"

#include <memory>

namespace refrain::kernels {

std::unique_ptr<Join> startJoin(const JoinProblem& problem, const Variant& variant, const JoinOptions& options,
                                std::unique_ptr<Executor> executor);

} // namespace refrain::kernels
