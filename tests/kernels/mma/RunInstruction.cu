#include "tests/kernels/mma/RunInstruction.h"

#include "kernels/cuda/GpuStream.cuh"
#include "kernels/mma/Instructions.cuh"

#include <cstring>

namespace refrain::test {
namespace {

using namespace kernels;

template <typename Fragment>
__device__ Fragment load(const WarpFragment& from) {
    Fragment fragment;
    const std::uint64_t* word = from.words[threadIdx.x];
    for (auto& value : fragment.registers) {
        memcpy(&value, word++, sizeof value);
    }
    return fragment;
}

template <typename Mma, int selector>
__global__ void instructionKernel(WarpRegisters* warp) {
    const auto a = load<typename Mma::A>(warp->a);
    const auto b = load<typename Mma::B>(warp->b);
    auto sum = load<typename Mma::Sum>(warp->sum);
    if constexpr (Mma::isSparse) {
        Mma::template multiplyAdd<selector>(sum, a, b, {warp->metadata[threadIdx.x]});
    } else {
        Mma::multiplyAdd(sum, a, b);
    }
    std::uint64_t* word = warp->sum.words[threadIdx.x];
    for (const auto value : sum.registers) {
        memcpy(word++, &value, sizeof value);
    }
}

using Kernel = void (*)(WarpRegisters*);

template <typename Mma, int... selector>
std::vector<Kernel> kernelsOf(std::integer_sequence<int, selector...>) {
    return {instructionKernel<Mma, selector>...};
}

Kernel kernelFor(int shapeIndex, int selector) {
    Kernel found = nullptr;
    mma::AllInstructions::forEach([&]<typename Mma>(Mma) {
        if (Mma::shapeIndex == shapeIndex) {
            found = kernelsOf<Mma>(std::make_integer_sequence<int, Mma::selectors>{}).at(selector);
        }
    });
    return found;
}

} // namespace

int compiledArchitecture(const Device& device) {
    cudaFuncAttributes attributes{};
    kernels::cuda::check(cudaSetDevice(device.ordinal), "starting");
    kernels::cuda::check(cudaFuncGetAttributes(&attributes, kernelFor(0, 0)), "starting");
    return attributes.ptxVersion;
}

WarpFragment runInstruction(const Device& device, int shapeIndex, int selector, const WarpRegisters& registers) {
    kernels::cuda::GpuStream stream(device.ordinal);
    WarpRegisters* onGpu = stream.allocate<WarpRegisters>(1);
    stream.upload(std::span(&registers, 1), onGpu);
    const Kernel kernel = kernelFor(shapeIndex, selector);
    kernel<<<1, mma::lanes, 0, stream.get()>>>(onGpu);
    kernels::cuda::checkLaunch("running a tensor-core instruction");
    WarpRegisters result{};
    stream.download(onGpu, std::span(&result, 1));
    return result.sum;
}

} // namespace refrain::test
