// Which configuration a job runs when none is named: the user's tuning, a shipped one, or else the default.
#pragma once

#include "engine/profile/ComputeProfile.h"
#include "engine/tuning/cache/TuningCache.h"

#include <cstdint>
#include <optional>
#include <string>

namespace refrain::tuning {

/// Those compiled in from resources/tunings.
const TuningList& shippedTunings();

/// Whether this build has the variant and block size, and they can compute the target on the device.
bool isRunnable(const kernels::Device& device, const Target& target, const Configuration& configuration);

/// A pin beats a measurement, and then a narrower band a wider one. An entry that is stale falls through alone.
/// Throws kernels::DeviceError when there is no default either.
ProfilePlan lookUp(const kernels::Device& device, const ProfileSpec& spec, Precision precision, std::int64_t window,
                   const TuningList& cached, const TuningList& shipped = shippedTunings());

/// The same for a target's kind, metric and precision at its window, which may be the index's.
ProfilePlan lookUp(const kernels::Device& device, const Target& job, const TuningList& cached,
                   const TuningList& shipped = shippedTunings());

/// The index that may take a job from its plan. A variant that the user named or pinned has none.
std::optional<ProfilePlan> rivalOf(const ProfilePlan& plan, const ProfileSpec& spec, std::int64_t window);

/// True for the first job in this process that found no tuning and took long enough for that to matter, unless
/// REFRAIN_NO_TUNING_HINT or the cache says to keep quiet. The front end then suggests tuning, in its own words.
bool claimHintAfter(const ProfileResult& result);

} // namespace refrain::tuning
