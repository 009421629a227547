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
      m_pace(static_cast<double>(executor.traits().firstBatchPairs)) {}

std::int64_t Walker::walk(const std::vector<Patch>& patches, Orientation orientation) {
    const ExecutorTraits& traits = m_executor.traits();
    const std::int64_t columnCount = orientation == Orientation::Normal ? m_shape.columnCount : m_shape.rowCount;
    const int startRows = m_shape.view.window / 2; // What starting a tile's diagonals is worth.
    const int shortest = m_shape.view.window / traits.shortestWalkDivisor;
    const int height = tileHeight(patches, traits.walkWidth, traits.parallelWalks, {shortest, m_tallest});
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
        while (count < rest.size() && (cost < 2 * m_pace.batch() || std::cmp_less(count, traits.parallelWalks))) {
            cost += static_cast<double>(traits.walkWidth) * (rest[count].rowEnd - rest[count].rowBegin + startRows);
            ++count;
        }
        m_pace.time(cost, [&] { m_executor.walk(rest.first(count), orientation); });
        rest = rest.subspan(count);
    }
    return pairs;
}

} // namespace refrain::kernels
