// What the generated wrappers of Hopper's `wgmma` need around them. Such code runs only if built for sm_90a.
//
//     mma::beginGroupProducts(sums);
//     mma::GroupF16M64N64K16F32::multiplyAdd(sums[0], a, b);
//     mma::awaitGroupProducts(sums);
//
// The four warps of a group make each call together. Warp w holds rows 16w to 16w + 15 of A and of the sum, laid out as
// for `mma.sync`. Neither may be touched between the first call and the last.
#pragma once

#include "kernels/mma/Fragment.cuh"

#include <cstdint>

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define REFRAIN_ON_HOPPER(...) asm volatile(__VA_ARGS__)
#else
#define REFRAIN_ON_HOPPER(...) __trap()
#endif

namespace refrain::kernels::mma {

inline constexpr int groupWarps = 4;

/// B in shared memory, in blocks of 128 bytes that hold 16 bytes of each of eight columns.
struct SharedMatrix {
    std::uint64_t descriptor;

    /// The steps, in bytes, are to the block with the rest of the same columns, and to that with the next columns.
    __device__ __forceinline__ SharedMatrix(const void* first, unsigned stepInDepth, unsigned stepInColumns)
        : descriptor((static_cast<unsigned>(__cvta_generic_to_shared(first)) >> 4 & 0x3FFF) | stepInDepth >> 4 << 16 |
                     std::uint64_t{stepInColumns >> 4} << 32) {}

    [[nodiscard]] __device__ __forceinline__ SharedMatrix movedBy(unsigned bytes) const {
        SharedMatrix moved = *this;
        moved.descriptor += bytes >> 4;
        return moved;
    }
};

/// Each thread that wrote part of a SharedMatrix calls this, before the barrier that precedes its use.
__device__ __forceinline__ void publishToGroupProducts() {
    REFRAIN_ON_HOPPER("fence.proxy.async.shared::cta;" :: : "memory");
}

/// Keeps the compiler from moving uses of the sums across this point.
template <int count, int sumCount>
__device__ __forceinline__ void pin(Fragment<Element::F32, count> (&sums)[sumCount]) {
#pragma unroll
    for (auto& sum : sums) {
#pragma unroll
        for (float& value : sum.registers) {
            asm volatile("" : "+f"(value));
        }
    }
}

template <typename Sums>
__device__ __forceinline__ void beginGroupProducts(Sums& sums) {
    pin(sums);
    REFRAIN_ON_HOPPER("wgmma.fence.sync.aligned;" :: : "memory");
}

/// Other work may come between these two.
__device__ __forceinline__ void commitGroupProducts() {
    REFRAIN_ON_HOPPER("wgmma.commit_group.sync.aligned;" :: : "memory");
}

template <typename Sums>
__device__ __forceinline__ void awaitCommittedProducts(Sums& sums) {
    REFRAIN_ON_HOPPER("wgmma.wait_group.sync.aligned 0;" :: : "memory");
    pin(sums);
}

template <typename Sums>
__device__ __forceinline__ void awaitGroupProducts(Sums& sums) {
    commitGroupProducts();
    awaitCommittedProducts(sums);
}

} // namespace refrain::kernels::mma
