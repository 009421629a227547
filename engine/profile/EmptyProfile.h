// Profiles that hold no pair: making one, and explaining one.
#pragma once

#include "engine/profile/ComputeProfile.h"
#include "kernels/api/Join.h"

namespace refrain {

/// Has the shape that the problem's kind calls for.
Profile emptyProfile(const kernels::JoinProblem& problem);

/// Says why no window has a neighbour. Absent when one has.
std::optional<std::string> noticeOfNoNeighbours(const ProfileRequest& request, const Profile& profile);

} // namespace refrain
