#include "engine/profile/ComputeProfile.h"

#include "engine/profile/ProfileJob.h"

namespace refrain {

ProfileResult computeProfile(const ProfileRequest& request, const ProfileObserver& observer,
                             const std::stop_token& stop) {
    return leadProfileJob(request, {}, observer, stop);
}

} // namespace refrain
