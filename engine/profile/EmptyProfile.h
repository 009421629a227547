// Profiles that hold no pair: making one, and explaining one.
#pragma once

#include "engine/profile/ComputeProfile.h"

namespace refrain {

/// Has the shape that the request's kind calls for.
Profile emptyProfile(const ProfileRequest& request);

/// Says why no window has a neighbour. Absent when one has.
std::optional<std::string> noticeOfNoNeighbours(const ProfileRequest& request, const Profile& profile);

} // namespace refrain
