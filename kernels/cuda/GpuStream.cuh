// One job's stream on one GPU, and the memory that the job owns.
#pragma once

#include "kernels/common/Interruption.h"
#include "kernels/common/Pace.h"
#include "kernels/cuda/Check.cuh"
#include "kernels/cuda/HostCopier.cuh"

#include <cstddef>
#include <span>
#include <vector>

namespace refrain::kernels::cuda {

class GpuStream {
public:
    /// Memory that is freed with this, once the stream's earlier work is done. It must not outlive the stream.
    class Scratch {
    public:
        explicit Scratch(const GpuStream& stream) : m_owner(stream) {}
        ~Scratch() { release(); }

        Scratch(const Scratch&) = delete;
        Scratch& operator=(const Scratch&) = delete;

        /// Uninitialised.
        template <typename T>
        T* allocate(std::int64_t count) {
            return static_cast<T*>(allocateBytes(static_cast<std::size_t>(count) * sizeof(T)));
        }

        void release();

    private:
        void* allocateBytes(std::size_t bytes);

        const GpuStream& m_owner;
        std::vector<void*> m_allocations;
    };

    explicit GpuStream(int ordinal);
    ~GpuStream();

    GpuStream(const GpuStream&) = delete;
    GpuStream& operator=(const GpuStream&) = delete;

    /// Also makes the GPU current, since a join may be used from any one thread at a time.
    [[nodiscard]] cudaStream_t get() const;

    /// Uninitialised, and freed with the stream.
    template <typename T>
    T* allocate(std::int64_t count) {
        return m_memory.allocate<T>(count);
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

    /// Calls `launch` on parts of `range` that are sized by how long the last one took. Each is whole blocks of items.
    /// `costPerItem` is a first guess, in FP64 operations.
    template <typename Launch>
    void inShortLaunches(Range range, std::int64_t costPerItem, const std::stop_token& stop, const Launch& launch) {
        constexpr std::int64_t block = 1024;
        Pace pace(0x1p28 / static_cast<double>(costPerItem), block);
        for (Range part{range.begin, range.begin}; part.end < range.end;) {
            throwIfStopped(stop);
            part = range.within({part.end, part.end + (static_cast<std::int64_t>(pace.batch()) / block + 1) * block});
            pace.time(static_cast<double>(part.size()), [&] {
                launch(part);
                wait();
            });
        }
    }

private:
    int m_ordinal;
    cudaMemPool_t m_pool = nullptr;
    cudaStream_t m_stream = nullptr;
    Scratch m_memory{*this};
    HostCopier m_copier;
};

} // namespace refrain::kernels::cuda
