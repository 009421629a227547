#include "engine/profile/TuningLookup.h"

#include "engine/profile/DefaultVariant.h"
#include "engine/tuning/cache/TuningJson.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <tuple>

namespace refrain::tuning {
namespace {

constexpr char shippedText[] = {
#include "ShippedTunings.inc"
};

bool outranks(const Tuning& entry, const Tuning& other) {
    const auto rank = [](const Tuning& tuning) {
        return std::tuple(!tuning.pinned, tuning.target.windows.last - tuning.target.windows.first);
    };
    return rank(entry) < rank(other);
}

} // namespace

const TuningList& shippedTunings() {
    static const TuningList list = parseTunings({shippedText, sizeof shippedText});
    return list;
}

bool isRunnable(const kernels::Device& device, const Target& target, const Configuration& configuration) {
    const kernels::Variant* variant = kernels::findVariant(configuration.variant);
    return variant != nullptr && canServe(device, *variant, target) &&
           std::ranges::count(kernels::blockSizesOn(device, *variant), configuration.blockSize) > 0;
}

ProfilePlan lookUp(const kernels::Device& device, const ProfileSpec& spec, Precision precision, std::int64_t window,
                   const TuningList& cached, const TuningList& shipped) {
    return lookUp(device, {spec.kind, spec.metric, precision, {}, window}, cached, shipped);
}

std::optional<ProfilePlan> rivalOf(const ProfilePlan& plan, const ProfileSpec& spec, std::int64_t window) {
    if (plan.source == PlanSource::Request || plan.source == PlanSource::Pinned || !plan.variant.exact ||
        defaultIndex(plan.device, spec, Precision::Double) == nullptr) {
        return std::nullopt;
    }
    // Every kind and metric runs the same search.
    return lookUp(plan.device, {.window = window, .index = true}, *TuningCache().read());
}

ProfilePlan lookUp(const kernels::Device& device, const Target& job, const TuningList& cached,
                   const TuningList& shipped) {
    const std::int64_t window = job.window;
    const DeviceKey key = keyOf(device);
    bool isCovered = false;
    for (const TuningList* list : {&cached, &shipped}) {
        const Tuning* best = nullptr;
        for (const Tuning& entry : list->entries) {
            const Target& target = entry.target;
            // Shipped tunings are kept with the kernels' source, as the defaults are, so an edit does not void them.
            if (target.kind != tunedKind(job.kind) || target.metric != job.metric ||
                target.precision != job.precision || target.index != job.index || !target.windows.contains(window) ||
                !(list == &cached ? entry.device == key : entry.device.isSameHardware(key)) ||
                !isRunnable(device, job, entry.configuration)) {
                continue;
            }
            isCovered = true;
            // A band's winner can be a sieve whose stride is too long for the band's shortest windows.
            if ((entry.pinned || suitsWindow(*kernels::findVariant(entry.configuration.variant), window)) &&
                (best == nullptr || outranks(entry, *best))) {
                best = &entry;
            }
        }
        if (best != nullptr) {
            const PlanSource own = best->pinned ? PlanSource::Pinned : PlanSource::Cache;
            return {device, *kernels::findVariant(best->configuration.variant), best->configuration.blockSize,
                    list == &cached ? own : PlanSource::Shipped};
        }
    }
    const kernels::Variant& variant = job.index ? *defaultIndex(device, job.spec(), job.precision)
                                                : defaultVariant(device, job.spec(), job.precision, window);
    return {device, variant, variant.blockSizes.front(), PlanSource::Default,
            !isCovered && job.precision != Precision::Draft};
}

bool claimHintAfter(const ProfileResult& result) {
    constexpr double shortestJobWorthTuning = 3;
    static std::atomic<bool> isClaimed = false;
    const char* silence = std::getenv("REFRAIN_NO_TUNING_HINT");
    const bool isSilenced = silence != nullptr && *silence != '\0' && std::string_view(silence) != "0";
    return result.seconds >= shortestJobWorthTuning && result.plan.untuned && !isSilenced && !isClaimed &&
           TuningCache().read()->hint && !isClaimed.exchange(true);
}

} // namespace refrain::tuning
