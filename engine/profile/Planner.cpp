#include "engine/profile/Planner.h"

#include "engine/core/Errors.h"
#include "engine/profile/FastestDevice.h"
#include "engine/profile/GpuStart.h"
#include "engine/profile/TuningLookup.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

namespace refrain {
namespace {

using kernels::Device;
using kernels::DeviceKind;
using kernels::Variant;

constexpr int maxThreads = 4096;

/// A smaller job is over on one GPU before a second has prepared the series.
constexpr double minPairsToShare = 2e12;

void checkLength(std::int64_t length, std::int64_t window, std::string_view which) {
    if (length < shortestWindow) {
        throw InputError(fmt::format("The {} has only {} {}, and the shortest window is {}. Use a longer series.",
                                     which, length, length == 1 ? "value" : "values", shortestWindow));
    }
    if (window > length) {
        throw InputError(
            fmt::format("The window of {} is longer than the {}, which has {} values. Choose a window from "
                        "{} to {}.",
                        window, which, length, shortestWindow, length));
    }
    if (length > kernels::longestSeries) {
        throw InputError(fmt::format("The {} has {} values, and the limit is {}. Choose a range of rows.", which,
                                     length, kernels::longestSeries));
    }
}

void checkSizes(const ProfileRequest& request) {
    if (request.window < shortestWindow) {
        throw InputError(fmt::format("The window of {} is too short to have a shape. Choose a window of at least {}.",
                                     request.window, shortestWindow));
    }
    checkLength(std::ssize(request.series), request.window, "series");
    if (request.against) {
        checkLength(std::ssize(*request.against), request.window, "second series");
    }
    if (request.threads < 0 || request.threads > maxThreads) {
        throw InputError(fmt::format("{} threads cannot be used. Choose from 1 to {}, or 0 for every core.",
                                     request.threads, maxThreads));
    }
}

void checkSpec(const ProfileSpec& spec) {
    const bool plain = spec.metric == Metric::Plain;
    if (plain && (spec.kind == ProfileKind::Sum || spec.kind == ProfileKind::Summary)) {
        throw InputError(fmt::format(
            "A {} profile is made of correlations, so it has no plain-distance form. Use the normalised distance.",
            nameOf(spec.kind)));
    }
    if (spec.kind == ProfileKind::KNearest && (spec.neighbours < 1 || spec.neighbours > kernels::mostNeighbours)) {
        throw InputError(fmt::format("{} neighbours cannot be kept. Choose from 1 to {}.", spec.neighbours,
                                     kernels::mostNeighbours));
    }
    if (spec.kind == ProfileKind::Summary &&
        (std::min(spec.summaryRows, spec.summaryColumns) < 1 ||
         std::max(spec.summaryRows, spec.summaryColumns) > kernels::mostSummaryCells)) {
        throw InputError(fmt::format("A grid of {} by {} cannot be used. Choose from 1 to {} cells a side.",
                                     spec.summaryRows, spec.summaryColumns, kernels::mostSummaryCells));
    }
    if (!spec.threshold) {
        return;
    }
    if (spec.kind != ProfileKind::KNearest && spec.kind != ProfileKind::Sum) {
        throw InputError(fmt::format("A {} profile takes no threshold. Leave it out, or choose k-nearest or sum.",
                                     nameOf(spec.kind)));
    }
    if (plain ? !(*spec.threshold >= 0) : !(std::abs(*spec.threshold) <= 1)) {
        throw InputError(fmt::format("The threshold of {} cannot be used. Choose {}.", *spec.threshold,
                                     plain ? "a distance of 0 or more" : "a correlation from -1 to 1"));
    }
}

void checkFit(const ProfileRequest& request, const Device& device, const Variant& variant) {
    if (!variant.supports(request.spec.kind, request.spec.metric)) {
        throw InputError(fmt::format("The variant {} cannot compute a {} profile with the {} distance. Leave the "
                                     "variant out, and a suitable one is chosen.",
                                     variant.id, nameOf(request.spec.kind), nameOf(request.spec.metric)));
    }
    if (request.precision.value_or(variant.precision()) != variant.precision()) {
        throw InputError(fmt::format(
            "The variant {} runs in {} precision, not in the precision asked for. Leave one of the two out.",
            variant.id, nameOf(variant.precision())));
    }
    const std::vector<int> sizes = kernels::blockSizesOn(device, variant);
    if (request.blockSize != 0 && std::ranges::count(sizes, request.blockSize) == 0) {
        throw InputError(fmt::format("The variant {} has no block size {} on this device. Choose one of: {}.",
                                     variant.id, request.blockSize, fmt::join(sizes, ", ")));
    }
}

Device deviceForJob(const ProfileRequest& request, double cpuSeconds) {
    if (request.device == DeviceChoice::Cpu || (request.device == DeviceChoice::Auto && !repaysGpuStart(cpuSeconds))) {
        return kernels::cpuDevice();
    }
    const kernels::DeviceList& list = kernels::availableDevices();
    const std::span<const Device> devices = list.devices;
    if (request.device == DeviceChoice::Auto) {
        return fastestDevice(devices, request);
    }
    if (devices.front().kind != DeviceKind::Gpu) {
        throw InputError(
            fmt::format("A GPU was asked for, but none can be used. {} Choose the CPU (device cpu or auto) "
                        "to go on without one.",
                        list.whyNoGpu));
    }
    ignoreGpuStart();
    return fastestDevice(devices.first(devices.size() - 1), request);
}

ProfilePlan planNamedVariant(const ProfileRequest& request, const std::optional<Device>& worker) {
    const Variant* variant = kernels::findVariant(request.variant);
    if (variant == nullptr) {
        std::vector<std::string_view> ids;
        for (const Variant& known : kernels::variantTable()) {
            ids.emplace_back(known.id);
        }
        throw InputError(fmt::format("There is no variant \"{}\" on this computer. Choose one of: {}.", request.variant,
                                     fmt::join(ids, ", ")));
    }
    const DeviceChoice needed = variant->device == DeviceKind::Gpu ? DeviceChoice::Gpu : DeviceChoice::Cpu;
    if ((request.device != DeviceChoice::Auto && request.device != needed) ||
        (worker && worker->kind != variant->device)) {
        throw InputError(
            fmt::format("The variant {} runs on the {}, not on the device asked for. Leave one of the two out.",
                        variant->id, kernels::nameOf(variant->device)));
    }
    const Device device = worker ? *worker : deviceFor(needed);
    if (!kernels::canRun(device, *variant)) {
        throw InputError(
            fmt::format("The variant {} cannot run on the {}: it needs a newer GPU, or a build for this one. Leave "
                        "the variant out, and a suitable one is chosen.",
                        variant->id, device.name));
    }
    checkFit(request, device, *variant);
    return {device, *variant, request.blockSize != 0 ? request.blockSize : variant->blockSizes.front()};
}

ProfilePlan planOn(const ProfileRequest& request, const std::optional<Device>& worker) {
    if (!request.variant.empty()) {
        return planNamedVariant(request, worker);
    }
    if (request.blockSize != 0) {
        throw InputError("A block size belongs to a variant. Name the variant too, or leave the block size out.");
    }
    return tuning::lookUp(worker ? *worker : deviceForJob(request, cpuSecondsFor(problemOf(request), request.threads)),
                          request.spec, request.precision.value_or(Precision::Double), request.window,
                          *tuning::TuningCache().read());
}

Device workerNamed(const std::string& id, DeviceChoice choice) {
    const std::span<const Device> devices =
        id == kernels::cpuDevice().id ? std::span(&kernels::cpuDevice(), 1) : kernels::availableDevices().devices;
    const auto found = std::ranges::find(devices, id, &Device::id);
    if (found == devices.end()) {
        std::vector<std::string> ids;
        std::ranges::transform(devices, std::back_inserter(ids), &Device::id);
        throw InputError(
            fmt::format("There is no device \"{}\" to work on. Choose from: {}.", id, fmt::join(ids, ", ")));
    }
    if (choice == (found->kind == DeviceKind::Gpu ? DeviceChoice::Cpu : DeviceChoice::Gpu)) {
        throw InputError(fmt::format("The worker {} is not the device asked for. Leave one of the two out.", id));
    }
    return *found;
}

} // namespace

std::string_view nameOf(PlanSource source) {
    constexpr std::array<std::string_view, 5> names{"request", "pinned", "cache", "shipped", "default"};
    return names.at(static_cast<std::size_t>(source));
}

kernels::JoinProblem problemOf(const ProfileRequest& request) {
    kernels::JoinProblem problem{request.series, request.against, request.window, request.spec};
    problem.spec.kind = request.spec.kind == ProfileKind::NearestDistance ? ProfileKind::Nearest : request.spec.kind;
    return problem;
}

Device deviceFor(DeviceChoice choice, double cpuSeconds) {
    ProfileRequest usual;
    usual.window = 100;
    usual.device = choice;
    return deviceForJob(usual, cpuSeconds);
}

ProfilePlan planProfile(const ProfileRequest& request) {
    return planWorkers(request).front();
}

std::vector<ProfilePlan> planWorkers(const ProfileRequest& request) {
    checkSizes(request);
    checkSpec(request.spec);
    if (request.precision == Precision::Draft &&
        (request.spec.kind == ProfileKind::Sum || request.spec.kind == ProfileKind::Summary)) {
        throw InputError(fmt::format("A draft looks for near neighbours, so there is none of a {} profile. Choose "
                                     "another kind or precision.",
                                     nameOf(request.spec.kind)));
    }
    std::vector<ProfilePlan> plans;
    std::ranges::transform(request.job.workers, std::back_inserter(plans),
                           [&](const std::string& id) { return planOn(request, workerNamed(id, request.device)); });
    if (!plans.empty()) {
        return plans;
    }
    plans.push_back(planOn(request, std::nullopt));
    const double pairs =
        static_cast<double>(request.series.size()) * (request.against ? static_cast<double>(request.against->size())
                                                                      : static_cast<double>(request.series.size()) / 2);
    if (plans.front().device.kind == DeviceKind::Gpu && request.variant.empty() && pairs >= minPairsToShare &&
        request.precision != Precision::Draft) {
        for (const Device& device : kernels::availableDevices().devices) {
            if (device.kind == DeviceKind::Gpu && device.id != plans.front().device.id) {
                plans.push_back(planOn(request, device));
            }
        }
    }
    return plans;
}

} // namespace refrain
