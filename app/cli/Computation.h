// Computing a profile, as the commands that do so share it.
#pragma once

#include "app/cli/Console.h"
#include "engine/profile/Checkpoints.h"
#include "engine/profile/ProfileJob.h"
#include "engine/profile/Readout.h"
#include "engine/profile/Task.h"
#include "engine/series/Series.h"

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

namespace refrain::cli {

struct ComputeFlags {
    std::string device = "auto";
    std::string variant;
    std::string precision; ///< Empty for that of the variant named, or else double.
    int blockSize = 0;
    int threads = 0;
    std::vector<std::string> workers;
    std::int64_t memoryLimit = 0;
    std::optional<CheckpointOptions> keeping; ///< Absent when the command keeps no checkpoints.
    std::shared_ptr<Checkpoints> checkpoints; ///< Made from `keeping` when the command starts.
};

/// What to compute for each window, and how to show it. What was not given is absent or empty.
struct KindFlags {
    std::string kind = "nearest";
    std::string metric = "normalised";
    std::string readout;
    int neighbours = 0;
    std::optional<double> threshold;
    int gridRows = 0;
    int gridColumns = 0;

    [[nodiscard]] Readout chosenReadout() const {
        return readout == nameOf(Readout::Correlation) ? Readout::Correlation : Readout::Distance;
    }
};

/// Throws InputError for a flag that the kind has no use for.
ProfileSpec makeSpec(const KindFlags& flags);

DeviceChoice deviceChoiceOf(const ComputeFlags& flags);

/// `progress` must outlive it.
Task makeTask(const ComputeFlags& flags, ProgressLine& progress, const std::stop_token& stop);

/// Rows, or a length of time. For "auto" or no text, suggests a window and says which.
std::int64_t chooseWindow(const Series& series, std::string_view text);

ProfileRequest makeRequest(const ComputeFlags& flags, std::span<const double> series, std::int64_t window);

/// Shows progress under the name `activity`. Throws Stopped rather than return part of a profile.
ProfileResult computeWithProgress(const ProfileRequest& request, const std::string& activity,
                                  const std::stop_token& stop, const JobTeam& team = {});

/// The result's notices, and a warning when it is approximate.
void printNotices(const ProfileResult& result);

/// Which way the pairs went: "99.2% of pairs by the sieve, 0.8% by FP64 diagonals".
std::string sharesText(const ProfileResult& result);

/// Prints the result's notices, and a line naming the device, the variant and the share of pairs on each path.
void reportRun(const ProfileResult& result);

} // namespace refrain::cli
