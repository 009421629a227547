#include "kernels/multichannel/ChannelSchedule.h"

#include "kernels/common/Interruption.h"
#include "kernels/common/Pace.h"
#include "kernels/common/PathChooser.h"
#include "kernels/multichannel/ChannelBounds.h"

#include <random>
#include <utility>

namespace refrain::kernels::channels {
namespace {

/// In walked pairs.
constexpr double screenedPairCost = 0.25;
constexpr double rewalkedPairCost = 8;

/// Bands go in shuffled order and in growing batches, so that the bars tighten early.
class ChannelSchedule {
public:
    ChannelSchedule(ChannelBackend& backend, const ChannelView& view, const std::stop_token& stop)
        : m_backend(backend), m_view(view), m_stop(stop), m_parallel(static_cast<double>(backend.parallelTiles())),
          m_height(std::clamp(4 * view.window, 256,
                              backend.needsShortLaunches() ? 8192 / std::max(view.channels, 2) : 4096) /
                   tileRowMultiple * tileRowMultiple),
          m_chooser(16.0 * view.windows * view.channels * (rewalkedPairCost + view.window), false, view.window),
          m_walkPace(m_parallel), m_screenPace(m_parallel) {}

    void run(const std::function<void(double)>& onProgress) {
        // The screen's bands start on round diagonals. The one before them gives every window its first neighbour.
        const std::int64_t nearest = exclusionZone(m_view.window) + 1;
        deal(nearest);
        walk(std::exchange(m_tiles, {}));
        std::vector<std::int64_t> bands;
        for (std::int64_t first = (nearest / tileWidth + 1) * tileWidth; first < m_view.windows; first += tileWidth) {
            bands.push_back(first);
        }
        std::shuffle(bands.begin(), bands.end(), std::mt19937(static_cast<unsigned>(bands.size())));
        for (std::size_t dealt = 0; dealt < bands.size() || !m_tiles.empty();) {
            throwIfStopped(m_stop);
            const bool screens = m_view.window <= longestScreenedWindow && m_chooser.prefersScreen();
            const std::size_t batch = batchSize(screens);
            for (; dealt < bands.size() && m_tiles.size() < batch; ++dealt) {
                deal(bands[dealt]);
            }
            const std::span<const Tile> tiles = std::span(m_tiles).last(std::min(batch, m_tiles.size()));
            screens ? screen(tiles) : walk(tiles);
            m_tiles.resize(m_tiles.size() - tiles.size());
            if (onProgress) {
                onProgress(static_cast<double>(dealt) / static_cast<double>(bands.size()));
            }
        }
    }

private:
    [[nodiscard]] double pairsInTile() const { return 1.0 * tileWidth * m_height; }

    [[nodiscard]] std::size_t batchSize(bool screens) const {
        const double growing = m_chooser.allowance(m_chooser.pairsDone() / 4) / pairsInTile();
        return static_cast<std::size_t>(
            std::max(std::min(growing, (screens ? m_screenPace : m_walkPace).batch()), m_parallel));
    }

    void deal(std::int64_t diagonal) {
        appendWalkTiles(m_tiles, {{0, m_view.windows}, {diagonal, diagonal + tileWidth}}, m_view.windows, tileWidth,
                        m_height);
    }

    void walk(std::span<const Tile> tiles) {
        while (!tiles.empty()) {
            throwIfStopped(m_stop);
            const std::size_t count = std::min(batchSize(false), tiles.size());
            m_walkPace.time(static_cast<double>(count), [&] { m_backend.walk(tiles.first(count)); });
            m_chooser.walked(static_cast<double>(count) * pairsInTile());
            tiles = tiles.subspan(count);
        }
    }

    void screen(std::span<const Tile> tiles) {
        const auto count = static_cast<double>(tiles.size());
        std::optional<Rewalked> rewalked;
        m_screenPace.time(count, [&] { rewalked = m_backend.screen(tiles); });
        const double pairs = count * pairsInTile();
        if (!rewalked) {
            m_chooser.screened(0, screenedPairCost * pairs, false);
            walk(tiles);
            return;
        }
        const double starts = static_cast<double>(rewalked->stretches) * m_view.window;
        m_chooser.screened(
            pairs, screenedPairCost * pairs + rewalkedPairCost * static_cast<double>(rewalked->pairs) + starts, false);
    }

    ChannelBackend& m_backend;
    const ChannelView& m_view;
    const std::stop_token& m_stop;
    double m_parallel;
    int m_height;
    PathChooser m_chooser;
    Pace m_walkPace;
    Pace m_screenPace;
    std::vector<Tile> m_tiles;
};

} // namespace

void visitAllPairs(ChannelBackend& backend, const ChannelView& view, const std::stop_token& stop,
                   const std::function<void(double)>& onProgress) {
    ChannelSchedule(backend, view, stop).run(onProgress);
    backend.collect();
}

} // namespace refrain::kernels::channels
