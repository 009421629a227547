#include "engine/analysis/Task.h"

#include "engine/core/Errors.h"

#include <fmt/core.h>

#include <algorithm>

namespace refrain {

Task Task::part(double from, double to) const {
    Task inner = *this;
    if (onProgress) {
        inner.onProgress = [outer = onProgress, from, to](const Progress& progress) {
            outer({std::min(to, from + (to - from) * progress.fraction),
                   to == 1 ? progress.secondsRemaining : std::nullopt});
        };
    }
    return inner;
}

void Task::advance(double fraction) const {
    if (onProgress) {
        onProgress({fraction, std::nullopt});
    }
    if (stop.stop_requested()) {
        throw Stopped();
    }
}

int Task::threadCount() const {
    return threads > 0 ? threads : kernels::cpuDevice().cores;
}

ProfileResult runJoin(std::span<const double> series, std::optional<std::span<const double>> against,
                      std::int64_t window, const ProfileSpec& spec, const Task& task) {
    ProfileRequest request;
    request.series = series;
    request.against = against;
    request.window = window;
    request.device = task.device;
    request.threads = task.threads;
    request.spec = spec;
    request.job = task.job;
    ProfileObserver observer;
    observer.onProgress = task.onProgress;
    observer.onNotice = task.onNotice;
    ProfileResult result = computeProfile(request, observer, task.stop);
    if (!result.complete) {
        throw Stopped();
    }
    return result;
}

void checkWindow(std::int64_t window, std::int64_t length) {
    if (window < shortestWindow || window > length) {
        throw InputError(fmt::format("A window of {} cannot be used on {} values. Choose one of at least {} that is no "
                                     "longer than the series.",
                                     window, length, shortestWindow));
    }
}

} // namespace refrain
