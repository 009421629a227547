#include "kernels/cuda/CudaBackend.h"

namespace refrain::kernels::cuda {

std::vector<Variant> variants() {
    return {};
}

DeviceList findGpus() {
    return {{}, "This build of Refrain has no GPU kernels. Install the CUDA toolkit and build again to get them."};
}

std::unique_ptr<Executor> makeExecutor(const JoinProblem& /*problem*/, const Device& /*device*/,
                                       const Variant& /*variant*/, const JoinOptions& /*options*/) {
    throw DeviceError(findGpus().whyNoGpu);
}

} // namespace refrain::kernels::cuda
