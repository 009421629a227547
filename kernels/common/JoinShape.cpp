#include "kernels/common/JoinShape.h"

#include "kernels/common/Keys.h"

#include <limits>

namespace refrain::kernels {
namespace {

double thresholdOf(const ProfileSpec& spec, int window) {
    if (spec.kind == ProfileKind::Sum) {
        return spec.threshold.value_or(0);
    }
    if (spec.kind != ProfileKind::KNearest || !spec.threshold) {
        return std::numeric_limits<double>::infinity();
    }
    // Rounding must not drop an exact copy when the threshold is a correlation of 1.
    return spec.metric == Metric::Plain ? *spec.threshold
                                        : std::max(std::sqrt(2.0 * window * (1 - *spec.threshold)), settledDistance);
}

} // namespace

JoinShape::JoinShape(const JoinProblem& problem)
    : rowCount(std::ssize(problem.series) - problem.window + 1),
      columnCount(std::ssize(problem.against.value_or(problem.series)) - problem.window + 1),
      sameSeries(!problem.against),
      symmetric(sameSeries && problem.spec.kind != ProfileKind::Left && problem.spec.kind != ProfileKind::Right),
      diagonals{1 - rowCount, columnCount} {
    const ProfileSpec& spec = problem.spec;
    const auto zone = static_cast<Position>(sameSeries ? exclusionZone(problem.window) : 0);
    if (spec.kind == ProfileKind::Left) {
        view.exclusion = {-zone, Exclusion::far};
        diagonals.end = -zone;
    } else if (spec.kind == ProfileKind::Right || symmetric) {
        view.exclusion = {symmetric ? -zone : -Exclusion::far, zone};
        diagonals.begin = zone + 1;
    }
    view.window = static_cast<int>(problem.window);
    view.kind = spec.kind;
    view.rows.metric = view.columns.metric = spec.metric;
    view.neighbours = spec.kind == ProfileKind::KNearest ? spec.neighbours : 1;
    view.placements =
        problem.excerpt.value_or(Placements{{static_cast<Position>(rowCount)}, {static_cast<Position>(columnCount)}});
    view.summaryRows = std::min(spec.summaryRows, view.placements.rows.wholeCount);
    view.summaryColumns = std::min(spec.summaryColumns, view.placements.columns.wholeCount);
    view.threshold = thresholdOf(spec, view.window);
    view.settledKey = std::max(2U, encodeGap(squared(settledDistance) / (2.0 * view.window)));
}

std::uint64_t startingKey(const JoinView& join) {
    if (join.kind != ProfileKind::KNearest || std::isinf(join.threshold)) {
        return emptyKey;
    }
    // A little beyond the threshold, which the direct distances then apply.
    const std::uint64_t distance = join.isPlain()
                                       ? encodePlain(join.threshold)
                                       : encodeGap(squared(join.threshold + settledDistance) / (2.0 * join.window));
    return distance + 4 >= 0xFFE00000U ? emptyKey : makeKey(static_cast<std::uint32_t>(distance + 4), 0);
}

} // namespace refrain::kernels
