#include "engine/profile/GpuStart.h"

#include <atomic>

namespace refrain {
namespace {

/// Of the driver, a context, and the first measurement of the devices.
constexpr double gpuStartSeconds = 0.4;

std::atomic<double> secondsOnCpu = 0;

} // namespace

bool repaysGpuStart(double cpuSeconds) {
    if (secondsOnCpu + cpuSeconds < gpuStartSeconds) {
        return false;
    }
    ignoreGpuStart();
    return true;
}

void countCpuWork(double seconds) {
    secondsOnCpu += seconds;
}

void ignoreGpuStart() {
    countCpuWork(gpuStartSeconds);
}

double cpuSecondsFor(const kernels::JoinProblem& problem, int threads) {
    const kernels::JoinExtent extent = extentOf(problem);
    const kernels::ProfileSpec& spec = problem.spec;
    const double forPair = spec.kind == kernels::ProfileKind::Sum ? 3e-10 : 5e-11;
    const double forWindow = (spec.kind == kernels::ProfileKind::KNearest ? spec.neighbours : 1) *
                             (1e-6 + 1e-9 * static_cast<double>(problem.window));
    return (forPair * static_cast<double>(extent.pairs()) + forWindow * static_cast<double>(extent.whole.rows.end)) /
           (threads > 0 ? threads : kernels::cpuDevice().cores);
}

} // namespace refrain
