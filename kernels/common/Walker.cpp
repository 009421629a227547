#include "kernels/common/Walker.h"

#include "kernels/common/Interruption.h"

#include <utility>

namespace refrain::kernels {
namespace {

int tallestTile(int window, bool checked) {
    const int tallest = 8 * std::clamp(window, 256, 2048);
    // Unchecked errors grow with the rows walked, and weigh most where short windows have small norms.
    return checked ? tallest : std::min(tallest, tileRowMultiple * std::clamp(window / 4, 1, 256));
}

} // namespace

Walker::Walker(Executor& executor, const JoinShape& shape, bool checked, std::stop_token stop)
    : m_executor(executor), m_shape(shape), m_tallest(tallestTile(shape.view.window, checked)), m_stop(std::move(stop)),
      m_pace(executor.traits().pace(1)) {}

std::int64_t Walker::walk(const std::vector<Patch>& patches, Orientation orientation) {
    const ExecutorTraits& traits = m_executor.traits();
    const std::int64_t columnCount = orientation == Orientation::Normal ? m_shape.columnCount : m_shape.rowCount;
    const int startRows = m_shape.view.window / 2; // What starting a tile's diagonals is worth.
    const int shortest = m_shape.view.window / traits.shortestWalkDivisor;
    // With little FP64 a few warps fill a multiprocessor.
    const std::int64_t fewestTiles = traits.needsShortLaunches ? traits.parallelWalks / 16 + 1 : traits.parallelWalks;
    const double fittingRows =
        traits.needsShortLaunches ? m_pace.batch() / static_cast<double>(fewestTiles * traits.walkWidth) : m_tallest;
    const int tallest = static_cast<int>(std::clamp<double>(fittingRows, tileRowMultiple, m_tallest)) /
                        tileRowMultiple * tileRowMultiple;
    const int height = tileHeight(patches, traits.walkWidth, traits.parallelWalks, {shortest, tallest});
    const double batchesAtOnce = traits.needsShortLaunches ? 1 : 2;
    std::int64_t pairs = 0;
    m_tiles.clear();
    for (const Patch& patch : patches) {
        appendWalkTiles(m_tiles, patch, columnCount, traits.walkWidth, height);
        pairs += patch.pairs(columnCount);
    }
    for (std::span<const Tile> rest = m_tiles; !rest.empty();) {
        throwIfStopped(m_stop);
        double cost = 0;
        std::size_t count = 0;
        while (count < rest.size() && (cost < batchesAtOnce * m_pace.batch() || std::cmp_less(count, fewestTiles))) {
            cost += static_cast<double>(traits.walkWidth) * (rest[count].rowEnd - rest[count].rowBegin + startRows);
            ++count;
        }
        m_pace.time(cost, [&] { m_executor.walk(rest.first(count), orientation); });
        rest = rest.subspan(count);
    }
    return pairs;
}

} // namespace refrain::kernels
