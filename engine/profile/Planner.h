// Checks a request, and chooses its device, variant and block size.
#pragma once

#include "engine/profile/ComputeProfile.h"
#include "kernels/api/Join.h"

#include <limits>

namespace refrain {

/// What the workers compute. They always keep the neighbours' indices, by which results are merged and measured.
kernels::JoinProblem problemOf(const ProfileRequest& request);

/// The fastest of those that the choice allows, for a usual profile. Throws InputError when a GPU is asked for and none
/// can be used.
/// Work that would take the CPU only `cpuSeconds` may not be worth starting a GPU for.
kernels::Device deviceFor(DeviceChoice choice, double cpuSeconds = std::numeric_limits<double>::infinity());

/// Throws InputError, naming the cause and the way out.
ProfilePlan planProfile(const ProfileRequest& request);

/// The same for each device that shares the job, each by its own tuning. The first is that of planProfile().
std::vector<ProfilePlan> planWorkers(const ProfileRequest& request);

} // namespace refrain
