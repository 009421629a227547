// Checks a request, and chooses its device, variant and block size.
#pragma once

#include "engine/profile/ComputeProfile.h"

namespace refrain {

/// Throws InputError when a GPU is asked for and none can be used.
kernels::Device deviceFor(DeviceChoice choice);

/// Throws InputError, naming the cause and the way out.
ProfilePlan planProfile(const ProfileRequest& request);

} // namespace refrain
