#include "kernels/cpu/IndexKernels.h"

#include "kernels/cpu/Targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/IndexKernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "kernels/cpu/IndexMatch-inl.h"
#include "kernels/cpu/IndexSearch-inl.h"

namespace refrain::kernels::cpu::HWY_NAMESPACE {

/// Inlining the shared code here gives it this instruction set's vectors.
HWY_ATTR HWY_FLATTEN void projectStretch(const index::Projection<projectedLanes>& projection, std::int64_t item) {
    const index::Projection<projectedLanes> local = projection;
    local(item);
}

IndexKernels indexKernels() {
#if HWY_TARGET == HWY_AVX3 && defined(__GNUC__)
    if (__builtin_cpu_supports("avx512vnni")) {
        return {&projectStretch, &layOutPoints, &matchQueries<true>, &searchGroup<true>};
    }
#endif
    return {&projectStretch, &layOutPoints, &matchQueries<false>, &searchGroup<false>};
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace refrain::kernels::cpu {

IndexKernels indexKernelsFor(std::string_view instructionSet) {
    IndexKernels found = HWY_STATIC_DISPATCH(indexKernels)();
    const auto consider = [&](std::int64_t /*target*/, std::string_view name, IndexKernels (*make)()) {
        found = name == instructionSet ? make() : found;
    };
    REFRAIN_FOR_WIDE_TARGETS(consider, indexKernels);
    return found;
}

} // namespace refrain::kernels::cpu
#endif
