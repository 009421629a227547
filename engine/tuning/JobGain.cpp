#include "engine/tuning/JobGain.h"

#include "engine/core/Errors.h"
#include "engine/profile/Planner.h"
#include "engine/profile/TuningLookup.h"
#include "engine/stats/Quantile.h"
#include "engine/tuning/cache/Ranking.h"

#include <algorithm>

namespace refrain::tuning {
namespace {

constexpr double longEnoughSeconds = 0.2; ///< Twice the length can take four times as long.
constexpr std::size_t firstLength = 1 << 14;
constexpr int rounds = 3;

ProfileResult runOnFirst(ProfileRequest job, std::size_t length, const std::stop_token& stop) {
    job.series = job.series.first(std::min(length, job.series.size()));
    if (job.against) {
        job.against = job.against->first(std::min(length, job.against->size()));
    }
    ProfileResult result = computeProfile(job, {}, stop);
    if (!result.complete) {
        throw Stopped();
    }
    return result;
}

double secondsOf(ProfileRequest job, std::size_t length, const ProfilePlan& plan, const std::stop_token& stop) {
    job.variant = plan.variant.id;
    job.blockSize = plan.blockSize;
    return runOnFirst(job, length, stop).seconds;
}

} // namespace

JobChoices choicesFor(const ProfileRequest& job) {
    const ProfilePlan plan = planProfile(job);
    return {plan, rivalOf(plan, job.spec, job.window)};
}

JobGain measureGain(ProfileRequest job, const JobChoices& before, const std::stop_token& stop) {
    job.job = {};
    const std::size_t whole = std::max(job.series.size(), job.against ? job.against->size() : 0);
    std::size_t length = std::max(firstLength, static_cast<std::size_t>(4 * job.window));
    runOnFirst(job, length, stop); // Loads the kernels.
    ProfileResult run = runOnFirst(job, length, stop);
    while (length < whole && run.seconds < longEnoughSeconds) {
        run = runOnFirst(job, length *= 2, stop);
    }
    const ProfilePlan& after = run.plan;
    const ProfilePlan& tuned =
        after.variant.family == kernels::Family::Index && before.index ? *before.index : before.plan;
    const ProfilePlan& former = after.variant.scans() ? after : tuned; // A scan has nothing to tune.
    JobGain gain{run.seconds, run.seconds, static_cast<std::int64_t>(std::min(length, job.series.size())),
                 length >= whole, after.variant != former.variant || after.blockSize != former.blockSize};
    if (!gain.hasChanged) {
        return gain;
    }
    std::vector<double> earlier;
    std::vector<double> later;
    for (int round = 0; round < rounds; ++round) {
        earlier.push_back(secondsOf(job, length, former, stop));
        later.push_back(secondsOf(job, length, after, stop));
    }
    gain.secondsBefore = interpolatedMedian(earlier);
    gain.secondsAfter = interpolatedMedian(later);
    gain.isBeyondNoise =
        std::ranges::max(later) < std::ranges::min(earlier) || std::ranges::max(earlier) < std::ranges::min(later);
    return gain;
}

} // namespace refrain::tuning
