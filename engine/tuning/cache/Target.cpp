#include "engine/tuning/cache/Target.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

namespace refrain::tuning {
namespace {

using kernels::Metric;
using kernels::Precision;
using kernels::ProfileKind;
using kernels::Variant;

struct Band {
    WindowBand windows;
    std::int64_t window;
};

// The best stride of a sieve follows the window. Other kernels feel it only when they start a diagonal.
constexpr std::array sieveBands{Band{{64, 255}, 100}, Band{{256}, 512}, Band{{24, 63}, 32}, Band{{3, 23}, 16}};
constexpr std::array otherBands{Band{{3, 255}, 100}, Band{{256}, 1024}};
constexpr std::array indexBands{Band{{3, 63}, 32}, Band{{64}, 100}};

std::span<const Band> bandsOf(const kernels::Device& device, const Target& target) {
    std::span<const Band> bands;
    for (const Variant& variant : kernels::variantTable()) {
        if (canServe(device, variant, target)) {
            if (variant.family == kernels::Family::Sieve) {
                return sieveBands;
            }
            bands = otherBands;
        }
    }
    return bands;
}

template <typename Value, typename Predicate>
bool emptyOrAny(const std::vector<Value>& values, Predicate predicate) {
    return values.empty() || std::ranges::any_of(values, predicate);
}

} // namespace

bool TargetFilter::accepts(const Target& target) const {
    return emptyOrAny(kinds, [&](ProfileKind kind) { return tunedKind(kind) == target.kind; }) &&
           emptyOrAny(metrics, [&](Metric metric) { return metric == target.metric; }) &&
           emptyOrAny(precisions, [&](Precision precision) { return precision == target.precision; }) &&
           emptyOrAny(windows, [&](std::int64_t window) { return target.windows.contains(window); });
}

DeviceKey keyOf(const kernels::Device& device) {
    DeviceKey key{device.name, {}, std::string(kernels::kernelVersion())};
    if (device.kind == kernels::DeviceKind::Gpu) {
        key.architecture = fmt::format("sm_{}", device.computeCapability);
    } else {
        key.architecture = std::ranges::find(kernels::variantTable(), device.kind, &Variant::device)->instructionSet;
    }
    return key;
}

ProfileKind tunedKind(ProfileKind kind) {
    if (kind == ProfileKind::NearestDistance) {
        return ProfileKind::Nearest;
    }
    return kind == ProfileKind::Right ? ProfileKind::Left : kind;
}

std::vector<Target> targetsOf(const kernels::Device& device) {
    std::vector<Target> targets;
    for (const Precision precision : {Precision::Double, Precision::Single}) {
        for (const Metric metric : {Metric::Normalised, Metric::Plain}) {
            for (const ProfileKind kind : kernels::allProfileKinds) {
                if (tunedKind(kind) != kind) {
                    continue;
                }
                const Target whole{kind, metric, precision};
                for (const Band& band : bandsOf(device, whole)) {
                    targets.push_back({kind, metric, precision, band.windows, band.window});
                }
            }
        }
    }
    for (const Band& band : indexBands) {
        targets.push_back({.windows = band.windows, .window = band.window, .index = true});
    }
    std::ranges::stable_sort(targets, std::greater(), weightOf);
    return targets;
}

double weightOf(const Target& target) {
    const bool exactShapes = target.precision == Precision::Double && target.metric == Metric::Normalised;
    if (target.kind != ProfileKind::Nearest) {
        return exactShapes ? 1.4 : 1;
    }
    if (!exactShapes) {
        return 1.4;
    }
    if (target.windows.last < 24 || target.index) {
        return 1.5;
    }
    return target.windows.contains(100) ? 4 : 3;
}

bool canServe(const kernels::Device& device, const Variant& variant, const Target& target) {
    return kernels::canRun(device, variant) && variant.precision() == target.precision && !variant.scans() &&
           (variant.family == kernels::Family::Index) == target.index && variant.supports(target.kind, target.metric);
}

bool suitsWindow(const Variant& variant, std::int64_t window) {
    return window >= 3 * variant.stride && (variant.groupWarps <= 1 || window < 2048);
}

std::string describe(const WindowBand& band) {
    if (band.last == WindowBand::unbounded) {
        return fmt::format("{}+", band.first);
    }
    return band.first == band.last ? std::to_string(band.first) : fmt::format("{}-{}", band.first, band.last);
}

std::string describe(const Target& target) {
    return fmt::format("{}{}{}, {}, {} {}", target.kind == ProfileKind::Left ? "left/right" : nameOf(target.kind),
                       target.index ? " by index" : "", target.metric == Metric::Plain ? " (plain)" : "",
                       nameOf(target.precision), target.windows.first == target.windows.last ? "window" : "windows",
                       describe(target.windows));
}

std::string describe(const Configuration& configuration) {
    return fmt::format("{}:{}", configuration.variant, configuration.blockSize);
}

} // namespace refrain::tuning
