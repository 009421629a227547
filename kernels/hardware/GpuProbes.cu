#include "kernels/cuda/GpuStream.cuh"
#include "kernels/hardware/Probe.h"
#include "kernels/mma/Instructions.cuh"

#include <algorithm>
#include <memory>

namespace refrain::kernels::hardware {
namespace {

constexpr const char* measuring = "measuring its speed";
constexpr int threadsPerBlock = 256;
constexpr int chains = 8; ///< Independent sums a thread, to hide each instruction's latency.
constexpr int arithmeticSteps = 64;
constexpr int tensorSteps = 2;

__device__ unsigned threadNumber() {
    return blockIdx.x * threadsPerBlock + threadIdx.x;
}

// Each kernel stores a result that depends on all its work, which the compiler could otherwise drop.

template <typename Real>
__global__ void __launch_bounds__(threadsPerBlock) arithmeticKernel(int repeats, Real factor, float* sink) {
    Real sums[chains];
#pragma unroll
    for (int chain = 0; chain < chains; ++chain) {
        sums[chain] = static_cast<Real>(threadIdx.x + chain);
    }
#pragma unroll 1
    for (int repeat = 0; repeat < repeats; ++repeat) {
#pragma unroll
        for (int step = 0; step < arithmeticSteps * chains; ++step) {
            sums[step % chains] = fma(sums[step % chains], factor, Real{1});
        }
    }
    Real total = 0;
    for (const Real sum : sums) {
        total += sum;
    }
    sink[threadNumber()] = static_cast<float>(total);
}

/// Bits that are small finite numbers of both signs in every format. Zeros would draw less power than real data.
template <typename Fragment>
__device__ Fragment filledFragment(unsigned seed) {
    Fragment fragment;
    for (auto& value : fragment.registers) {
        seed = seed * 1664525 + 1013904223;
        value = static_cast<typename Fragment::Register>((seed & 0x83ff83ff) | 0x20002000);
    }
    return fragment;
}

template <typename Mma>
__global__ void __launch_bounds__(threadsPerBlock) tensorKernel(int repeats, float* sink) {
    const auto a = filledFragment<typename Mma::A>(threadIdx.x);
    const auto b = filledFragment<typename Mma::B>(~threadIdx.x);
    typename Mma::Sum sums[chains];
#pragma unroll
    for (int chain = 0; chain < chains; ++chain) {
        sums[chain] = filledFragment<typename Mma::Sum>(threadIdx.x + chain);
    }
#pragma unroll 1
    for (int repeat = 0; repeat < repeats; ++repeat) {
#pragma unroll
        for (int step = 0; step < tensorSteps * chains; ++step) {
            if constexpr (Mma::isSparse) {
                Mma::template multiplyAdd<0>(sums[step % chains], a, b, {0x48c9de48});
            } else {
                Mma::multiplyAdd(sums[step % chains], a, b);
            }
        }
    }
    float total = 0;
    for (const auto& sum : sums) {
        for (const auto value : sum.registers) {
            total += static_cast<float>(value);
        }
    }
    sink[threadNumber()] = total;
}

__global__ void __launch_bounds__(threadsPerBlock) readKernel(const uint4* words, unsigned count, float* sink) {
    unsigned total = 0;
#pragma unroll 4
    for (unsigned i = threadNumber(); i < count; i += gridDim.x * threadsPerBlock) {
        const uint4 word = words[i];
        total += word.x ^ word.y ^ word.z ^ word.w;
    }
    sink[threadNumber()] = static_cast<float>(total);
}

class ProbeMaker {
public:
    explicit ProbeMaker(const Device& device)
        : m_stream(std::make_shared<cuda::GpuStream>(device.ordinal)), m_multiprocessors(device.cores) {}

    template <typename Real>
    Probe arithmetic(const HardwareRate& rate) {
        return repeating(rate, arithmeticSteps * chains, arithmeticKernel<Real>, static_cast<Real>(0.999));
    }

