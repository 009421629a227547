#include "engine/tuning/Tuner.h"

#include "engine/core/Errors.h"
#include "engine/profile/DefaultVariant.h"
#include "engine/profile/Planner.h"
#include "engine/profile/TuningLookup.h"
#include "engine/tuning/SweepArchive.h"
#include "engine/tuning/cache/Files.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain::tuning {
namespace {

using kernels::Device;
using kernels::Variant;

constexpr double defaultSecondsPerTarget = 10;

/// Whether the start of the series would go to the index.
bool suitsIndex(const TuneRequest& request, const Device& device, std::int64_t window) {
    constexpr std::size_t mostValues = 1 << 20;
    const std::size_t length = std::min(request.series.size(), mostValues + static_cast<std::size_t>(window));
    const kernels::JoinOptions options{.threads = request.threads,
                                       .rival = {defaultIndex(device, {}, Precision::Double)}};
    return openJoin({request.series.first(length), std::nullopt, window}, device,
                    defaultVariant(device, {}, Precision::Double, window), options)
        ->forecast()
        .has_value();
}

/// One for each window asked for, in place of the band that holds it. Unless families are asked for, that is of the
/// method which the series would get.
std::vector<Target> targetsForSeries(const TuneRequest& request, const Device& device) {
    TargetFilter filter = request.filter;
    if (filter.windows.empty()) {
        throw InputError("Tuning for a series needs a window. Choose one.");
    }
    filter.kinds.resize(std::max<std::size_t>(filter.kinds.size(), 1), ProfileKind::Nearest);
    filter.metrics.resize(std::max<std::size_t>(filter.metrics.size(), 1), Metric::Normalised);
    filter.precisions.resize(std::max<std::size_t>(filter.precisions.size(), 1), Precision::Double);
    std::vector<Target> targets;
    for (const Target& band : targetsOf(device)) {
        for (const std::int64_t window : filter.windows) {
            const Target target{band.kind, band.metric, band.precision, {window, window}, window, band.index};
            if (filter.accepts(band) && band.windows.contains(window) && std::ranges::count(targets, target) == 0) {
                ProfileRequest job;
                job.series = request.series;
                job.window = window;
                job.device = request.device;
                planProfile(job); // Refuses a window that does not fit the series.
                const bool hasTwin = target.spec() == ProfileSpec() && target.precision == Precision::Double;
                if (!hasTwin || !request.families.empty() || suitsIndex(request, device, window) == target.index) {
                    targets.push_back(target);
                }
            }
        }
    }
    return targets;
}

Configuration choiceInUse(const Device& device, const Target& target) {
    const ProfilePlan plan = lookUp(device, target, *TuningCache().read());
    return {plan.variant.id, plan.blockSize};
}

/// Absent when none of the families asked for can serve the target.
std::optional<TargetResult> listTrials(const TuneRequest& request, const Device& device, const Target& target) {
    const Variant byDefault = lookUp(device, target, {}, {}).variant;
    TargetResult result{target, {byDefault.id, byDefault.blockSizes.front()}};
    const Configuration inUse = choiceInUse(device, target);
    bool isWanted = false;
    for (const Variant& variant : kernels::variantTable()) {
        const bool competes = canServe(device, variant, target) && suitsWindow(variant, target.window) &&
                              (request.families.empty() || std::ranges::count(request.families, variant.family) > 0);
        isWanted = isWanted || competes;
        for (const int blockSize : kernels::blockSizesOn(device, variant)) {
            const Configuration configuration{variant.id, blockSize};
            if (competes || configuration == result.byDefault || configuration == inUse) {
                result.trials.push_back({configuration, variant.family});
            }
        }
    }
    return isWanted ? std::optional(std::move(result)) : std::nullopt;
}

Sweep planSweep(const TuneRequest& request, const Device& device, const TrialRunner& runner) {
    Sweep sweep;
    sweep.device = keyOf(device);
    sweep.deviceKind = device.kind;
    sweep.startedAt = timestampNow();
    sweep.series = request.seriesName;
    sweep.exhaustive = request.exhaustive;
    for (const Target& target : request.series.empty() ? targetsOf(device) : targetsForSeries(request, device)) {
        std::int64_t length = request.length;
        if (request.sizesOf != nullptr) {
            const auto other = std::ranges::find(request.sizesOf->targets, target, &TargetResult::target);
            if (other == request.sizesOf->targets.end() || !other->winner) {
                continue;
            }
            length = other->length;
        }
        if (auto result = request.filter.accepts(target) ? listTrials(request, device, target) : std::nullopt) {
            const LengthLimits limits = runner.limits(target);
            result->length = length == 0 ? 0 : std::clamp(length, limits.shortest, limits.longest);
            sweep.targets.push_back(std::move(*result));
        }
    }
    if (sweep.targets.empty()) {
        throw InputError(fmt::format("There is nothing to tune: the {} has no kernel that passes the filters{}. Leave "
                                     "some of them out.",
                                     device.name, request.sizesOf != nullptr ? " and is in the other sweep" : ""));
    }
    const double usual = defaultSecondsPerTarget * static_cast<double>(sweep.targets.size());
    sweep.budgetSeconds =
        request.exhaustive ? 0 : request.budgetSeconds.value_or(std::min(usual, longestDefaultBudgetSeconds));
    return sweep;
}

/// Comes first, so that it also brings the device up to speed.
void addHardware(Sweep& sweep, const Device& device, const TuneRequest& request, const TrialRunner& runner,
                 const SweepObserver& observer, const std::stop_token& stop) {
    const double start = runner.now();
    const auto report = [&] {
        sweep.seconds = runner.now() - start;
        if (observer) {
            const double left = std::max(sweep.budgetSeconds - sweep.seconds, 0.0);
            observer(sweep, {{0, sweep.exhaustive ? std::nullopt : std::optional(left)}, 0, 0, true});
        }
    };
    report();
    kernels::measureHardware(device, {request.threads, stop, [&](const kernels::HardwareRate& rate, double) {
                                          sweep.hardware.push_back(rate);
                                          report();
                                      }});
}

void keep(TuneResult& result) {
    if (std::ranges::none_of(result.sweep.targets,
                             [](const TargetResult& target) { return target.winner.has_value(); })) {
        return;
    }
    TuningCache cache;
    const char* unsaved = "The winners were not stored.";
    try {
        result.stored = cache.store(result.sweep);
        unsaved = "The sweep was not added to the past ones.";
        archiveSweep(result.sweep, cache);
    } catch (const std::runtime_error& error) {
        result.notices.push_back(fmt::format("{} {}", unsaved, error.what()));
    }
}

} // namespace

