#include "engine/profile/EmptyProfile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>

namespace refrain {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

bool holdsAPair(const Profile& profile) {
    const auto isFinite = [](double value) { return std::isfinite(value); };
    return std::ranges::any_of(profile.distance, isFinite) || std::ranges::any_of(profile.sum, isFinite) ||
           std::ranges::any_of(profile.summary.cells, isFinite, &kernels::MatrixSummary::Cell::distance);
}

} // namespace

Profile emptyProfile(const kernels::JoinProblem& problem) {
    const ProfileSpec& spec = problem.spec;
    const std::int64_t windows = std::ssize(problem.series) - problem.window + 1;
    Profile profile;
    if (spec.kind == ProfileKind::Sum) {
        profile.sum.assign(windows, 0);
    } else if (spec.kind == ProfileKind::Summary) {
        const std::int64_t otherWindows = std::ssize(problem.against.value_or(problem.series)) - problem.window + 1;
        const std::int64_t rows = std::min<std::int64_t>(spec.summaryRows, windows);
        const std::int64_t columns = std::min<std::int64_t>(spec.summaryColumns, otherWindows);
        profile.summary = {static_cast<int>(rows), static_cast<int>(columns), {}};
        profile.summary.cells.assign(rows * columns, {infinity});
    } else {
        profile.neighbours = spec.kind == ProfileKind::KNearest ? spec.neighbours : 1;
        const std::int64_t entries = windows * profile.neighbours;
        // Stop waits for this, and touching fresh memory is slow.
        std::future<void> indices = std::async(
            [&] { profile.index.assign(spec.kind == ProfileKind::NearestDistance ? 0 : entries, noNeighbour); });
        profile.distance.assign(entries, infinity);
        indices.get();
    }
    return profile;
}

std::optional<std::string> noticeOfNoNeighbours(const ProfileRequest& request, const Profile& profile) {
    const std::int64_t zone = kernels::exclusionZone(request.window);
    if (!request.against && std::ssize(request.series) - request.window <= zone) {
        return fmt::format("No window has a neighbour: with a window of {}, neighbours must start more than {} apart, "
                           "and the series has only {} values. Choose a shorter window.",
                           request.window, zone, request.series.size());
    }
    if (holdsAPair(profile)) {
        return std::nullopt;
    }
    if (request.spec.kind == ProfileKind::KNearest && request.spec.threshold) {
        return fmt::format("No window has a neighbour within the threshold of {}. Loosen it, or leave it out.",
                           *request.spec.threshold);
    }
    return fmt::format("No window has a neighbour: too few stretches of {} values are free of missing values. Choose a "
                       "shorter window, or fill the gaps.",
                       request.window);
}

} // namespace refrain
