// What a change of tuning did for one job, measured.
#pragma once

#include "engine/profile/ComputeProfile.h"

namespace refrain::tuning {

struct JobGain {
    double secondsBefore = 0; ///< Medians of runs in turn.
    double secondsAfter = 0;
    std::int64_t length = 0; ///< The values timed: of a long series, only the first.
    bool isWholeSeries = true;
    bool hasChanged = false;    ///< If not, the two times are those of one run.
    bool isBeyondNoise = false; ///< Every run of one beat every run of the other.
};

/// What a job would run with, whichever way its data send it.
struct JobChoices {
    ProfilePlan plan;
    std::optional<ProfilePlan> index;
};

/// Throws what planProfile() throws.
JobChoices choicesFor(const ProfileRequest& job);

/// Times `job` as it is planned now against the choices that it had `before`, in a few seconds. Throws Stopped, and
/// what computeProfile() throws.
JobGain measureGain(ProfileRequest job, const JobChoices& before, const std::stop_token& stop = {});

} // namespace refrain::tuning
