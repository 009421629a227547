// Memory and parallel loops on a GPU, for the shared preparation code.
#pragma once

#include "kernels/api/Profile.h"
#include "kernels/common/Interruption.h"
#include "kernels/common/LedgerReader.h"
#include "kernels/cuda/ForEach.cuh"
#include "kernels/cuda/GpuStream.cuh"

#include <algorithm>
#include <future>

namespace refrain::kernels::cuda {

struct ThreadGap {
    /// In pieces of a fixed length, whose loads then overlap.
    REFRAIN_SHARED double operator()(NormalisedWindow a, NormalisedWindow b, int window) const {
        constexpr int piece = 16;
        double gap = 0;
        for (; window >= piece; window -= piece, a.values += piece, b.values += piece) {
            gap += directGap(a, b, piece);
        }
        return gap + directGap(a, b, window);
    }
};

struct StoreMoments {
    const double* values;
    int length;
    double scale;
    double* mean;
    double* squares;

    REFRAIN_SHARED void operator()(std::int64_t i) const {
        const Moments moments = momentsOf(values + i, length, scale);
        mean[i] = moments.mean;
        squares[i] = moments.squares;
    }
};

class GpuPlatform : public GpuStream {
public:
    using GapFunction = ThreadGap;

    /// The widest tile, its stagger twice over, and some laps.
    static constexpr int padding = 8192 + 2 * 4096 + 512;

    static constexpr bool interleavesRecords = true;

    GpuPlatform(const Device& device, std::stop_token stop)
        : GpuStream(device.ordinal), m_tensorEpsilon(tensorEpsilonOf(device)),
          m_needsShortLaunches(device.needsShortLaunches), m_stop(std::move(stop)) {}

    [[nodiscard]] static GapFunction gapFunction() { return {}; }

    [[nodiscard]] float screenEpsilon() const { return m_tensorEpsilon; }

    template <typename T>
    void upload(std::span<const T> from, T* to) {
        inParts({0, std::ssize(from)}, itemsPerCopy, m_stop,
                [&](Range part) { GpuStream::upload(from.subspan(part.begin, part.size()), to + part.begin); });
    }

    template <typename Function>
    void forEach(Range range, std::int64_t costPerItem, const Function& function) {
        forEachUnless(m_stop, range, costPerItem, function);
    }

    /// `launch(part)` starts a kernel of its own. A part starts a multiple of 32 into the range.
    template <typename Launch>
    void forEachPart(Range range, std::int64_t costPerItem, const Launch& launch) {
        forEachPart(range, costPerItem, m_stop, launch);
    }

    void moments(const double* values, int length, double scale, Range range, double* mean, double* squares) {
        forEach(range, length, StoreMoments{values, length, scale, mean, squares});
    }

    /// Touching fresh pages takes as long as a fifth of a job, so another thread does it while the GPU works.
    void expect(const LedgerReader<GapFunction>& reader) {
        const auto entries = static_cast<std::size_t>(reader.items() * reader.join.neighbours);
        const std::size_t indices = reader.hasIndices() ? entries : 0;
        m_blank = std::async(entries < 1 << 16 ? std::launch::deferred : std::launch::async, [entries, indices] {
            return Profile{std::vector<double>(entries), std::vector<std::int64_t>(indices)};
        });
    }

    Profile collect(LedgerReader<GapFunction> reader) {
        const std::int64_t each = reader.join.neighbours;
        const std::int64_t itemsAtOnce = std::min(reader.items(), itemsPerCopy / each);
        if (m_distances == nullptr) {
            m_indices = allocate<std::int64_t>(itemsAtOnce * each);
            m_distances = allocate<double>(itemsAtOnce * each);
        }
        reader.distances = m_distances;
        reader.indices = m_indices;
        const std::stop_token stop = reader.direct ? m_stop : std::stop_token();
        if (!m_blank.valid()) {
            expect(reader);
        }
        Profile profile = m_blank.get();
        inParts({0, reader.items()}, itemsAtOnce, stop, [&](Range part) {
            reader.firstItem = part.begin;
            forEachUnless(stop, part, each * (reader.direct ? reader.join.window : 1), reader);
            download(m_distances, std::span(profile.distance).subspan(part.begin * each, part.size() * each));
            if (reader.hasIndices()) {
                download(m_indices, std::span(profile.index).subspan(part.begin * each, part.size() * each));
            }
        });
        return profile;
    }

private:
    static constexpr std::int64_t itemsPerCopy = 1 << 22;

    template <typename Function>
    void forEachUnless(const std::stop_token& stop, Range range, std::int64_t costPerItem, const Function& function) {
        forEachPart(range, costPerItem, stop, [&](Range part) { launchForEach(get(), part, function); });
    }

    /// Waits now and then, so that the work queued ahead of a stop is short.
    template <typename Launch>
    void forEachPart(Range range, std::int64_t costPerItem, const std::stop_token& stop, const Launch& launch) {
        constexpr std::int64_t costBetweenWaits = std::int64_t{1} << 31;
        constexpr std::int64_t fewestItems = 1 << 16;
        if (m_needsShortLaunches) {
            inShortLaunches(range, costPerItem, stop, launch);
            return;
        }
        inParts(range, std::max(costBetweenWaits / costPerItem / 32 * 32, fewestItems), stop, [&](Range part) {
            if (m_queuedCost >= costBetweenWaits) {
                wait();
                m_queuedCost = 0;
            }
            launch(part);
            m_queuedCost += part.size() * costPerItem;
        });
    }

    float m_tensorEpsilon;
    bool m_needsShortLaunches;
    std::stop_token m_stop;
    std::int64_t m_queuedCost = 0;
    double* m_distances = nullptr;
    std::int64_t* m_indices = nullptr;
    std::future<Profile> m_blank;
};

} // namespace refrain::kernels::cuda
