#include "kernels/multichannel/ChannelProfile.h"

#include "kernels/common/Interruption.h"
#include "kernels/multichannel/ChannelFacts.h"
#include "kernels/multichannel/ChannelWalk.h"

#include <chrono>
#include <limits>
#include <numeric>
#include <random>

namespace refrain::kernels {
namespace {

using channels::ChannelBackend;
using channels::ChannelView;
using channels::tileWidth;

class CpuChannels final : public ChannelBackend {
public:
    CpuChannels(const ChannelView& view, cpu::ThreadPool& pool, std::stop_token stop)
        : m_view(view), m_bars(view.entries()), m_pool(pool), m_stop(std::move(stop)) {
        m_view.bars = m_bars.data();
    }

    void walk(std::span<const Tile> tiles) override {
        for (std::int64_t entry = 0; entry < m_view.entries(); ++entry) {
            m_view.refreshBar(entry);
        }
        m_pool.run(std::ssize(tiles), [&](std::int64_t item, int /*thread*/) {
            throwIfStopped(m_stop);
            walkChannelTile(m_view, tiles[item]);
        });
    }

    void collect() override {} // The keys are the host's own.
    [[nodiscard]] std::size_t parallelTiles() const override { return 4 * static_cast<std::size_t>(m_pool.size()); }

private:
    ChannelView m_view;
    std::vector<double> m_bars;
    cpu::ThreadPool& m_pool;
    std::stop_token m_stop;
};

/// Bands go in shuffled order and in growing batches, so that the bars tighten early.
void walkBands(ChannelBackend& backend, const ChannelView& view, const std::stop_token& stop,
               const std::function<void(double)>& onProgress) {
    std::vector<std::int64_t> bands;
    for (std::int64_t first = exclusionZone(view.window) + 1; first < view.windows; first += tileWidth) {
        bands.push_back(first);
    }
    std::shuffle(bands.begin(), bands.end(), std::mt19937(static_cast<unsigned>(bands.size())));
    const int height = std::clamp(4 * view.window, 256, 4096);
    std::size_t batch = backend.parallelTiles();
    std::vector<Tile> tiles;
    for (std::size_t dealt = 0; dealt < bands.size() || !tiles.empty();) {
        throwIfStopped(stop);
        for (; dealt < bands.size() && tiles.size() < batch; ++dealt) {
            appendWalkTiles(tiles, {{0, view.windows}, {bands[dealt], bands[dealt] + tileWidth}}, view.windows,
                            tileWidth, height);
        }
        const std::size_t count = std::min(batch, tiles.size());
        const auto began = std::chrono::steady_clock::now();
        backend.walk(std::span(tiles).last(count));
        tiles.resize(tiles.size() - count);
        batch += std::chrono::steady_clock::now() - began < std::chrono::milliseconds(60) ? batch / 4 : 0;
        if (onProgress) {
            onProgress(static_cast<double>(dealt) / static_cast<double>(bands.size()));
        }
    }
    backend.collect();
}

double directMean(const ChannelView& view, int count, Position i, Position j) {
    std::vector<double> distances;
    for (int channel = 0; channel < view.channels; ++channel) {
        if (std::isfinite(view.of(channels::Base, channel)[i] + view.of(channels::Base, channel)[j])) {
            distances.push_back(std::sqrt(2.0 * view.window * view.measuredGap(channel, i, j)));
        }
    }
    std::ranges::sort(distances);
    return std::accumulate(distances.begin(), distances.begin() + count, 0.0) / count;
}

} // namespace

std::vector<Profile> channelProfiles(const ChannelProblem& problem, const Device& device, const JoinOptions& options,
                                     const std::function<void(double)>& onProgress) {
    const std::int64_t length = problem.channels.empty() ? 0 : std::ssize(problem.channels.front());
    if (problem.window < 2 || problem.window > length || length > longestSeries ||
        problem.channels.size() > mostChannels ||
        std::ranges::any_of(problem.channels, [&](auto channel) { return std::ssize(channel) != length; })) {
        throw std::invalid_argument("The channels must be few, equally long, and no shorter than the window.");
    }
    cpu::ThreadPool pool(options.threads > 0 ? options.threads : cpuDevice().cores);
    ChannelView view{.pitch = length + tileWidth,
                     .windows = static_cast<Position>(length - problem.window + 1),
                     .channels = static_cast<int>(problem.channels.size()),
                     .window = static_cast<int>(problem.window)};
    const std::vector<double> facts = channels::measureChannels(problem, view.pitch, pool, options.stop);
    std::vector<std::uint64_t> keys(view.entries(), emptyKey);
    view.facts = facts.data();
    view.keys = keys.data();
    const std::unique_ptr<ChannelBackend> backend = device.kind == DeviceKind::Gpu
                                                        ? channels::openGpuChannels(view, device)
                                                        : std::make_unique<CpuChannels>(view, pool, options.stop);
    walkBands(*backend, view, options.stop, onProgress);

    std::vector<Profile> profiles(
        problem.channels.size(),
        {std::vector(view.windows, std::numeric_limits<double>::infinity()), std::vector(view.windows, noNeighbour)});
    pool.run(view.windows, [&](std::int64_t i, int /*thread*/) {
        throwIfStopped(options.stop);
        for (int k = 0; k < view.channels; ++k) {
            if (const std::uint64_t key = keys[k * view.pitch + i]; key != emptyKey) {
                profiles[k].index[i] = indexPart(key);
                profiles[k].distance[i] = directMean(view, k + 1, static_cast<Position>(i), indexPart(key));
            }
        }
    });
    return profiles;
}

} // namespace refrain::kernels
