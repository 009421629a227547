// Renamed since 0.1.
#pragma once

#include "engine/tuning/Ranking.h"

namespace refrain::tuning {

using Standing = TrialTime;

inline std::vector<Standing> standingsOf(const TargetResult& result) {
    return rankedTrials(result);
}

inline std::optional<Standing> standingOf(const TargetResult& result, const Configuration& configuration) {
    return trialTimeOf(result, configuration);
}

} // namespace refrain::tuning
