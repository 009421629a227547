#include "kernels/cpu/SimdKernels.h"

#include "kernels/cpu/Strides.h"

#include <algorithm>
#include <array>
#include <bit>

// One target for each vector width, and the portable one.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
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
        add(HWY_AVX3, "avx512", HWY_CHOOSE_AVX3(kernelsNamed));
        add(HWY_AVX2, "avx2", HWY_CHOOSE_AVX2(kernelsNamed));
        add(HWY_SSE4, "sse4", HWY_CHOOSE_SSE4(kernelsNamed));
        found.push_back(HWY_STATIC_DISPATCH(kernelsNamed)("portable"));
        return found;
    }();
    return runnable;
}

} // namespace refrain::kernels::cpu
#endif
