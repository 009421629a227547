#include "kernels/common/Tiling.h"

namespace refrain::kernels {
namespace {

/// 1 + 2 + ... + n. Sums of these may wrap on the way to a result that fits.
std::uint64_t triangle(std::int64_t n) {
    const auto k = static_cast<std::uint64_t>(std::max<std::int64_t>(n, 0));
    return k % 2 == 0 ? k / 2 * (k + 1) : (k + 1) / 2 * k;
}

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

std::int64_t Patch::pairs(std::int64_t columnCount) const {
    if (rows.empty() || diagonals.empty()) {
        return 0;
    }
    const auto leftOf = [this](std::int64_t column) {
        return triangle(column - rows.begin - diagonals.begin) - triangle(column - rows.end - diagonals.begin) -
               triangle(column - rows.begin - diagonals.end) + triangle(column - rows.end - diagonals.end);
    };
    return static_cast<std::int64_t>(leftOf(columnCount) - leftOf(0));
}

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

void appendScreenTiles(std::vector<Tile>& tiles, const Patch& patch, int stride, int stagger, int height) {
    const Range cores{roundDownToTile(patch.rows.begin - stagger),
                      roundDownToTile(patch.rows.end + stride - 1 + tileRowMultiple - 1)};
    appendColumnOfTiles(tiles, {cores, patch.diagonals}, height);
}

} // namespace refrain::kernels
