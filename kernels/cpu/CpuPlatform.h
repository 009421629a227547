// Memory and parallel loops on the CPU, for the shared preparation code.
#pragma once

#include "kernels/api/Profile.h"
#include "kernels/common/Interruption.h"
#include "kernels/common/LedgerReader.h"
#include "kernels/cpu/Arena.h"
#include "kernels/cpu/SimdKernels.h"
#include "kernels/cpu/ThreadPool.h"

#include <algorithm>

namespace refrain::kernels::cpu {

class CpuPlatform {
public:
    using GapFunction = GapKernel;

    static constexpr int widestTile = 1024;
    static constexpr int padding = widestTile + 256;

    static constexpr bool interleavesRecords = false;

    /// Memory that is freed with this, and not only with the platform.
    class Scratch {
    public:
        explicit Scratch(const CpuPlatform& /*platform*/) {}

        template <typename T>
        T* allocate(std::int64_t count) {
            return static_cast<T*>(m_arena.allocate(static_cast<std::size_t>(count) * sizeof(T)));
        }

    private:
        Arena m_arena;
    };

    CpuPlatform(const SimdKernels& kernels, int threads, std::stop_token stop)
        : m_kernels(kernels), m_stop(std::move(stop)), m_pool(threads) {}

    [[nodiscard]] GapFunction gapFunction() const { return m_kernels.directGap; }

    [[nodiscard]] int threads() const { return m_pool.size(); }
    [[nodiscard]] const std::stop_token& stopToken() const { return m_stop; }

    /// Sixteen multiply-adds a group, each rounded twice where there is no fused instruction, and the operands.
    [[nodiscard]] static float screenEpsilon() { return 0x1.4p-20F; }

    /// Uninitialised, so that the threads that fill the pages are the ones that fault them in.
    template <typename T>
    T* allocate(std::int64_t count) {
        return m_memory.allocate<T>(count);
    }

    template <typename T>
    void upload(std::span<const T> from, T* to) {
        forEachPart({0, std::ssize(from)}, 1, m_stop,
                    [&](Range part) { std::copy_n(from.begin() + part.begin, part.size(), to + part.begin); });
    }

    template <typename T>
    static void download(const T* from, std::span<T> to) {
        std::copy_n(from, to.size(), to.begin());
    }

    template <typename Function>
    void forEach(Range range, std::int64_t costPerItem, const Function& function) {
        forEachUnless(m_stop, range, costPerItem, function);
    }

    void moments(const double* values, int length, double scale, Range range, double* mean, double* squares) {
        forEachPart(range, length / 4, m_stop, [&](Range part) {
            m_kernels.moments(values + part.begin, length, scale, static_cast<int>(part.size()), mean + part.begin,
                              squares + part.begin);
        });
    }

    static void expect(const LedgerReader<GapFunction>& /*reader*/) {}

    Profile collect(LedgerReader<GapFunction> reader) {
        const auto entries = static_cast<std::size_t>(reader.items() * reader.join.neighbours);
        Profile profile;
        // Stop waits for this, and touching fresh memory is slow.
        m_pool.run(2, [&](std::int64_t member, int /*thread*/) {
            member == 0 ? profile.distance.resize(entries) : profile.index.resize(entries);
        });
        reader.distances = profile.distance.data();
        reader.indices = profile.index.data();
        forEachUnless(reader.direct ? m_stop : std::stop_token(), {0, reader.items()},
                      reader.join.neighbours * (reader.direct ? 16 + reader.join.window / 4 : 16), reader);
        if (!reader.hasIndices()) {
            profile.index = std::vector<std::int64_t>();
        }
        return profile;
    }

    /// `function(part)`, on parts that start a multiple of 32 into the range.
    template <typename Function>
    void forEachPart(Range range, std::int64_t costPerItem, const Function& function) {
        forEachPart(range, costPerItem, m_stop, function);
    }

    /// `function(item, thread)`, for items that are each a good deal of work.
    template <typename Function>
    void forEachOnThreads(std::int64_t items, const Function& function) {
        m_pool.run(items, [&](std::int64_t item, int thread) {
            throwIfStopped(m_stop);
            function(item, thread);
        });
    }

private:
    template <typename Function>
    void forEachUnless(const std::stop_token& stop, Range range, std::int64_t costPerItem, const Function& function) {
        forEachPart(range, costPerItem, stop, [&function](Range part) {
            const Function local = function; // The compiler can then keep its pointers in registers.
            for (std::int64_t item = part.begin; item < part.end; ++item) {
                local(item);
            }
        });
    }

    template <typename Function>
    void forEachPart(Range range, std::int64_t costPerItem, const std::stop_token& stop, const Function& function) {
        constexpr std::int64_t costPerPart = 1 << 17;
        const std::int64_t partSize = (costPerPart / (costPerItem + 1) / 32 + 1) * 32;
        m_pool.run((range.size() + partSize - 1) / partSize, [&](std::int64_t part, int /*thread*/) {
            throwIfStopped(stop);
            function(range.within({range.begin + part * partSize, range.begin + (part + 1) * partSize}));
        });
    }

    const SimdKernels& m_kernels;
    std::stop_token m_stop;
    Scratch m_memory{*this};
    ThreadPool m_pool;
};

} // namespace refrain::kernels::cpu
