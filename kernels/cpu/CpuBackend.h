// The CPU backend's entry points.
#pragma once

#include "kernels/api/Join.h"
#include "kernels/common/Executor.h"

#include <memory>
#include <string>
#include <vector>

namespace refrain::kernels::cpu {

Device describeProcessor();

/// For the instruction sets that both this build and this processor have, widest first.
std::vector<Variant> variants();

std::unique_ptr<Executor> makeExecutor(const Variant& variant, const JoinOptions& options);

} // namespace refrain::kernels::cpu
