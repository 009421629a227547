#include "engine/profile/Task.h"

#include "engine/core/Errors.h"
#include "engine/profile/ProfileCache.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain {
namespace {

ProfileResult computeWhole(const ProfileRequest& request, const Task& task) {
    ProfileObserver observer;
    observer.onProgress = task.onProgress;
    observer.onNotice = task.onNotice;
    observer.wantsPartialResult = false;
    ProfileResult result = computeProfile(request, observer, task.stop);
    if (!result.complete) {
        throw Stopped();
    }
    return result;
}

} // namespace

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
    throwIfStopped(stop);
}

int Task::threadCount() const {
    if (threadShare != nullptr) {
        return *threadShare;
    }
    return threads > 0 ? threads : kernels::cpuDevice().cores;
}

ProfileRequest requestFor(std::span<const double> series, std::optional<std::span<const double>> against,
                          std::int64_t window, const ProfileSpec& spec, const Task& task) {
    return {.series = series,
            .against = against,
            .window = window,
            .device = task.device,
            .variant = {},
            .threads = task.threadShare != nullptr ? task.threadCount() : task.threads,
            .spec = spec,
            .job = task.job};
}

std::shared_ptr<const ProfileResult> profileOf(std::span<const double> series,
                                               std::optional<std::span<const double>> against, std::int64_t window,
                                               const ProfileSpec& spec, const Task& task) {
    const ProfileRequest request = requestFor(series, against, window, spec, task);
    if (!task.profiles) {
        return std::make_shared<const ProfileResult>(computeWhole(request, task));
    }
    const JobIdentity key = profileKeyOf(series, against, window, spec);
    std::shared_ptr<const ProfileResult> profile = task.profiles->find(key);
    if (!profile) {
        profile = std::make_shared<const ProfileResult>(computeWhole(request, task));
        task.profiles->keep(key, profile);
    }
    return profile;
}

ProfileResult runJoin(std::span<const double> series, std::optional<std::span<const double>> against,
                      std::int64_t window, const ProfileSpec& spec, const Task& task) {
    return task.profiles ? *profileOf(series, against, window, spec, task)
                         : computeWhole(requestFor(series, against, window, spec, task), task);
}

void checkWindow(std::int64_t window, std::int64_t length) {
    if (window < shortestWindow || window > length) {
        throw InputError(fmt::format("A window of {} cannot be used on {} values. Choose one of at least {} that is no "
                                     "longer than the series.",
                                     window, length, shortestWindow));
    }
}

} // namespace refrain
