#include "kernels/multichannel/ChannelProfile.h"

#include "kernels/common/Interruption.h"
#include "kernels/cpu/Arena.h"
#include "kernels/multichannel/ChannelBounds.h"
#include "kernels/multichannel/ChannelFacts.h"
#include "kernels/multichannel/ChannelSchedule.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace refrain::kernels {
namespace {

using channels::Bound;
using channels::ChannelBackend;
using channels::ChannelBounds;
using channels::ChannelView;
using channels::Rewalked;
using channels::tileWidth;

class CpuChannels final : public ChannelBackend {
public:
    CpuChannels(const ChannelView& view, cpu::ThreadPool& pool, std::stop_token stop)
        : m_view(view), m_bounds(ChannelBounds::describe(view)), m_pool(pool), m_stop(std::move(stop)) {
        m_view.bars = static_cast<double*>(m_arena.allocate(view.entries() * sizeof(double)));
        m_bounds.values = static_cast<float*>(m_arena.allocate(m_bounds.size() * sizeof(float)));
        for (float** array : {&m_leaps.bases, &m_leaps.slacks, &m_leaps.bars}) {
            *array = static_cast<float*>(m_arena.allocate(m_bounds.entries() * sizeof(float)));
        }
        forEach(m_bounds.entries(), 4096, [this](std::int64_t entry) { m_bounds.prepare(m_view, entry); });
        pickForLeaps(Bound::Base, m_leaps.bases, std::ranges::min);
        pickForLeaps(Bound::StepSlack, m_leaps.slacks, std::ranges::max);
    }

    void walk(std::span<const Tile> tiles) override {
        refreshBars(tiles);
        forEach(std::ssize(tiles), 1, [&](std::int64_t item) { walkChannelTile(m_view, tiles[item]); });
    }

    std::optional<Rewalked> screen(std::span<const Tile> tiles) override {
        refreshBars(tiles);
        std::atomic<std::int64_t> stretches = 0;
        std::atomic<std::int64_t> pairs = 0;
        forEach(std::ssize(tiles), 1, [&](std::int64_t item) {
            const Rewalked rewalked = screenChannelTile(m_view, m_bounds, m_leaps, tiles[item]);
            stretches += rewalked.stretches;
            pairs += rewalked.pairs;
        });
        return Rewalked{stretches, pairs};
    }

    void collect() override {} // The keys are the host's own.
    [[nodiscard]] std::size_t parallelTiles() const override { return 4 * static_cast<std::size_t>(m_pool.size()); }

private:
    template <typename Function>
    void forEach(std::int64_t count, std::int64_t atOnce, const Function& function) {
        m_pool.run((count + atOnce - 1) / atOnce, [&](std::int64_t part, int /*thread*/) {
            throwIfStopped(m_stop);
            for (std::int64_t item = part * atOnce; item < std::min((part + 1) * atOnce, count); ++item) {
                function(item);
            }
        });
    }

    template <typename Pick>
    void pickForLeaps(Bound bound, float* picked, const Pick& pick) {
        const std::int64_t pitch = m_bounds.pitch;
        forEach(m_bounds.channels, 1, [&](std::int64_t channel) {
            float* own = picked + channel * pitch;
            std::copy_n(m_bounds.of(bound, static_cast<int>(channel)), pitch, own);
            for (int rows = 1; rows < channels::leapRows; rows *= 2) {
                for (std::int64_t i = 0; i < pitch - rows; ++i) {
                    own[i] = pick(own[i], own[i + rows]);
                }
            }
        });
    }

    void refreshBars(std::span<const Tile> next) {
        if (m_refreshPace.isDueBefore(next, m_view.windows)) {
            forEach(m_view.entries(), 4096, [this](std::int64_t entry) { m_bounds.refreshBar(m_view, entry); });
            pickForLeaps(Bound::Bar, m_leaps.bars, std::ranges::max);
        }
    }

    ChannelView m_view;
    ChannelBounds m_bounds;
    channels::LeapBounds m_leaps;
    cpu::Arena m_arena;
    cpu::ThreadPool& m_pool;
    std::stop_token m_stop;
    channels::RefreshPace m_refreshPace;
};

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
    channels::visitAllPairs(*backend, view, options.stop, onProgress);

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
