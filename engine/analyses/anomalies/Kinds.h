// Groups like anomalies into kinds, each around a typical member.
#pragma once

#include "engine/analyses/anomalies/LookAlikes.h"

#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

namespace refrain::analyses {

struct Kind {
    std::size_t typical = 0;           ///< Every member is like this one.
    std::vector<std::size_t> members;  ///< Places among the anomalies, in their order.
    std::vector<std::int64_t> aligned; ///< For each of those, the row that stands for the typical one's first.
};

/// Each anomaly is in one. The largest come first, and of equal ones that with the earlier member. Throws Stopped.
std::vector<Kind> kindsOf(std::span<const Looks> anomalies, const std::stop_token& stop = {});

} // namespace refrain::analyses
