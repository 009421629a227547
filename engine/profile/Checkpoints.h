// Where the profiles of one piece of work keep their checkpoints.
//
//     request.job.checkpoints = std::make_shared<Checkpoints>();
//     save(computeProfile(request)); // Resumes an earlier run of the same job.
//     request.job.checkpoints->discard();
#pragma once

#include "engine/profile/CheckpointFile.h"

#include <chrono>
#include <filesystem>
#include <mutex>

namespace refrain {

/// REFRAIN_CHECKPOINT_FOLDER, or else one among the user's caches. Empty when there is neither.
std::filesystem::path defaultCheckpointFolder();

struct CheckpointOptions {
    /// Holds a file for each job, named after its identity. When empty, such jobs keep none.
    std::filesystem::path folder = defaultCheckpointFolder();
    std::filesystem::path file = {};            ///< For the first job, instead.
    std::chrono::duration<double> interval{30}; ///< Is stretched, unless 0, so that saving takes under 5% of the time.
    bool keepsFinishedJobs = true; ///< Until discard(), so that a failure while the result is stored loses nothing.
};

class Checkpoints {
public:
    explicit Checkpoints(CheckpointOptions options = {}) : m_options(std::move(options)) {}

    [[nodiscard]] const CheckpointOptions& options() const { return m_options; }

    /// Where the job's checkpoint is or will be. Empty for nowhere.
    std::filesystem::path claim(const JobIdentity& identity);

    /// Deletes every checkpoint that was claimed. Call this once the results are safe.
    void discard();

    /// The job on these series whose checkpoint in the folder is the latest. `against` is empty for a self-join.
    [[nodiscard]] std::optional<CheckpointHeader> latestFor(std::span<const double> series,
                                                            std::span<const double> against) const;

    /// Makes the folder, and deletes the checkpoints in it that are over 30 days old.
    void prepareFolder() const;

private:
    CheckpointOptions m_options;
    std::mutex m_mutex;
    std::vector<std::filesystem::path> m_claimed;
};

} // namespace refrain
