// Moves large arrays between ordinary host memory and a GPU.
//
// The driver stages such copies on one thread, at a fraction of the bus's speed. Here a few threads fill or empty a
// page-locked buffer, which is kept for later jobs because locking it takes longer than a copy does.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace refrain::kernels::cuda {

class HostCopier {
public:
    HostCopier() = default;
    ~HostCopier();

    HostCopier(const HostCopier&) = delete;
    HostCopier& operator=(const HostCopier&) = delete;

    /// `from` may be changed as soon as this returns.
    void upload(const void* from, void* to, std::size_t bytes, cudaStream_t stream);

    /// Waits for the stream.
    void download(const void* from, void* to, std::size_t bytes, cudaStream_t stream);

private:
    bool isWorthStaging(std::size_t bytes);

    std::byte* m_buffer = nullptr;
};

} // namespace refrain::kernels::cuda
