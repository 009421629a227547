#include "kernels/cpu/SimdKernels.h"

#include "kernels/cpu/Strides.h"
#include "kernels/cpu/Targets.h"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/SimdKernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "kernels/cpu/Screen-inl.h"
#include "kernels/cpu/SumWalk-inl.h"
#include "kernels/cpu/Sums-inl.h"
#include "kernels/cpu/Walk-inl.h"

namespace refrain::kernels::cpu::HWY_NAMESPACE {

template <typename Real>
HWY_ATTR void walkTile(const JoinView& join, const Tile& tile, Workspace& workspace) {
    if (join.kind == ProfileKind::Sum) {
        TileSum<Real>(join, tile, workspace).run();
    } else if (join.isPlain()) {
        TileWalk<Real, Metric::Plain>(join, tile, workspace).run();
    } else {
        TileWalk<Real, Metric::Normalised>(join, tile, workspace).run();
    }
}

SimdKernels kernelsNamed(std::string_view instructionSet) {
    return {instructionSet,    screenStagger,    &windowMoments, &sumGap,
            &walkTile<double>, &walkTile<float>, &storeLimits,   &screenTile<>};
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace refrain::kernels::cpu {

std::span<const SimdKernels> runnableKernels() {
    static const std::vector<SimdKernels> runnable = [] {
        std::vector<SimdKernels> found;
        const auto add = [&found](std::int64_t target, std::string_view name, SimdKernels (*make)(std::string_view)) {
            if (make != nullptr && (hwy::SupportedTargets() & target) != 0) {
                found.push_back(make(name));
            }
        };
        REFRAIN_FOR_WIDE_TARGETS(add, kernelsNamed);
        found.push_back(HWY_STATIC_DISPATCH(kernelsNamed)("portable"));
        return found;
    }();
    return runnable;
}

} // namespace refrain::kernels::cpu
#endif
