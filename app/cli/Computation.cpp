#include "app/cli/Computation.h"

#include "engine/core/Errors.h"
#include "engine/profile/TuningLookup.h"
#include "engine/series/SuggestWindow.h"
#include "engine/series/WindowLength.h"

#include <fmt/format.h>

namespace refrain::cli {

std::int64_t chooseWindow(const Series& series, std::string_view text) {
    if (!text.empty() && text != "auto") {
        return parseWindow(text, series);
    }
    const WindowSuggestion suggestion = suggestWindow(series.values());
    printNotice(
        fmt::format("Using a window of {}{}, {}. Choose another with --window.", suggestion.window,
                    durationInBrackets(series, suggestion.window),
                    suggestion.isPeriod ? "the series' strongest period" : "as the series shows no clear period"));
    return suggestion.window;
}

ProfileSpec makeSpec(const KindFlags& flags) {
    ProfileSpec spec;
    spec.kind = kernels::profileKindNamed(flags.kind).value();
    spec.metric = flags.metric == nameOf(Metric::Plain) ? Metric::Plain : Metric::Normalised;
    spec.threshold = flags.threshold;
    const auto requireKind = [&](std::string_view flag, ProfileKind kind) {
        if (spec.kind != kind) {
            throw InputError(fmt::format("{} has no meaning for a {} profile. Leave it out, or use --profile-kind {}.",
                                         flag, flags.kind, nameOf(kind)));
        }
    };
    if (flags.neighbours > 0) {
        requireKind("--neighbours", ProfileKind::KNearest);
        spec.neighbours = flags.neighbours;
    }
    if (flags.gridRows > 0) {
        requireKind("--grid", ProfileKind::Summary);
        spec.summaryRows = flags.gridRows;
        spec.summaryColumns = flags.gridColumns;
    }
    if (!flags.readout.empty() && !hasReadout(spec, flags.chosenReadout())) {
        throw InputError(flags.chosenReadout() == Readout::Correlation
                             ? "A plain distance has no correlation. Leave out --as or --metric."
                             : "A sum of correlations has no distance. Leave out --as.");
    }
    return spec;
}

DeviceChoice deviceChoiceOf(const ComputeFlags& flags) {
    if (flags.device == "auto") {
        return DeviceChoice::Auto;
    }
    return flags.device == "gpu" ? DeviceChoice::Gpu : DeviceChoice::Cpu;
}

Task makeTask(const ComputeFlags& flags, ProgressLine& progress, const std::stop_token& stop) {
    return {deviceChoiceOf(flags),     flags.threads,
            progress.callback(),       stop,
            progress.noticeCallback(), {flags.workers, flags.memoryLimit, flags.checkpoints}};
}

ProfileRequest makeRequest(const ComputeFlags& flags, std::span<const double> series, std::int64_t window) {
    const Task task{.device = deviceChoiceOf(flags),
                    .threads = flags.threads,
                    .job = {flags.workers, flags.memoryLimit, flags.checkpoints}};
    ProfileRequest request = requestFor(series, std::nullopt, window, {}, task);
    request.variant = flags.variant;
    request.precision = kernels::precisionNamed(flags.precision);
    request.blockSize = flags.blockSize;
    return request;
}

ProfileResult computeWithProgress(const ProfileRequest& request, const std::string& activity,
                                  const std::stop_token& stop, const JobTeam& team) {
    ProgressLine progress(activity);
    ProfileObserver observer;
    observer.onProgress = progress.callback();
    observer.onNotice = progress.noticeCallback();
    observer.wantsPartialResult = false;
    ProfileResult result = leadProfileJob(request, team, observer, stop);
    if (!result.complete) {
        throw Stopped();
    }
    return result;
}

void printNotices(const ProfileResult& result) {
    printNotices(result.notices);
    if (result.plan.variant.precision() == Precision::Draft) {
        printNotice("This result is a draft: each distance is true, but a window may have a nearer neighbour.");
    } else if (!result.plan.variant.exact) {
        printNotice("This result is approximate: it was computed in single precision, and not checked.");
    }
}

std::string sharesText(const ProfileResult& result) {
    const kernels::PathCounts& paths = result.paths;
    if (paths.indexShare() == 1) {
        return "all pairs by the index";
    }
    return fmt::format("{:.1f}% of pairs by the sieve, {:.1f}% by {} diagonals{}", 100 * paths.sieveShare(),
                       100 * paths.diagonalShare(), result.plan.variant.exact ? "FP64" : "FP32",
                       paths.indexPairs > 0 ? ", the rest by the index" : "");
}

void reportRun(const ProfileResult& result) {
    printNotices(result);
    const std::string others = result.workers > 1 ? fmt::format(", one of {} workers", result.workers) : "";
    const std::string shares = result.paths.totalPairs() == 0 ? "" : ": " + sharesText(result);
    printNotice(fmt::format("Computed in {:.3f} s on {} ({}) with {}{}{}.", result.seconds, result.plan.device.id,
                            result.plan.device.name, result.plan.variant.id, others, shares));
    if (const std::string problem = tuning::TuningCache().problem(); !problem.empty()) {
        printNotice(problem);
    } else if (tuning::claimHintAfter(result)) {
        printNotice("This job is not tuned for this device. `refrain-cli tune` may speed it up; `refrain-cli tune "
                    "--hint off` hides this line.");
    }
}

} // namespace refrain::cli
