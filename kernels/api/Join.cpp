#include "kernels/api/Join.h"

#include "kernels/common/JoinDriver.h"
#include "kernels/cpu/CpuBackend.h"
#include "kernels/cuda/CudaBackend.h"

namespace refrain::kernels {

std::unique_ptr<Join> openJoin(const JoinProblem& problem, const Device& device, const Variant& variant,
                               const JoinOptions& options) {
    for (const std::span<const double> series : {problem.series, problem.against.value_or(problem.series)}) {
        if (problem.window < 3 || problem.window > std::ssize(series) || std::ssize(series) > longestSeries) {
            throw std::invalid_argument("The window does not fit the series, or the series is too long.");
        }
    }
    if (!canRun(device, variant)) {
        throw std::invalid_argument("The variant " + variant.id + " cannot run on " + device.name + ".");
    }
    return startJoin(problem, variant.stride, options.stop,
                     device.kind == DeviceKind::Gpu ? cuda::makeExecutor(problem, device, variant, options)
                                                    : cpu::makeExecutor(variant, options));
}

} // namespace refrain::kernels
