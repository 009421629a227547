#include "kernels/cpu/ThreadPool.h"
#include "kernels/hardware/Probe.h"

#include <algorithm>
#include <memory>
#include <utility>

// The targets that the CPU backend has.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/hardware/CpuProbes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::hardware::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Enough independent sums to hide the latency of two units, and few enough for sixteen registers.
constexpr int chains = 12;

/// The result is of no use, except to keep the compiler from dropping the work.
template <typename Real, int... chain>
double runChains(std::int64_t steps, std::integer_sequence<int, chain...> /*chains*/) {
    const hn::ScalableTag<Real> tag;
    const auto factor = hn::Set(tag, static_cast<Real>(0.999));
    const auto term = hn::Set(tag, static_cast<Real>(steps));
    hn::Vec<decltype(tag)> sums[] = {hn::Iota(tag, static_cast<Real>(chain))...};
    for (std::int64_t step = 0; step < steps; ++step) {
        ((sums[chain] = hn::MulAdd(sums[chain], factor, term)), ...);
    }
    return (hn::GetLane(hn::SumOfLanes(tag, sums[chain])) + ...);
}

double runFp32(std::int64_t steps) {
    return runChains<float>(steps, std::make_integer_sequence<int, chains>{});
}

double runFp64(std::int64_t steps) {
    return runChains<double>(steps, std::make_integer_sequence<int, chains>{});
}

double multiplyAddsPerStep(bool fp64) {
    return static_cast<double>(chains *
                               (fp64 ? hn::Lanes(hn::ScalableTag<double>()) : hn::Lanes(hn::ScalableTag<float>())));
}

double readWords(const std::uint64_t* words, std::size_t count) {
    const hn::ScalableTag<std::uint64_t> tag;
    auto sum = hn::Zero(tag);
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
        sum = hn::Add(sum, hn::LoadU(tag, words + i));
    }
    return static_cast<double>(hn::GetLane(hn::SumOfLanes(tag, sum)));
}

} // namespace refrain::kernels::hardware::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace refrain::kernels::hardware {

HWY_EXPORT(runFp32);
HWY_EXPORT(runFp64);
HWY_EXPORT(multiplyAddsPerStep);
HWY_EXPORT(readWords);

namespace {

constexpr std::int64_t stepsPerItem = 1 << 15;
constexpr std::int64_t blockBytes = 4 << 20;
constexpr std::size_t blockWords = blockBytes / sizeof(std::uint64_t);

struct Workers {
    explicit Workers(int threads) : pool(threads) {}

    cpu::ThreadPool pool;
    std::atomic<double> sink = 0;
    std::vector<std::vector<std::uint64_t>> blocks;
};

Probe arithmeticProbe(const std::shared_ptr<Workers>& workers, bool fp64) {
    const int threads = workers->pool.size();
    const double work = HWY_DYNAMIC_DISPATCH(multiplyAddsPerStep)(fp64) * stepsPerItem * threads;
    return {fp64 ? fp64Rate() : fp32Rate(), work, [=](std::int64_t repeats) {
                workers->pool.run(repeats * threads, [&](std::int64_t /*item*/, int /*thread*/) {
                    workers->sink = fp64 ? HWY_DYNAMIC_DISPATCH(runFp64)(stepsPerItem)
                                         : HWY_DYNAMIC_DISPATCH(runFp32)(stepsPerItem);
                });
            }};
}

Probe memoryProbe(const std::shared_ptr<Workers>& workers, std::int64_t memoryBytes) {
    // Several times the caches, which grow with the number of cores.
    std::int64_t blocks = std::clamp(8 * workers->pool.size(), 64, 512);
    if (memoryBytes > 0) {
        blocks = std::clamp<std::int64_t>(memoryBytes / 8 / blockBytes, 1, blocks);
    }
    workers->blocks.resize(blocks);
    workers->pool.run(blocks,
                      [&](std::int64_t block, int /*thread*/) { workers->blocks[block].assign(blockWords, 1); });
    return {memoryRate(), static_cast<double>(blocks * blockBytes), [=](std::int64_t repeats) {
                workers->pool.run(repeats * blocks, [&](std::int64_t item, int /*thread*/) {
                    workers->sink = HWY_DYNAMIC_DISPATCH(readWords)(workers->blocks[item % blocks].data(), blockWords);
                });
            }};
}

} // namespace

std::vector<Probe> cpuCeilingProbes(int threads) {
    const auto workers = std::make_shared<Workers>(threads);
    return {arithmeticProbe(workers, false), arithmeticProbe(workers, true)};
}

std::vector<Probe> cpuProbes(const Device& device, int threads) {
    const auto workers = std::make_shared<Workers>(threads);
    try {
        return {arithmeticProbe(workers, false), arithmeticProbe(workers, true),
                memoryProbe(workers, device.memoryBytes)};
    } catch (const std::bad_alloc&) {
        throw DeviceError("There is too little free memory to measure its speed. Close other programs and try again.");
    }
}

} // namespace refrain::kernels::hardware
#endif
