// The nearest of some sketches to each of others, on the CPU: by shape and by plain distance at once.
#pragma once

#include "kernels/nearest/Sketch.h"

#include <span>

namespace refrain::kernels::nearest {

inline constexpr int blockSize = 32;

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
