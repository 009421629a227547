// What the code that the driver loads can do on a GPU, found on its first use.
#include "kernels/cuda/Check.cuh"
#include "kernels/cuda/CudaBackend.h"
#include "kernels/cuda/GpuStream.cuh"
#include "kernels/mma/Instructions.cuh"

#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <vector>

namespace refrain::kernels::cuda {
namespace {

/// One term of 1024 and a row of small equal ones, which lose the most when they are aligned with it.
struct RoundingCase {
    float small;
    float scale;
    bool largeIsProduct; ///< Otherwise it is the sum so far.
};

__device__ unsigned packed(float first, float second) {
    return __half_as_ushort(__float2half(first)) | static_cast<unsigned>(__half_as_ushort(__float2half(second))) << 16U;
}

__global__ void roundingKernel(const RoundingCase* cases, float* sums) {
    using Mma = mma::F16M16N8K16F32;
    const RoundingCase own = cases[blockIdx.x];
    const bool holdsLarge = own.largeIsProduct && threadIdx.x % 4 == 0;
    const unsigned firstOfRow = packed(holdsLarge ? 32 : own.small, own.small);
    const unsigned rest = packed(own.small, own.small);
    const float start = own.largeIsProduct ? 0 : 1024;
    Mma::Sum sum{{start, start, start, start}};
    Mma::multiplyAdd(sum, {{firstOfRow, firstOfRow, rest, rest}},
                     {{packed(holdsLarge ? 32 : own.scale, own.scale), packed(own.scale, own.scale)}});
    if (threadIdx.x == 0) {
        sums[blockIdx.x] = sum.registers[0];
    }
}

double worstProductError(GpuStream& stream) {
    std::vector<RoundingCase> cases;
    for (int exponent = 0; exponent <= 24; ++exponent) {
        for (const float mantissa : {1.0F, 1.25F, 1.5F, 1.75F, 2 - 0x1p-10F}) {
            for (int form = 0; form < 4; ++form) {
                cases.push_back({std::ldexp(form % 2 == 0 ? mantissa : -mantissa, -exponent / 2),
                                 std::ldexp(1.0F, exponent / 2 - exponent), form >= 2});
            }
        }
    }
    auto* sent = stream.allocate<RoundingCase>(std::ssize(cases));
    auto* results = stream.allocate<float>(std::ssize(cases));
    stream.upload(std::span<const RoundingCase>(cases), sent);
    roundingKernel<<<static_cast<unsigned>(cases.size()), mma::lanes, 0, stream.get()>>>(sent, results);
    checkLaunch("checking its rounding");
    std::vector<float> sums(cases.size());
    stream.download(results, std::span(sums));

    double worst = 0;
    for (std::size_t at = 0; at < cases.size(); ++at) {
        const double exact = 1024 + (cases[at].largeIsProduct ? 15.0 : 16.0) * cases[at].small * cases[at].scale;
        worst = std::max(worst, std::isfinite(sums[at]) ? std::abs(sums[at] - exact) / 1024 : 1);
    }
    return worst;
}

LoadedCode load(int ordinal) {
    GpuStream stream(ordinal);
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, roundingKernel), "loading its code");
    return {attributes.ptxVersion, attributes.ptxVersion >= 80 ? worstProductError(stream) : 0};
}

} // namespace

LoadedCode loadCode(int ordinal) {
    static std::mutex mutex;
    static std::map<int, LoadedCode> known;
    const std::lock_guard lock(mutex);
    try {
        return known.contains(ordinal) ? known[ordinal] : known[ordinal] = load(ordinal);
    } catch (const DeviceError&) {
        return {75, 0}; // A job on this device will meet the fault too, report it, and go on without it.
    }
}

} // namespace refrain::kernels::cuda
