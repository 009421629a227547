// What is tuned: a kind of profile at one precision, for a band of window lengths.
#pragma once

#include "kernels/api/Device.h"
#include "kernels/api/ProfileSpec.h"

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace refrain::tuning {

/// One point of the search space.
struct Configuration {
    std::string variant;
    int blockSize = 0;

    bool operator==(const Configuration&) const = default;
};

/// Both ends are included.
struct WindowBand {
    static constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();

    std::int64_t first = 0;
    std::int64_t last = unbounded;

    [[nodiscard]] bool contains(std::int64_t window) const { return first <= window && window <= last; }

    bool operator==(const WindowBand&) const = default;
};

struct Target {
    kernels::ProfileKind kind = kernels::ProfileKind::Nearest; ///< One that tunedKind() returns.
    kernels::Metric metric = kernels::Metric::Normalised;
    kernels::Precision precision = kernels::Precision::Double;
    WindowBand windows = {};
    std::int64_t window = 0; ///< The one that trials run with.
    /// The index is tuned apart: the series, more than the device, decides between it and the other families.
    bool index = false;

    [[nodiscard]] kernels::ProfileSpec spec() const { return {kind, metric}; }

    bool operator==(const Target&) const = default;
};

/// An empty list lets everything through.
struct TargetFilter {
    std::vector<kernels::ProfileKind> kinds = {};
    std::vector<kernels::Metric> metrics = {};
    std::vector<kernels::Precision> precisions = {};
    std::vector<std::int64_t> windows = {}; ///< Each selects the band that holds it.

    [[nodiscard]] bool accepts(const Target& target) const;
};

/// What a timing is valid for.
struct DeviceKey {
    std::string name;
    std::string architecture; ///< "sm_90", or the CPU's widest instruction set.
    std::string kernelVersion;

    [[nodiscard]] bool isSameHardware(const DeviceKey& other) const {
        return name == other.name && architecture == other.architecture;
    }

    bool operator==(const DeviceKey&) const = default;
};

DeviceKey keyOf(const kernels::Device& device);

/// Kinds that run the same kernels share a target: NearestDistance with Nearest, and Right with Left.
kernels::ProfileKind tunedKind(kernels::ProfileKind kind);

/// Every target that the device has a kernel for, the most used first.
std::vector<Target> targetsOf(const kernels::Device& device);

/// A target's claim on the budget, 1 for the least used.
double weightOf(const Target& target);

bool canServe(const kernels::Device& device, const kernels::Variant& variant, const Target& target);

/// False for a sieve whose stride is too long to say much about such a window, and for a group's wide tiles where
/// starting them outweighs running them.
bool suitsWindow(const kernels::Variant& variant, std::int64_t window);

/// "64-255", "256+", or "100" for a band of one.
std::string describe(const WindowBand& band);
/// "nearest, double, windows 64-255".
std::string describe(const Target& target);
/// "gpu-sieve16:128".
std::string describe(const Configuration& configuration);

} // namespace refrain::tuning
