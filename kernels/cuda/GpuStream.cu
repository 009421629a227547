#include "kernels/cuda/GpuStream.cuh"

#include <cstdint>
#include <map>
#include <mutex>
#include <utility>

namespace refrain::kernels::cuda {
namespace {

/// Mapping GPU memory takes longer than a small job does, so this much is kept for the next one.
constexpr std::uint64_t bytesKeptBetweenJobs = std::uint64_t{1} << 30;

/// Null where the driver has no pools. The pool is ours, so a host program's own settings are left alone.
cudaMemPool_t poolOf(int ordinal) {
    static std::mutex mutex;
    static std::map<int, cudaMemPool_t> pools;
    const std::lock_guard lock(mutex);
    if (const auto known = pools.find(ordinal); known != pools.end()) {
        return known->second;
    }
    int supported = 0;
    check(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, ordinal), "starting");
    cudaMemPool_t pool = nullptr;
    if (supported != 0) {
        cudaMemPoolProps properties{};
        properties.allocType = cudaMemAllocationTypePinned;
        properties.location = {cudaMemLocationTypeDevice, ordinal};
        check(cudaMemPoolCreate(&pool, &properties), "starting");
        std::uint64_t kept = bytesKeptBetweenJobs;
        check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), "starting");
    }
    return pools[ordinal] = pool;
}

} // namespace

GpuStream::GpuStream(int ordinal) : m_ordinal(ordinal) {
    check(cudaSetDevice(ordinal), "starting");
    m_pool = poolOf(ordinal);
    check(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking), "starting");
}

GpuStream::~GpuStream() {
    // After a failed launch these calls fail too, and the error has been reported already.
    m_memory.release();
    cudaStreamSynchronize(m_stream);
    cudaStreamDestroy(m_stream);
    cudaGetLastError();
}

cudaStream_t GpuStream::get() const {
    check(cudaSetDevice(m_ordinal), "starting");
    return m_stream;
}

void GpuStream::Scratch::release() {
    cudaSetDevice(m_owner.m_ordinal);
    for (void* allocation : std::exchange(m_allocations, {})) {
        m_owner.m_pool != nullptr ? cudaFreeAsync(allocation, m_owner.m_stream) : cudaFree(allocation);
    }
}

void* GpuStream::Scratch::allocateBytes(std::size_t bytes) {
    const cudaStream_t stream = m_owner.get();
    m_allocations.reserve(m_allocations.size() + 1);
    void* allocation = nullptr;
    check(m_owner.m_pool != nullptr ? cudaMallocFromPoolAsync(&allocation, bytes, m_owner.m_pool, stream)
                                    : cudaMalloc(&allocation, bytes),
          "allocating memory");
    m_allocations.push_back(allocation);
    return allocation;
}

} // namespace refrain::kernels::cuda
