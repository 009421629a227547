// Cuts parallelograms of the distance matrix into the tiles that kernels take.
#pragma once

#include "kernels/api/Patch.h"
#include "kernels/common/Portable.h"

#include <vector>

namespace refrain::kernels {

struct alignas(16) Tile {
    Position rowBegin = 0;
    Position rowEnd = 0;
    Position diagonalBegin = 0;
    Position diagonalEnd = 0;
};

/// Screen tiles start on, and are cut in, multiples of this many rows.
inline constexpr int tileRowMultiple = 64;

/// The tallest height within `heights` that still cuts the patches into about `tileCount` tiles.
int tileHeight(const std::vector<Patch>& patches, int width, std::int64_t tileCount, Range heights);

/// Tiles for a diagonal kernel, at most `width` by `height`.
void appendWalkTiles(std::vector<Tile>& tiles, const Patch& patch, std::int64_t columnCount, int width, int height);

/// Tiles for a screen, one band to a patch, in whole waves of `wave` tiles where `heights` allows. They are in order of
/// their rows, so that those that run together share them in the cache. A screen's accumulators share operands by
/// running up to `stagger` rows ahead of the tile's own rows, so the first tile starts that much earlier.
std::vector<Tile> screenTiles(const std::vector<Patch>& bands, int stride, int stagger, std::int64_t wave,
                              Range heights);

} // namespace refrain::kernels
