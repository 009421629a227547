// The nearest of some windows to each of others, by shape and by plain distance at once. A window is given as its
// sketch: the means of its equal parts. Both distances follow from one dot product.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>

namespace refrain::kernels::nearest {

inline constexpr int maxPoints = 16;
inline constexpr int blockSize = 32;

/// Its points are their mean plus `size` times `shape`, whose sum is 0.
struct Sketch {
    std::array<float, maxPoints> shape{};
    float size = 0;
    float level = 0; ///< Their mean, times the root of their number.
    float norm = 0;  ///< The sum of the squares of `shape`.
    std::int32_t start = 0;
};

/// For each sketch of a block, the sum of squared differences from the nearest so far, and where that one starts.
struct Nearest {
    std::array<float, blockSize> squares;
    std::array<std::int32_t, blockSize> start;

    Nearest() {
        squares.fill(std::numeric_limits<float>::infinity());
        start.fill(-1);
    }
};

/// Sketches side by side, as the vector units read them.
struct Block {
    std::array<std::array<float, blockSize>, maxPoints> shape{}; ///< Times -2.
    std::array<float, blockSize> size{};
    std::array<float, blockSize> level{};
    std::array<float, blockSize> norm{};
    std::array<float, blockSize> mass{}; ///< The size times the norm.
    std::array<std::int32_t, blockSize> start{};
    std::int32_t firstStart = std::numeric_limits<std::int32_t>::max();
    std::int32_t lastStart = 0;

    void set(int slot, const Sketch& sketch, int points);
};

struct Matches {
    Nearest shape;
    Nearest plain;
};

/// Improves `matches` with those of `others` that start at least `apart` from each sketch of the block.
void improve(const Block& block, std::span<const Sketch> others, int points, std::int32_t apart, Matches& matches);

} // namespace refrain::kernels::nearest
