#include "kernels/nearest/NearestSketch.h"

#include <algorithm>
#include <bit>
#include <cstddef>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nearest/NearestSketch.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::nearest::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, blockSize / 2>;
using Ints = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;

using Keys = hn::Vec<Ints>;

HWY_INLINE Vector load(const std::array<float, blockSize>& values, std::size_t first) {
    return hn::LoadU(Floats(), values.data() + first);
}

/// The matches of one vector of a block.
struct Lanes {
    const Block& block;
    std::size_t first;
    Keys shape = hn::Set(Ints(), noKey);
    Keys plain = hn::Set(Ints(), noKey);

    /// `apart` is 0 where no sketch of the block can be too near.
    HWY_INLINE void take(Vector squares, const Sketch& other, std::size_t number, std::int32_t apart) {
        const Floats floats;
        const Vector size = load(block.size, first);
        const Vector otherSize = hn::Set(floats, other.size);
        const Vector rise = hn::Sub(load(block.level, first), hn::Set(floats, other.level));
        const Vector more = hn::Sub(load(block.mass, first), hn::Set(floats, other.size * other.norm));
        const Vector plainSquares = hn::MulAdd(hn::Mul(size, otherSize), squares,
                                               hn::MulAdd(hn::Sub(size, otherSize), more, hn::Mul(rise, rise)));
        const auto keyOf = [&](Vector distance) HWY_ATTR {
            const Keys key = hn::Or(hn::And(hn::BitCast(Ints(), distance), hn::Set(Ints(), distanceBits)),
                                    hn::Set(Ints(), static_cast<std::int32_t>(number)));
            if (HWY_LIKELY(apart == 0)) {
                return key;
            }
            const Keys between =
                hn::Abs(hn::Sub(hn::LoadU(Ints(), block.start.data() + first), hn::Set(Ints(), other.start)));
            return hn::IfThenElse(hn::Lt(between, hn::Set(Ints(), apart)), hn::Set(Ints(), noKey), key);
        };
        shape = hn::Min(shape, keyOf(squares));
        plain = hn::Min(plain, keyOf(plainSquares));
    }

    HWY_INLINE void improve(Keys found, std::span<const Sketch> others, Nearest& nearest) const {
        std::array<std::int32_t, blockSize> keys{};
        hn::StoreU(found, Ints(), keys.data());
        for (std::size_t lane = 0; lane < hn::Lanes(Ints()); ++lane) {
            const auto squares = std::bit_cast<float>(std::max(keys[lane], 0) & distanceBits);
            if (squares < nearest.squares[first + lane]) { // noKey reads as NaN.
                nearest.squares[first + lane] = squares;
                nearest.start[first + lane] = others[keys[lane] & ~distanceBits].start;
            }
        }
    }
};

/// The dot products of two vectors of a block with one other sketch, on top of their norms.
struct Dots {
    HWY_INLINE Dots(std::span<const Sketch> others, std::size_t at, const Lanes& ofLeft, const Lanes& ofRight)
        : number(std::min(at, others.size() - 1)), other(others[number]),
          left(hn::Add(load(ofLeft.block.norm, ofLeft.first), hn::Set(Floats(), other.norm))),
          right(hn::Add(load(ofRight.block.norm, ofRight.first), hn::Set(Floats(), other.norm))) {}

    HWY_INLINE void add(int point, Vector ofLeft, Vector ofRight) {
        const Vector value = hn::Set(Floats(), other.shape[point]);
        left = hn::MulAdd(ofLeft, value, left);
        right = hn::MulAdd(ofRight, value, right);
    }

    HWY_INLINE void giveTo(Lanes& leftLanes, Lanes& rightLanes, std::int32_t apart) const {
        const Block& block = leftLanes.block;
        if (other.start - block.lastStart >= apart || block.firstStart - other.start >= apart) {
            leftLanes.take(left, other, number, 0);
            rightLanes.take(right, other, number, 0);
        } else {
            leftLanes.take(left, other, number, apart);
            rightLanes.take(right, other, number, apart);
        }
    }

    std::size_t number;
    const Sketch& other;
    Vector left;
    Vector right;
};

void improveBlock(const Block& block, std::span<const Sketch> all, int points, std::int32_t apart, Matches& matches) {
    const std::size_t lanes = hn::Lanes(Floats());
    for (std::size_t from = 0; from < all.size(); from += largestGroup) {
        const std::span<const Sketch> others =
            all.subspan(from, std::min<std::size_t>(largestGroup, all.size() - from));
        for (std::size_t first = 0; first < blockSize; first += 2 * lanes) {
            Lanes left{block, first};
            Lanes right{block, first + lanes};
            for (std::size_t at = 0; at < others.size(); at += 4) {
                Dots a(others, at, left, right);
                Dots b(others, at + 1, left, right);
                Dots c(others, at + 2, left, right);
                Dots d(others, at + 3, left, right);
                for (int point = 0; point < points; ++point) {
                    const Vector ofLeft = load(block.shape[point], left.first);
                    const Vector ofRight = load(block.shape[point], right.first);
                    a.add(point, ofLeft, ofRight);
                    b.add(point, ofLeft, ofRight);
                    c.add(point, ofLeft, ofRight);
                    d.add(point, ofLeft, ofRight);
                }
                a.giveTo(left, right, apart);
                b.giveTo(left, right, apart);
                c.giveTo(left, right, apart);
                d.giveTo(left, right, apart);
            }
            for (const Lanes* each : {&left, &right}) {
                each->improve(each->shape, others, matches.shape);
                each->improve(each->plain, others, matches.plain);
            }
        }
    }
}

} // namespace refrain::kernels::nearest::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace refrain::kernels::nearest {

HWY_EXPORT(improveBlock);

void Block::set(int slot, const Sketch& sketch, int points) {
    for (int point = 0; point < points; ++point) {
        shape[point][slot] = -2 * sketch.shape[point];
    }
    size[slot] = sketch.size;
    level[slot] = sketch.level;
    norm[slot] = sketch.norm;
    mass[slot] = sketch.size * sketch.norm;
    start[slot] = sketch.start;
    firstStart = std::min(firstStart, sketch.start);
    lastStart = std::max(lastStart, sketch.start);
}

void improve(const Block& block, std::span<const Sketch> others, int points, std::int32_t apart, Matches& matches) {
    HWY_DYNAMIC_DISPATCH(improveBlock)(block, others, points, apart, matches);
}

} // namespace refrain::kernels::nearest
#endif
