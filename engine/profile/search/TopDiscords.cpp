#include "engine/profile/search/TopDiscords.h"

#include "engine/core/Errors.h"
#include "engine/profile/Planner.h"
#include "engine/profile/ProfileCache.h"
#include "engine/profile/WorkerMemory.h"
#include "kernels/discords/DiscordSearch.h"

#include <algorithm>

namespace refrain {
namespace {

using kernels::discords::Cost;

/// The most that a search adds to the time of a profile that has to be computed after all.
constexpr double searchShare = 0.15;

/// Up to this window a pair costs a profile about the same.
constexpr double longWindow = 2048;

/// At its best, in pairs for each unit of Cost. A GPU's is about doubled, since the threads of its host may be slow.
double pairRateOf(const ProfilePlan& plan, int threads) {
    const bool isSieve = plan.variant.family == kernels::Family::Sieve;
    if (plan.device.kind == kernels::DeviceKind::Gpu) {
        return plan.device.cores * (isSieve ? 300.0 : 18.0);
    }
    return threads * (isSieve ? 20.0 : 5.0);
}

/// Nothing when the series does not fit into memory, since only a profile can be done in tiles.
Cost budgetFor(ProfileRequest request, int threads) {
    double rate = 0;
    for (const ProfilePlan& plan : planWorkers(request)) {
        rate += pairRateOf(plan, threads);
    }
    rate /= std::max(1.0, static_cast<double>(request.window) / longWindow);
    request.device = DeviceChoice::Cpu;
    request.job.workers.clear();
    const kernels::JoinProblem problem = problemOf(request);
    if (!WorkerMemory(problem, planProfile(request), request.job.memoryLimit).fitsWhole()) {
        return 0;
    }
    const kernels::JoinExtent extent = kernels::extentOf(problem);
    const Cost budget = searchShare * static_cast<double>(extent.pairs()) / rate * threads;
    // At the shortest windows the index finds the whole profile in about this time, which hardly grows with the length.
    constexpr std::int64_t indexedWindow = 16;
    const auto byIndex = static_cast<Cost>(100 * request.window * extent.whole.rows.end);
    return request.window <= indexedWindow ? std::min(budget, byIndex) : budget;
}

std::optional<std::vector<Discord>> searchWithin(Cost budget, const DiscordJoin& join,
                                                 const kernels::JoinProblem& problem, const FindingOptions& picking,
                                                 const Task& task) {
    std::vector<bool> candidates =
        allowedWindows(join.series, join.window, picking.mask, picking.includeConstantWindows, task.stop);
    ruleOutLeadIn(candidates, join.window, join.spec.kind, !join.against);
    double reported = 0;
    const auto report = [&](Cost spent) {
        if (spent / budget > reported + 0.01) {
            reported = spent / budget;
            task.advance(std::min(reported, 1.0));
        }
    };
    try {
        const auto found = kernels::discords::searchDiscords(problem, candidates,
                                                             {picking.top, budget, task.threads, task.stop, report});
        if (!found) {
            return std::nullopt;
        }
        std::vector<Discord> discords;
        discords.reserve(found->size());
        for (const kernels::discords::FoundDiscord& each : *found) {
            discords.push_back({each.position, each.neighbour, each.distance});
        }
        return discords;
    } catch (const kernels::Interrupted&) {
        throw Stopped();
    } catch (const std::bad_alloc&) {
        return std::nullopt;
    }
}

} // namespace

std::optional<std::vector<Discord>> searchTopDiscords(const DiscordJoin& join, const FindingOptions& picking,
                                                      const Task& task) {
    const ProfileRequest request = requestFor(join.series, join.against, join.window, join.spec, task);
    const Cost budget = budgetFor(request, task.threadCount());
    const kernels::JoinProblem problem = problemOf(request);
    if (kernels::discords::usualSearchCost(problem, picking.top) > budget) {
        return std::nullopt;
    }
    return searchWithin(budget, join, problem, picking, task);
}

std::vector<Discord> topDiscords(const DiscordJoin& join, const FindingOptions& picking, const Task& task) {
    std::shared_ptr<const ProfileResult> profile =
        task.profiles ? task.profiles->find(profileKeyOf(join.series, join.against, join.window, join.spec)) : nullptr;
    if (!profile) {
        if (std::optional<std::vector<Discord>> found = searchTopDiscords(join, picking, task.part(0, searchShare))) {
            return std::move(*found);
        }
        profile = profileOf(join.series, join.against, join.window, join.spec, task.part(searchShare, 1));
    }
    return pickDiscords(join.series, *profile, picking, task.stop);
}

MotifsAndDiscords quickDiscords(const DiscordJoin& join, const FindingOptions& picking, const Task& task) {
    constexpr double timesUsual = 4;
    ProfileRequest request = requestFor(join.series, join.against, join.window, join.spec, task);
    const kernels::JoinProblem problem = problemOf(request);
    const Cost budget = timesUsual * kernels::discords::usualSearchCost(problem, picking.top);
    if (budgetFor(request, task.threadCount()) <= searchShare * budget) {
        return {join.window, {}, topDiscords(join, picking, task)};
    }
    if (std::optional<std::vector<Discord>> found = searchWithin(budget, join, problem, picking, task)) {
        return {join.window, {}, std::move(*found)};
    }
    request.precision = Precision::Draft;
    request.job.checkpoints.reset();
    const ProfileResult draft = computeProfile(request, {}, task.stop);
    throwIfStopped(task.stop);
    return {join.window, {}, pickDiscords(join.series, draft, picking, task.stop), !draft.plan.variant.exact};
}

} // namespace refrain
