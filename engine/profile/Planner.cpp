#include "engine/profile/Planner.h"

#include "engine/core/Errors.h"
#include "kernels/api/Join.h"

#include <fmt/format.h>

namespace refrain {
namespace {

using kernels::Device;
using kernels::DeviceKind;
using kernels::Variant;

constexpr int mostThreads = 4096;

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
    if (request.threads < 0 || request.threads > mostThreads) {
        throw InputError(fmt::format("{} threads cannot be used. Choose from 1 to {}, or 0 for every core.",
                                     request.threads, mostThreads));
    }
}

Device deviceFor(DeviceChoice choice) {
    if (choice == DeviceChoice::Cpu) {
        return kernels::cpuDevice();
    }
    const kernels::DeviceList& list = kernels::availableDevices();
    if (choice == DeviceChoice::Gpu && list.devices.front().kind != DeviceKind::Gpu) {
        throw InputError(
            fmt::format("A GPU was asked for, but none can be used. {} Choose the CPU (device cpu or auto) "
                        "to go on without one.",
                        list.whyNoGpu));
    }
    return list.devices.front();
}

ProfilePlan planNamedVariant(const ProfileRequest& request) {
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
    if (request.device != DeviceChoice::Auto && request.device != needed) {
        throw InputError(
            fmt::format("The variant {} runs on the {}, not on the device asked for. Leave one of the two out.",
                        variant->id, kernels::nameOf(variant->device)));
    }
    const Device device = deviceFor(needed);
    if (!kernels::canRun(device, *variant)) {
        throw InputError(fmt::format("The variant {} needs a newer GPU than the {}. Leave the variant out, and a "
                                     "suitable one is chosen.",
                                     variant->id, device.name));
    }
    return {device, *variant};
}

/// A longer stride tests less often, but its cores say less about short windows. 0 is the diagonal kernel.
int strideFor(DeviceKind device, std::int64_t window) {
    if (device == DeviceKind::Gpu) {
        return window < 24 ? 0 : (window < 256 ? 8 : 16);
    }
    return window < 12 ? 0 : (window < 64 ? 4 : (window < 256 ? 8 : 16));
}

Variant variantFor(const Device& device, std::int64_t window) {
    for (const int stride : {strideFor(device.kind, window), 0}) {
        for (const Variant& variant : kernels::variantTable()) {
            if (variant.stride == stride && kernels::canRun(device, variant)) {
                return variant;
            }
        }
    }
    throw kernels::DeviceError(fmt::format("This build has no kernel for the {}. Choose another device.", device.name));
}

} // namespace

ProfilePlan planProfile(const ProfileRequest& request) {
    checkSizes(request);
    if (!request.variant.empty()) {
        return planNamedVariant(request);
    }
    const Device device = deviceFor(request.device);
    return {device, variantFor(device, request.window)};
}

} // namespace refrain
