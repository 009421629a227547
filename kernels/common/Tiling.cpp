#include "kernels/common/Tiling.h"

namespace refrain::kernels {
namespace {

void appendColumnOfTiles(std::vector<Tile>& tiles, const Patch& patch, int height) {
    for (std::int64_t row = patch.rows.begin; row < patch.rows.end; row += height) {
        tiles.push_back({static_cast<Position>(row), static_cast<Position>(std::min(row + height, patch.rows.end)),
                         static_cast<Position>(patch.diagonals.begin), static_cast<Position>(patch.diagonals.end)});
    }
}

std::int64_t roundDownToTile(std::int64_t row) {
    return row & ~std::int64_t{tileRowMultiple - 1};
}

} // namespace

int tileHeight(const std::vector<Patch>& patches, int width, std::int64_t tileCount, Range heights) {
    std::int64_t rowsOfTiles = 0;
    for (const Patch& patch : patches) {
        rowsOfTiles += patch.rows.size() * ((patch.diagonals.size() + width - 1) / width);
    }
    const std::int64_t wanted = std::max(rowsOfTiles / tileCount, heights.begin);
    return static_cast<int>(std::min(roundDownToTile(wanted) + tileRowMultiple, heights.end));
}

void appendWalkTiles(std::vector<Tile>& tiles, const Patch& patch, std::int64_t columnCount, int width, int height) {
    for (std::int64_t d = patch.diagonals.begin; d < patch.diagonals.end; d += width) {
        const Patch band{patch.rows, patch.diagonals.within({d, d + width})};
        appendColumnOfTiles(tiles, band.trimmed(columnCount), height);
    }
}

std::vector<Tile> screenTiles(const std::vector<Patch>& bands, int stride, int stagger, std::int64_t wave,
                              Range heights) {
    std::vector<Patch> cores;
    std::int64_t rows = 0;
    for (const Patch& band : bands) {
        cores.push_back({{roundDownToTile(band.rows.begin - stagger),
                          roundDownToTile(band.rows.end + stride - 1 + tileRowMultiple - 1)},
                         band.diagonals});
        rows += cores.back().rows.size();
    }
    // Each band ends in a short tile, which still takes a place in a wave.
    const std::int64_t waves = (rows / heights.end + std::ssize(bands)) / wave + 1;
    const std::int64_t wanted = rows / std::max<std::int64_t>(waves * wave - std::ssize(bands), 1);
    const std::int64_t height =
        std::min(roundDownToTile(std::max(wanted, heights.begin)) + tileRowMultiple, heights.end);
    std::vector<Tile> tiles;
    tiles.reserve(rows / height + bands.size());
    while (!cores.empty()) {
        for (Patch& band : cores) {
            appendColumnOfTiles(tiles, {band.rows.within({band.rows.begin, band.rows.begin + height}), band.diagonals},
                                static_cast<int>(height));
            band.rows.begin += height;
        }
        std::erase_if(cores, [](const Patch& band) { return band.rows.begin >= band.rows.end; });
    }
    return tiles;
}

} // namespace refrain::kernels
