// Checks a request, and chooses its device, variant and block size.
#pragma once

#include "engine/profile/ComputeProfile.h"
#include "kernels/api/Join.h"

namespace refrain {

/// What the workers compute. They always keep the neighbours' indices, by which results are merged and measured.
kernels::JoinProblem problemOf(const ProfileRequest& request);

/// The fastest of those that the choice allows, for a usual profile. Throws InputError when a GPU is asked for and none
/// can be used.
kernels::Device deviceFor(DeviceChoice choice);

/// Throws InputError, naming the cause and the way out.
ProfilePlan planProfile(const ProfileRequest& request);

/// The same for each device that shares the job, each by its own tuning. The first is that of planProfile().
std::vector<ProfilePlan> planWorkers(const ProfileRequest& request);

} // namespace refrain
