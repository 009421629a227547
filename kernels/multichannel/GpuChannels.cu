#include "kernels/cuda/GpuStream.cuh"
#include "kernels/multichannel/ChannelScreen.h"

namespace refrain::kernels::channels {
namespace {

constexpr int blockThreads = 128;

struct StretchTally {
    unsigned long long stretches;
    unsigned long long pairs;
};

struct StretchQueue {
    Tile* stretches = nullptr;
    StretchTally* tally = nullptr; ///< Also counts those that found no room.
    std::int64_t capacity = 0;
};

__device__ std::int64_t threadNumber() {
    return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__global__ void prepareBounds(ChannelView view, const __grid_constant__ ChannelBounds bounds) {
    if (threadNumber() < bounds.entries()) {
        bounds.prepare(view, threadNumber());
    }
}

__global__ void refreshBars(ChannelView view, const __grid_constant__ ChannelBounds bounds) {
    if (threadNumber() < view.entries()) {
        bounds.refreshBar(view, threadNumber());
    }
}

/// Each tile has `width` diagonals, and a thread for each.
__global__ __launch_bounds__(blockThreads) void walkTiles(ChannelView view, const Tile* tiles, std::int64_t count,
                                                          int width) {
    if (threadNumber() / width < count) {
        const Tile tile = tiles[threadNumber() / width];
        ChannelWalk<1>(view).run(tile.rowBegin, tile.rowEnd,
                                 tile.diagonalBegin + static_cast<Position>(threadNumber() % width));
    }
}

/// A thread takes a square of `Side` rows and diagonals at a time.
template <int Most, int Side>
__global__ __launch_bounds__(blockThreads) void screenTiles(const __grid_constant__ ChannelBounds bounds,
                                                            const Tile* tiles, std::int64_t count, StretchQueue queue) {
    constexpr int threads = tileWidth / Side;
    if (threadNumber() / threads >= count) {
        return;
    }
    const Tile tile = tiles[threadNumber() / threads];
    const Position diagonal = tile.diagonalBegin + static_cast<Position>(threadIdx.x % threads) * Side;
    ChannelScreen<Most, Side, Side>(bounds).run(tile.rowBegin, tile.rowEnd, diagonal, [&](const Tile& stretch) {
        const auto place = static_cast<std::int64_t>(atomicAdd(&queue.tally->stretches, 1));
        if (place < queue.capacity) {
            queue.stretches[place] = stretch;
            atomicAdd(&queue.tally->pairs, stretch.rowEnd - stretch.rowBegin);
        }
    });
}

class GpuChannels final : public ChannelBackend {
public:
    GpuChannels(const ChannelView& host, const Device& device)
        : m_stream(device.ordinal), m_view(host), m_bounds(ChannelBounds::describe(host)),
          m_hostKeys(host.keys, host.entries()),
          m_parallelTiles((device.needsShortLaunches ? 2 : 8) * static_cast<std::size_t>(device.cores)),
          m_needsShortLaunches(device.needsShortLaunches) {
        double* facts = m_stream.allocate<double>(host.entries() * FactCount);
        m_stream.upload(std::span(host.facts, host.entries() * FactCount), facts);
        m_view.facts = facts;
        m_view.keys = m_stream.allocate<std::uint64_t>(host.entries());
        m_stream.upload<std::uint64_t>(m_hostKeys, m_view.keys);
        m_view.bars = m_stream.allocate<double>(host.entries());
        m_bounds.values = m_stream.allocate<float>(m_bounds.size());
        launch(prepareBounds, m_bounds.entries(), m_view, m_bounds);
        m_queue.capacity = std::clamp<std::int64_t>(2 * host.entries(), 1 << 18, 1 << 22);
        m_queue.stretches = m_stream.allocate<Tile>(m_queue.capacity);
        m_queue.tally = m_stream.allocate<StretchTally>(1);
    }

    void walk(std::span<const Tile> tiles) override {
        begin(tiles);
        launch(walkTiles, std::ssize(tiles) * tileWidth, m_view, m_tiles, std::ssize(tiles), tileWidth);
        m_stream.wait();
    }

    std::optional<Rewalked> screen(std::span<const Tile> tiles) override {
        begin(tiles);
        cuda::check(cudaMemsetAsync(m_queue.tally, 0, sizeof(StretchTally), m_stream.get()), comparing);
        if (m_view.channels <= 2) {
            screenWith<2, 4>(std::ssize(tiles));
        } else if (m_view.channels <= 4) {
            screenWith<4, 4>(std::ssize(tiles));
        } else if (m_view.channels <= 12) {
            screenWith<12, 2>(std::ssize(tiles));
        } else {
            screenWith<mostChannels, 1>(std::ssize(tiles));
        }
        StretchTally tally{};
        m_stream.download(m_queue.tally, std::span(&tally, 1));
        const Rewalked rewalked{static_cast<std::int64_t>(tally.stretches), static_cast<std::int64_t>(tally.pairs)};
        if (rewalked.stretches > m_queue.capacity) {
            return std::nullopt;
        }
        const auto rewalk = [this](Range part) {
            launch(walkTiles, part.size(), m_view, m_queue.stretches + part.begin, part.size(), 1);
        };
        if (m_needsShortLaunches) {
            m_stream.inShortLaunches({0, rewalked.stretches}, m_view.channels * (3 * m_view.window + 1024), {}, rewalk);
        } else {
            rewalk({0, rewalked.stretches});
        }
        m_stream.wait();
        return rewalked;
    }

    void collect() override { m_stream.download(m_view.keys, m_hostKeys); }
    [[nodiscard]] std::size_t parallelTiles() const override { return m_parallelTiles; }
    [[nodiscard]] bool needsShortLaunches() const override { return m_needsShortLaunches; }

private:
    static constexpr const char* comparing = "comparing channels";

    template <typename Kernel, typename... Arguments>
    void launch(Kernel kernel, std::int64_t threads, const Arguments&... arguments) {
        kernel<<<static_cast<unsigned>(threads / blockThreads + 1), blockThreads, 0, m_stream.get()>>>(arguments...);
        cuda::checkLaunch(comparing);
    }

    template <int Most, int Side>
    void screenWith(std::int64_t tiles) {
        launch(screenTiles<Most, Side>, tiles * tileWidth / Side, m_bounds, m_tiles, tiles, m_queue);
    }

    void begin(std::span<const Tile> tiles) {
        if (tiles.size() > m_tileCapacity) {
            m_tileCapacity = 2 * tiles.size();
            m_tiles = m_stream.allocate<Tile>(static_cast<std::int64_t>(m_tileCapacity));
        }
        m_stream.upload(tiles, m_tiles);
        if (m_refreshPace.isDueBefore(tiles, m_view.windows)) {
            launch(refreshBars, m_view.entries(), m_view, m_bounds);
        }
    }

    cuda::GpuStream m_stream;
    ChannelView m_view;
    ChannelBounds m_bounds;
    std::span<std::uint64_t> m_hostKeys;
    std::size_t m_parallelTiles;
    bool m_needsShortLaunches;
    RefreshPace m_refreshPace;
    StretchQueue m_queue;
    Tile* m_tiles = nullptr;
    std::size_t m_tileCapacity = 0;
};

} // namespace

std::unique_ptr<ChannelBackend> openGpuChannels(const ChannelView& host, const Device& device) {
    return std::make_unique<GpuChannels>(host, device);
}

} // namespace refrain::kernels::channels
