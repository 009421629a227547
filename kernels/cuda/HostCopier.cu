#include "kernels/cpu/HelperThreads.h"
#include "kernels/cuda/Check.cuh"
#include "kernels/cuda/HostCopier.cuh"

#include <algorithm>
#include <cstring>

namespace refrain::kernels::cuda {
namespace {

constexpr std::size_t bufferBytes = std::size_t{8} << 20;
constexpr std::size_t bytesPerTask = std::size_t{1} << 18;

struct SpareBuffers {
    std::mutex mutex;
    std::vector<std::byte*> buffers;
};

SpareBuffers& spareBuffers() {
    static SpareBuffers spare;
    return spare;
}

/// Null when no memory can be locked.
std::byte* takeBuffer() {
    SpareBuffers& spare = spareBuffers();
    const std::lock_guard lock(spare.mutex);
    void* buffer = nullptr;
    if (!spare.buffers.empty()) {
        buffer = spare.buffers.back();
        spare.buffers.pop_back();
    } else if (cudaHostAlloc(&buffer, bufferBytes, cudaHostAllocPortable) != cudaSuccess) {
        cudaGetLastError();
        return nullptr;
    }
    return static_cast<std::byte*>(buffer);
}

void copyOnThreads(const std::byte* from, std::byte* to, std::size_t bytes) {
    const auto tasks = static_cast<std::int64_t>((bytes + bytesPerTask - 1) / bytesPerTask);
    cpu::runOnHelpers(cpuDevice().cores, tasks, [&](std::int64_t task, int /*thread*/) {
        const std::size_t first = task * bytesPerTask;
        std::memcpy(to + first, from + first, std::min(bytesPerTask, bytes - first));
    });
}

} // namespace

HostCopier::~HostCopier() {
    if (m_buffer != nullptr) {
        const std::lock_guard lock(spareBuffers().mutex);
        spareBuffers().buffers.push_back(m_buffer);
    }
}

bool HostCopier::isWorthStaging(std::size_t bytes) {
    if (bytes < 8 * bytesPerTask) {
        return false;
    }
    if (m_buffer == nullptr) {
        m_buffer = takeBuffer();
    }
    return m_buffer != nullptr;
}

void HostCopier::upload(const void* from, void* to, std::size_t bytes, cudaStream_t stream) {
    if (!isWorthStaging(bytes)) {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream), "receiving data");
        return;
    }
    for (std::size_t first = 0; first < bytes; first += bufferBytes) {
        const std::size_t part = std::min(bufferBytes, bytes - first);
        check(cudaStreamSynchronize(stream), "computing"); // The last part may still be leaving the buffer.
        copyOnThreads(static_cast<const std::byte*>(from) + first, m_buffer, part);
        check(cudaMemcpyAsync(static_cast<std::byte*>(to) + first, m_buffer, part, cudaMemcpyHostToDevice, stream),
              "receiving data");
    }
}

void HostCopier::download(const void* from, void* to, std::size_t bytes, cudaStream_t stream) {
    const bool staged = isWorthStaging(bytes);
    const std::size_t most = staged ? bufferBytes : bytes;
    for (std::size_t first = 0; first < bytes; first += most) {
        const std::size_t part = std::min(most, bytes - first);
        check(cudaMemcpyAsync(staged ? m_buffer : to, static_cast<const std::byte*>(from) + first, part,
                              cudaMemcpyDeviceToHost, stream),
              "computing");
        check(cudaStreamSynchronize(stream), "computing");
        if (staged) {
            copyOnThreads(m_buffer, static_cast<std::byte*>(to) + first, part);
        }
    }
}

} // namespace refrain::kernels::cuda
