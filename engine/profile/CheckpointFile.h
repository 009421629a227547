// A job's progress on disk. docs/developing/formats.md gives the format.
#pragma once

#include "engine/core/Errors.h"
#include "engine/profile/JobIdentity.h"
#include "engine/profile/JobLedger.h"

#include <filesystem>
#include <iosfwd>

namespace refrain {

inline constexpr std::uint32_t checkpointFormatVersion = 2;

/// The file began as a checkpoint, but nothing in it can be trusted.
class DamagedCheckpoint : public InputError {
public:
    using InputError::InputError;
};

struct CheckpointHeader {
    JobIdentity identity;
    double shareDone = 0;
};

/// Throws Stopped.
void writeCheckpoint(std::ostream& out, const CheckpointHeader& header, const Profile& profile, const Patches& left,
                     const std::stop_token& stop = {});

/// Throws DamagedCheckpoint, and InputError for a file that is no checkpoint or comes from a later version.
CheckpointHeader readCheckpointHeader(const std::filesystem::path& path);

/// The same, and InputError for a checkpoint of another job than `identity`, whose problem is `problem`.
JobProgress readCheckpoint(const std::filesystem::path& path, const JobIdentity& identity,
                           const kernels::JoinProblem& problem);

} // namespace refrain
