#include "app/cli/Computation.h"

#include "app/cli/Console.h"
#include "engine/analysis/SuggestWindow.h"
#include "engine/core/Errors.h"

#include <fmt/core.h>

namespace refrain::cli {
namespace {

std::int64_t suggestAndAnnounce(std::span<const double> series) {
    const WindowSuggestion suggestion = suggestWindow(series);
    printNotice(
        fmt::format("Using a window of {}, {}. Choose another with --window.", suggestion.window,
                    suggestion.isPeriod ? "the series' strongest period" : "as the series shows no clear period"));
    return suggestion.window;
}

} // namespace

ProfileRequest makeRequest(const ComputeFlags& flags, std::span<const double> series,
                           std::optional<std::int64_t> window) {
    if (flags.precision == "single") {
        printNotice("There is no single-precision kernel, so the exact computation is used.");
    }
    ProfileRequest request;
    request.series = series;
    request.window = window ? *window : suggestAndAnnounce(series);
    if (flags.device != "auto") {
        request.device = flags.device == "gpu" ? DeviceChoice::Gpu : DeviceChoice::Cpu;
    }
    request.variant = flags.variant;
    request.threads = flags.threads;
    return request;
}

ProfileResult computeWithProgress(const ProfileRequest& request, const std::string& activity,
                                  const std::stop_token& stop) {
    ProgressLine progress(activity);
    ProfileObserver observer;
    observer.onProgress = progress.callback();
    ProfileResult result = computeProfile(request, observer, stop);
    if (!result.complete) {
        throw Stopped();
    }
    return result;
}

void reportRun(const ProfileResult& result) {
    for (const std::string& notice : result.notices) {
        printNotice(notice);
    }
    printNotice(fmt::format("Computed in {:.3f} s on {} ({}) with {}: {:.1f}% of pairs by the sieve, {:.1f}% by FP64 "
                            "diagonals.",
                            result.seconds, result.plan.device.id, result.plan.device.name, result.plan.variant.id,
                            100 * result.paths.sieveShare(), 100 * result.paths.diagonalShare()));
}

} // namespace refrain::cli