    /// Absent when the code that this GPU runs was compiled for an architecture without the instruction.
    template <typename Mma>
    std::optional<Probe> tensor() {
        const mma::Shape& shape = mma::shapes[Mma::shapeIndex];
        cudaFuncAttributes attributes{};
        cuda::check(cudaFuncGetAttributes(&attributes, tensorKernel<Mma>), measuring);
        if (attributes.ptxVersion < shape.architecture) {
            return std::nullopt;
        }
        const std::string name = (shape.isSparse() ? "sparse " : "") + std::string(traitsOf(shape.input).name) + " " +
                                 shape.dimensions() + ", " + std::string(traitsOf(shape.sum).name) + " sums";
        return repeating({shape.id(), name, RateKind::TensorCore},
                         tensorSteps * chains * shape.m * shape.n * shape.k / mma::lanes, tensorKernel<Mma>);
    }

    Probe memory() {
        std::size_t freeBytes = 0;
        std::size_t totalBytes = 0;
        cuda::check(cudaMemGetInfo(&freeBytes, &totalBytes), measuring);
        const std::size_t bytes = std::min(std::size_t{1} << 30, freeBytes / 2); // Many times the largest cache.
        const auto count = static_cast<unsigned>(bytes / sizeof(uint4));
        uint4* words = m_stream->allocate<uint4>(count);
        cuda::check(cudaMemsetAsync(words, 0x5a, count * sizeof(uint4), m_stream->get()), measuring);

        const int blocks = residentBlocks(readKernel);
        float* sink = m_stream->allocate<float>(blocks * threadsPerBlock);
        return {memoryRate(), static_cast<double>(count * sizeof(uint4)), [=, stream = m_stream](std::int64_t repeats) {
                    for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
                        readKernel<<<blocks, threadsPerBlock, 0, stream->get()>>>(words, count, sink);
                        cuda::checkLaunch(measuring);
                    }
                    stream->wait();
                }};
    }

private:
    /// One full wave, so that no multiprocessor idles at the end.
    template <typename Kernel>
    int residentBlocks(Kernel kernel) const {
        int blocks = 0;
        cuda::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threadsPerBlock, 0), measuring);
        return blocks * m_multiprocessors;
    }

    template <typename Kernel, typename... Arguments>
    Probe repeating(const HardwareRate& rate, int workPerThread, Kernel kernel, Arguments... arguments) {
        const int blocks = residentBlocks(kernel);
        float* sink = m_stream->allocate<float>(blocks * threadsPerBlock);
        const double work = static_cast<double>(workPerThread) * blocks * threadsPerBlock;
        return {rate, work, [=, stream = m_stream](std::int64_t repeats) {
                    kernel<<<blocks, threadsPerBlock, 0, stream->get()>>>(static_cast<int>(repeats), arguments...,
                                                                          sink);
                    cuda::checkLaunch(measuring);
                    stream->wait();
                }};
    }

    std::shared_ptr<cuda::GpuStream> m_stream;
    int m_multiprocessors;
};

} // namespace

std::vector<Probe> gpuCeilingProbes(const Device& device) {
    ProbeMaker maker(device);
    std::vector<Probe> probes{maker.arithmetic<float>(fp32Rate()), maker.arithmetic<double>(fp64Rate())};
    mma::AllInstructions::forEach([&]<typename Mma>(Mma) {
        const bool isNeeded = mma::shapes[Mma::shapeIndex].id() == sieveRateId;
        if (std::optional<Probe> probe = isNeeded ? maker.tensor<Mma>() : std::nullopt) {
            probes.push_back(std::move(*probe));
        }
    });
    return probes;
}

std::vector<Probe> gpuProbes(const Device& device) {
    ProbeMaker maker(device);
    std::vector<Probe> probes{maker.arithmetic<float>(fp32Rate()), maker.arithmetic<double>(fp64Rate()),
                              maker.memory()};
    mma::AllInstructions::forEach([&]<typename Mma>(Mma) {
        if (std::optional<Probe> probe = maker.tensor<Mma>()) {
            probes.push_back(std::move(*probe));
        }
    });
    return probes;
}

} // namespace refrain::kernels::hardware
