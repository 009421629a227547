#include "engine/profile/DefaultVariant.h"

#include "engine/tuning/cache/Target.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace refrain {
namespace {

using kernels::DeviceKind;
using kernels::Variant;

/// A longer stride tests less often, but its cores say less about short windows. 0 is a diagonal kernel.
int strideFor(DeviceKind device, std::int64_t window, std::span<const kernels::HardwareRate> rates) {
    if (window < 8) {
        return device == DeviceKind::Gpu && kernels::fp64SlownessIn(rates) > 4 ? 1 : 0;
    }
    return window < 24 ? 2 : (window < 64 ? 4 : (window < 256 ? 8 : 16));
}

/// Rates are rough, so the tensor cores keep a job unless they are clearly the slower way.
bool hasWeakTensorCores(std::span<const kernels::HardwareRate> rates) {
    Variant sieve{.family = kernels::Family::Sieve, .device = DeviceKind::Gpu, .stride = 8};
    const double onFloats = expectedSpeedOf(sieve, rates);
    sieve.operands = kernels::OperandFormat::SplitHalf;
    return onFloats > 1.25 * expectedSpeedOf(sieve, rates);
}

} // namespace

const Variant* defaultIndex(const kernels::Device& device, const kernels::ProfileSpec& spec,
                            kernels::Precision precision) {
    const std::span<const Variant> table = kernels::variantTable();
    const auto found = std::ranges::find_if(table, [&](const Variant& variant) {
        return variant.family == kernels::Family::Index && variant.precision() == precision &&
               variant.supports(spec.kind, spec.metric) && kernels::canRun(device, variant);
    });
    return found == table.end() ? nullptr : &*found;
}

const Variant* defaultScan(const kernels::Device& device, const kernels::ProfileSpec& spec) {
    const std::span<const Variant> table = kernels::variantTable();
    const auto found = std::ranges::find_if(table, [&](const Variant& variant) {
        return variant.scans() && variant.supports(spec.kind, spec.metric) && kernels::canRun(device, variant);
    });
    return found == table.end() ? nullptr : &*found;
}

double expectedSpeedOf(const Variant& variant, std::span<const kernels::HardwareRate> rates) {
    const std::optional<kernels::Ceiling> ceiling = kernels::ceilingOf(variant, rates);
    // Tensor cores are left to their products. The other units also load, test and count.
    return ceiling ? ceiling->pairsPerSecond * (variant.operands == kernels::OperandFormat::Float ? 0.55 : 0.8) : 0;
}

const Variant& defaultVariant(const kernels::Device& device, const kernels::ProfileSpec& spec,
                              kernels::Precision precision, std::int64_t window) {
    return defaultVariant(device, spec, precision, window,
                          device.kind == DeviceKind::Gpu ? kernels::quickRates(device)
                                                         : std::span<const kernels::HardwareRate>());
}

const Variant& defaultVariant(const kernels::Device& device, const kernels::ProfileSpec& spec,
                              kernels::Precision precision, std::int64_t window,
                              std::span<const kernels::HardwareRate> rates) {
    if (const Variant* draft =
            precision == kernels::Precision::Draft ? defaultIndex(device, spec, precision) : nullptr) {
        return *draft;
    }
    const int stride = strideFor(device.kind, window, rates);
    const bool wantsFloats = hasWeakTensorCores(rates);
    // The table lists each family's all-round variant first, so among equals the first wins.
    const auto misfit = [=](const Variant& variant) {
        const bool otherUnits = stride > 1 && (variant.operands == kernels::OperandFormat::Float) != wantsFloats;
        return std::tuple(!tuning::suitsWindow(variant, window), stride > 0 && variant.stride == 0, otherUnits,
                          std::abs(variant.stride - stride), -variant.groupWarps);
    };
    const Variant* best = nullptr;
    for (const Variant& variant : kernels::variantTable()) {
        const bool usable = kernels::canRun(device, variant) && variant.precision() == precision &&
                            variant.family != kernels::Family::Index && variant.supports(spec.kind, spec.metric);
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
