// Runs a job's workers. computeProfile() is the simple way in; these are for a job that spans processes.
#pragma once

#include "engine/profile/Worker.h"

namespace refrain {

/// Who else works on a job.
struct JobTeam {
    int remoteWorkers = 0;
    /// Passes their calls to the dispatcher, on a thread of its own, and returns when all have left.
    std::function<void(Dispatcher&)> serveRemote = {};

    /// Stand-ins for the planner and for the kernels. Empty for the real ones.
    std::vector<ProfilePlan> plans = {};
    JoinOpener open = {};
};

/// As computeProfile(). The first worker runs on the calling thread.
ProfileResult leadProfileJob(const ProfileRequest& request, const JobTeam& team, const ProfileObserver& observer,
                             const std::stop_token& stop);

/// Works on a job that is led elsewhere with the same request, until it is over or `stop` is requested. A failure is
/// reported to the leader, whose other workers go on.
void helpWithProfileJob(const ProfileRequest& request, Dispatcher& leader, const std::stop_token& stop);

} // namespace refrain
