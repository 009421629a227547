// What lets one piece of arithmetic serve both the CPU and the GPU.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define REFRAIN_SHARED __host__ __device__ __forceinline__
#else
#define REFRAIN_SHARED inline
#endif

// For a short loop over arrays. A GPU keeps them in registers if it is unrolled; g++ takes vectors only if it is not.
#ifdef __CUDA_ARCH__
#define REFRAIN_IN_VECTORS _Pragma("unroll")
#elif defined(__GNUC__) && !defined(__CUDACC__)
#define REFRAIN_IN_VECTORS _Pragma("GCC unroll 1")
#else
#define REFRAIN_IN_VECTORS
#endif

// For a loop whose turns each wait for memory, which a GPU's thread would otherwise do one by one.
#ifdef __CUDA_ARCH__
#define REFRAIN_OVERLAP_LOADS _Pragma("unroll 8")
#else
#define REFRAIN_OVERLAP_LOADS
#endif

namespace refrain::kernels {

/// A position inside a kernel. It may be negative: every array is padded at both ends.
using Position = std::int32_t;

template <typename T>
REFRAIN_SHARED constexpr T larger(T a, T b) {
    return a < b ? b : a;
}

template <typename T>
REFRAIN_SHARED constexpr T smaller(T a, T b) {
    return b < a ? b : a;
}

template <typename T>
REFRAIN_SHARED constexpr T squared(T value) {
    return value * value;
}

/// For a CPU, where one thread takes many items in a row.
REFRAIN_SHARED void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__) && !defined(__CUDA_ARCH__)
    __builtin_prefetch(address);
    asm volatile(""); // Otherwise g++ drops the calls of a function that only prefetches.
#endif
}

/// Reads a word that other threads may be lowering.
REFRAIN_SHARED std::uint64_t loadShared(std::uint64_t& word) {
#ifdef __CUDA_ARCH__
    return __ldcg(&word);
#else
    return std::atomic_ref(word).load(std::memory_order_relaxed);
#endif
}

REFRAIN_SHARED void lowerShared(std::uint64_t& word, std::uint64_t value) {
#ifdef __CUDA_ARCH__
    atomicMin(reinterpret_cast<unsigned long long*>(&word), value);
#else
    const std::atomic_ref shared(word);
    std::uint64_t seen = shared.load(std::memory_order_relaxed);
    while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
    }
#endif
}

/// Stores `value` if the word is still `vacant`. Returns what the word then holds.
REFRAIN_SHARED std::uint64_t claimShared(std::uint64_t& word, std::uint64_t vacant, std::uint64_t value) {
    std::uint64_t seen = loadShared(word);
    if (seen == vacant) {
#ifdef __CUDA_ARCH__
        seen = atomicCAS(reinterpret_cast<unsigned long long*>(&word), vacant, value);
#else
        std::atomic_ref(word).compare_exchange_strong(seen, value, std::memory_order_relaxed);
#endif
    }
    return seen == vacant ? value : seen;
}

REFRAIN_SHARED void storeShared(std::uint64_t& word, std::uint64_t value) {
#ifdef __CUDA_ARCH__
    __stcg(&word, value);
#else
    std::atomic_ref(word).store(value, std::memory_order_relaxed);
#endif
}

/// Moves `count` words up by one. The caller holds their lock.
REFRAIN_SHARED void shiftUpShared(std::uint64_t* words, int count) {
#ifdef __CUDA_ARCH__
    // Loading a batch ahead of its stores overlaps the waits.
    constexpr int batch = 4;
    for (; count >= batch; count -= batch) {
        std::uint64_t moved[batch];
        for (int at = 0; at < batch; ++at) {
            moved[at] = loadShared(words[count - batch + at]);
        }
        for (int at = 0; at < batch; ++at) {
            storeShared(words[count - batch + at + 1], moved[at]);
        }
    }
    for (; count > 0; --count) {
        storeShared(words[count], loadShared(words[count - 1]));
    }
#else
    std::copy_backward(words, words + count, words + count + 1);
#endif
}

REFRAIN_SHARED void addShared(double& sum, double value) {
#ifdef __CUDA_ARCH__
    atomicAdd(&sum, value);
#else
    std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
#endif
}

REFRAIN_SHARED bool tryLock(int& lock) {
#ifdef __CUDA_ARCH__
    const bool taken = atomicExch(&lock, 1) == 0;
    if (taken) {
        __threadfence();
    }
    return taken;
#else
    return std::atomic_ref(lock).exchange(1, std::memory_order_acquire) == 0;
#endif
}

REFRAIN_SHARED void unlock(int& lock) {
#ifdef __CUDA_ARCH__
    __threadfence();
    atomicExch(&lock, 0);
#else
    std::atomic_ref(lock).store(0, std::memory_order_release);
#endif
}

} // namespace refrain::kernels
