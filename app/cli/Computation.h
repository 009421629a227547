// Computing a profile, as the commands that do so share it.
#pragma once

#include "engine/profile/ComputeProfile.h"

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

namespace refrain::cli {

struct ComputeFlags {
    std::string device = "auto";
    std::string variant;
    std::string precision = "double";
    int threads = 0;
};

/// With no `window`, suggests one and says which.
ProfileRequest makeRequest(const ComputeFlags& flags, std::span<const double> series,
                           std::optional<std::int64_t> window);

/// Shows progress under the name `activity`. Throws Stopped rather than return part of a profile.
ProfileResult computeWithProgress(const ProfileRequest& request, const std::string& activity,
                                  const std::stop_token& stop);

/// Prints the result's notices, and a line naming the device, the variant and the share of pairs on each path.
void reportRun(const ProfileResult& result);

} // namespace refrain::cli
