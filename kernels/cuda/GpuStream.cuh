// One job's stream on one GPU, and the memory that the job owns.
#pragma once

#include "kernels/cuda/Check.cuh"
#include "kernels/cuda/HostCopier.cuh"

#include <cstddef>
#include <span>
#include <vector>

namespace refrain::kernels::cuda {

class GpuStream {
public:
    explicit GpuStream(int ordinal);
    ~GpuStream();

    GpuStream(const GpuStream&) = delete;
    GpuStream& operator=(const GpuStream&) = delete;

    /// Also makes the GPU current, since a join may be used from any one thread at a time.
    [[nodiscard]] cudaStream_t get() const;

    /// Uninitialised, and freed with the stream.
    template <typename T>
    T* allocate(std::int64_t count) {
        return static_cast<T*>(allocateBytes(static_cast<std::size_t>(count) * sizeof(T)));
    }

    /// `from` may be changed as soon as this returns.
    template <typename T>
    void upload(std::span<const T> from, T* to) {
        m_copier.upload(from.data(), to, from.size_bytes(), get());
    }

    /// Waits for all earlier work.
    template <typename T>
    void download(const T* from, std::span<T> to) {
        m_copier.download(from, to.data(), to.size_bytes(), get());
    }

    void wait() const { check(cudaStreamSynchronize(get()), "computing"); }

private:
    void* allocateBytes(std::size_t bytes);

    int m_ordinal;
    cudaMemPool_t m_pool = nullptr;
    cudaStream_t m_stream = nullptr;
    std::vector<void*> m_allocations;
    HostCopier m_copier;
};

} // namespace refrain::kernels::cuda
