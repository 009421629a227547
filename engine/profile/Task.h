// Where an analysis runs, and how it is watched and stopped. Every slow function takes one, last.
//
//     const auto discords = findDiscords(values, 48, {}, {.onProgress = show, .stop = token});
#pragma once

#include "engine/core/Progress.h"
#include "engine/profile/ComputeProfile.h"
#include "engine/series/Rows.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>

namespace refrain {

class ProfileCache;

/// A function that takes a Task throws Stopped after a stop, and InputError for a parameter that cannot be used.
struct Task {
    DeviceChoice device = DeviceChoice::Auto;
    int threads = 0;                  ///< CPU threads; 0 uses every core.
    ProgressCallback onProgress = {}; ///< Called on the calling thread.
    std::stop_token stop = {};
    NoticeCallback onNotice = {};                ///< What befalls the work: a resume, tiles, a failed device.
    JobOptions job = {};                         ///< For each profile that the work computes.
    std::shared_ptr<ProfileCache> profiles = {}; ///< Is asked before a profile is computed. May be null.
    /// Takes the place of `threads` within inParallel(), where it grows as the work beside this ends.
    const std::atomic<int>* threadShare = nullptr;

    /// The same task, with its progress from 0 to 1 reported as `from` to `to` of this one's.
    [[nodiscard]] Task part(double from, double to) const;

    /// Reports progress, and throws Stopped when asked to stop.
    void advance(double fraction) const;

    [[nodiscard]] int threadCount() const;

    /// Runs `work` on the task's device, and again on the CPU if a GPU fails in it.
    template <typename Work>
    auto onDeviceOrCpu(const Work& work) const {
        try {
            return work(device);
        } catch (const kernels::DeviceError& error) {
            if (device == DeviceChoice::Cpu) {
                throw;
            }
            if (onNotice) {
                onNotice(error.cause() + " This part is done again on the CPU.");
            }
        }
        return work(DeviceChoice::Cpu);
    }
};

/// For a profile on the task's device, with its threads and job options.
ProfileRequest requestFor(std::span<const double> series, std::optional<std::span<const double>> against,
                          std::int64_t window, const ProfileSpec& spec, const Task& task);

/// The complete profile of `series` itself, or against another: the one in the task's cache, or else an exact one from
/// computeProfile(), which then goes into the cache.
std::shared_ptr<const ProfileResult> profileOf(std::span<const double> series,
                                               std::optional<std::span<const double>> against, std::int64_t window,
                                               const ProfileSpec& spec, const Task& task);

/// The same, as the caller's own.
ProfileResult runJoin(std::span<const double> series, std::optional<std::span<const double>> against,
                      std::int64_t window, const ProfileSpec& spec, const Task& task);

/// Throws InputError unless `window` is from 3 to `length`.
void checkWindow(std::int64_t window, std::int64_t length);

} // namespace refrain