TuneResult tune(const TuneRequest& request, const SweepObserver& observer, const std::stop_token& stop) {
    if (request.budgetSeconds && !(*request.budgetSeconds > 0 && *request.budgetSeconds <= 1e6)) {
        throw InputError(fmt::format("A budget of {} s cannot be used. Choose more than 0, and at most a million.",
                                     *request.budgetSeconds));
    }
    const Device device = deviceFor(request.device);
    const auto runner = makeTrialRunner(device, request.series, request.threads, stop);
    TuneResult result;
    result.sweep = planSweep(request, device, *runner);
    if (request.exhaustive || result.sweep.budgetSeconds >= defaultSecondsPerTarget) {
        try {
            addHardware(result.sweep, device, request, *runner, observer, stop);
        } catch (const kernels::DeviceError& error) {
            result.notices.push_back(fmt::format("The hardware was not measured. {}", error.what()));
        }
    }
    search(result.sweep, *runner, [&](const Target& target) { return choiceInUse(device, target); }, observer);
    for (TargetResult& target : result.sweep.targets) {
        if (target.winner) {
            target.ceiling = kernels::ceilingOf(*kernels::findVariant(target.winner->variant), result.sweep.hardware);
        }
    }

    const auto unreached = std::ranges::count(result.sweep.targets, 0.0, &TargetResult::seconds);
    if (unreached > 0 && !result.sweep.stopped) {
        result.notices.push_back(fmt::format("The budget ran out with {} of {} targets still to tune. Allow more time, "
                                             "or choose them with the filters.",
                                             unreached, result.sweep.targets.size()));
    }
    if (request.store) {
        keep(result);
    }
    return result;
}

} // namespace refrain::tuning
