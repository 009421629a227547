// Checks a request, and chooses its device, variant and block size.
#pragma once

#include "engine/profile/ComputeProfile.h"

namespace refrain {

/// Throws InputError, naming the cause and the way out.
ProfilePlan planProfile(const ProfileRequest& request);

} // namespace refrain
