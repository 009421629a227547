#include "engine/profile/DefaultVariant.h"

#include <fmt/core.h>

#include <cstdlib>
#include <tuple>

namespace refrain {
namespace {

using kernels::DeviceKind;
using kernels::Variant;

/// A longer stride tests less often, but its cores say less about short windows. 0 is a diagonal kernel.
int strideFor(DeviceKind device, std::int64_t window) {
    if (device == DeviceKind::Gpu) {
        return window < 24 ? 0 : (window < 256 ? 8 : 16);
    }
    return window < 12 ? 0 : (window < 64 ? 4 : (window < 256 ? 8 : 16));
}

} // namespace

const Variant& defaultVariant(const kernels::Device& device, const kernels::ProfileSpec& spec,
                              kernels::Precision precision, std::int64_t window) {
    const int stride = strideFor(device.kind, window);
    // The table lists each family's all-round variant first, so among equals the first wins.
    const auto misfit = [stride](const Variant& variant) {
        return std::tuple(variant.stride > stride, std::abs(variant.stride - stride));
    };
    const Variant* best = nullptr;
    for (const Variant& variant : kernels::variantTable()) {
        const bool usable = kernels::canRun(device, variant) && variant.precision() == precision &&
                            variant.supports(spec.kind, spec.metric);
        best = usable && (best == nullptr || misfit(variant) < misfit(*best)) ? &variant : best;
    }
    if (best == nullptr) {
        throw kernels::DeviceError(fmt::format(
            "This build has no {}-precision kernel for a {} profile on the {}. Choose another device or precision.",
            nameOf(precision), nameOf(spec.kind), device.name));
    }
    return *best;
}

} // namespace refrain
