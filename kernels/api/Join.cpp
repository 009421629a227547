#include "kernels/api/Join.h"

#include "kernels/common/JoinDriver.h"
#include "kernels/cpu/CpuBackend.h"
#include "kernels/cuda/CudaBackend.h"
#include "kernels/index/IndexView.h"

namespace refrain::kernels {

JoinExtent extentOf(const JoinProblem& problem) {
    return JoinShape(problem).extent();
}

std::int64_t JoinExtent::shareOf(Range rows) const {
    const std::int64_t all = pairs();
    const std::int64_t count = whole.rows.end;
    const auto before = [=](std::int64_t row) { return all / count * row + all % count * row / count; };
    rows = rows.within(whole.rows);
    return rows.empty() ? 0 : before(rows.end) - before(rows.begin);
}

std::int64_t bytesPerWindow(const Variant& variant, const JoinProblem& problem, const Rival& rival) {
    const ProfileSpec& spec = problem.spec;
    constexpr std::int64_t forWindows = 80;
    constexpr std::int64_t forScreen = 120;
    const bool hasIndex = variant.family == Family::Index || rival.variant != nullptr;
    // Each coordinate is kept twice, by window and by leaf.
    const std::int64_t forIndex =
        hasIndex ? 64 + 5 * index::paddedAxes(index::axesFor(problem.window, variant.exact)) : 0;
    const std::int64_t forScan = variant.scans() || rival.scan != nullptr ? 160 : 0;
    const std::int64_t neighbours = spec.kind == ProfileKind::KNearest ? spec.neighbours : 1;
    const std::int64_t forNeighbour = variant.device == DeviceKind::Gpu ? 8 : 24; // The CPU's answer counts too.
    return forWindows + (variant.stride > 0 ? forScreen : 0) + forIndex + forScan + neighbours * forNeighbour;
}

std::unique_ptr<Join> openJoin(const JoinProblem& problem, const Device& device, const Variant& variant,
                               const JoinOptions& options) {
    for (const std::span<const double> series : {problem.series, problem.against.value_or(problem.series)}) {
        if (problem.window < 3 || problem.window > std::ssize(series) || std::ssize(series) > longestSeries) {
            throw std::invalid_argument("The window does not fit the series, or the series is too long.");
        }
    }
    const bool knownBlock =
        options.blockSize == 0 || std::ranges::count(blockSizesOn(device, variant), options.blockSize) > 0;
    if (!canRun(device, variant) || !variant.supports(problem.spec.kind, problem.spec.metric) || !knownBlock) {
        throw std::invalid_argument("The variant " + variant.id + " cannot run this job on " + device.name + ".");
    }
    const ProfileSpec& spec = problem.spec;
    if ((spec.kind == ProfileKind::KNearest && (spec.neighbours < 1 || spec.neighbours > mostNeighbours)) ||
        (spec.kind == ProfileKind::Summary && (std::min(spec.summaryRows, spec.summaryColumns) < 1 ||
                                               std::max(spec.summaryRows, spec.summaryColumns) > mostSummaryCells))) {
        throw std::invalid_argument("The number of neighbours or cells is out of range.");
    }
    return startJoin(problem, variant, options,
                     device.kind == DeviceKind::Gpu ? cuda::makeExecutor(problem, device, variant, options)
                                                    : cpu::makeExecutor(variant, options));
}

} // namespace refrain::kernels
