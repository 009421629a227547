#include "engine/live/ExtendProfile.h"

#include <cmath>
#include <stdexcept>

namespace refrain {

bool canExtend(const ProfileResult& profile) {
    return profile.complete && profile.selfJoin && profile.plan.variant.exact &&
           profile.spec.kind == ProfileKind::Nearest;
}

ProfileResult extendProfile(ProfileResult known, std::span<const double> series, const Task& task) {
    const std::int64_t window = known.window;
    const std::int64_t before = std::ssize(known.profile.distance);
    const std::int64_t windows = std::ssize(series) - window + 1;
    if (!canExtend(known) || windows < before) {
        throw std::invalid_argument("Only a complete, exact profile of the start of a series can be extended.");
    }
    if (windows == before) {
        return known;
    }
    Profile& profile = known.profile;
    profile.distance.resize(windows, HUGE_VAL);
    profile.index.resize(windows, noNeighbour);
    known.seconds = 0;
    const auto valuesOf = [&](RowRange starts) { return series.subspan(starts.begin, starts.size() + window - 1); };
    const auto takeIn = [&](RowRange own, std::optional<RowRange> others, const Task& part) {
        const ProfileResult joined =
            runJoin(valuesOf(own), others ? std::optional(valuesOf(*others)) : std::nullopt, window, known.spec, part);
        for (std::int64_t at = 0; at < own.size(); ++at) {
            if (joined.profile.distance[at] < profile.distance[own.begin + at]) {
                profile.distance[own.begin + at] = joined.profile.distance[at];
                profile.index[own.begin + at] = others.value_or(own).begin + joined.profile.index[at];
            }
        }
        known.seconds += joined.seconds;
    };
    // The windows within a new one's exclusion zone go into a self-join, which keeps to that zone. The rest are far.
    const RowRange far{0, std::max<std::int64_t>(before - window, 0)};
    const RowRange added{before, windows};
    takeIn({far.end, windows}, std::nullopt, task.part(0, 0.2));
    if (!far.empty()) {
        takeIn(far, added, task.part(0.2, 0.6));
        takeIn(added, far, task.part(0.6, 1));
    }
    return known;
}

} // namespace refrain
