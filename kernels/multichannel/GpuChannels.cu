#include "kernels/cuda/GpuStream.cuh"
#include "kernels/multichannel/ChannelWalk.h"

namespace refrain::kernels::channels {
namespace {

__global__ void refreshBars(ChannelView view) {
    const std::int64_t entry = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (entry < view.entries()) {
        view.refreshBar(entry);
    }
}

__global__ __launch_bounds__(tileWidth) void walkTiles(ChannelView view, const Tile* tiles) {
    const Tile tile = tiles[blockIdx.x];
    ChannelWalk<1>(view).run(tile.rowBegin, tile.rowEnd, tile.diagonalBegin + static_cast<Position>(threadIdx.x));
}

class GpuChannels final : public ChannelBackend {
public:
    GpuChannels(const ChannelView& host, const Device& device)
        : m_stream(device.ordinal), m_view(host), m_hostKeys(host.keys, host.entries()),
          m_parallelTiles(8 * static_cast<std::size_t>(device.cores)) {
        double* facts = m_stream.allocate<double>(host.entries() * FactCount);
        m_stream.upload(std::span(host.facts, host.entries() * FactCount), facts);
        m_view.facts = facts;
        m_view.keys = m_stream.allocate<std::uint64_t>(host.entries());
        m_stream.upload<std::uint64_t>(m_hostKeys, m_view.keys);
        m_view.bars = m_stream.allocate<double>(host.entries());
    }

    void walk(std::span<const Tile> tiles) override {
        if (tiles.size() > m_tileCapacity) {
            m_tileCapacity = 2 * tiles.size();
            m_tiles = m_stream.allocate<Tile>(static_cast<std::int64_t>(m_tileCapacity));
        }
        m_stream.upload(tiles, m_tiles);
        refreshBars<<<static_cast<unsigned>(m_view.entries() / 256 + 1), 256, 0, m_stream.get()>>>(m_view);
        walkTiles<<<static_cast<unsigned>(tiles.size()), tileWidth, 0, m_stream.get()>>>(m_view, m_tiles);
        cuda::checkLaunch("comparing channels");
        m_stream.wait();
    }

    void collect() override { m_stream.download(m_view.keys, m_hostKeys); }
    [[nodiscard]] std::size_t parallelTiles() const override { return m_parallelTiles; }

private:
    cuda::GpuStream m_stream;
    ChannelView m_view;
    std::span<std::uint64_t> m_hostKeys;
    std::size_t m_parallelTiles;
    Tile* m_tiles = nullptr;
    std::size_t m_tileCapacity = 0;
};

} // namespace

std::unique_ptr<ChannelBackend> openGpuChannels(const ChannelView& host, const Device& device) {
    return std::make_unique<GpuChannels>(host, device);
}

} // namespace refrain::kernels::channels
