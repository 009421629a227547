// The index's points as the CPU keeps them. Highway includes this file once for each
// instruction set.
#if defined(REFRAIN_CPU_INDEX_BLOCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_INDEX_BLOCKS_INL
#undef REFRAIN_CPU_INDEX_BLOCKS_INL
#else
#define REFRAIN_CPU_INDEX_BLOCKS_INL
#endif

#include "kernels/cpu/IndexKernels.h"
#include "kernels/cpu/Sums-inl.h"

#include <hwy/highway.h>

#include <bit>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

/// A word is two coordinates.
inline constexpr hn::ScalableTag<std::int32_t> i32;
using Ints = hn::Vec<hn::ScalableTag<std::int32_t>>;
using IntMask = hn::Mask<hn::ScalableTag<std::int32_t>>;
inline constexpr int wordLanes = static_cast<int>(hn::MaxLanes(i32));
inline constexpr int stageWords = index::boxAxes / 2;

#if HWY_TARGET == HWY_SCALAR // Its one lane cannot be split in two.
HWY_INLINE Ints addProducts(Ints sum, Ints a, Ints b) {
    const auto [x, y] = std::bit_cast<std::array<index::Coordinate, 2>>(hn::GetLane(a));
    const auto [u, v] = std::bit_cast<std::array<index::Coordinate, 2>>(hn::GetLane(b));
    return sum + hn::Set(i32, x * u + y * v);
}

HWY_INLINE Ints outside(Ints word, Ints low, Ints high) {
    using Pair = std::array<index::Coordinate, 2>;
    auto pair = std::bit_cast<Pair>(hn::GetLane(word));
    for (std::size_t at = 0; at < pair.size(); ++at) {
        pair[at] =
            static_cast<index::Coordinate>(pair[at] - std::clamp(pair[at], std::bit_cast<Pair>(hn::GetLane(low))[at],
                                                                 std::bit_cast<Pair>(hn::GetLane(high))[at]));
    }
    return hn::Set(i32, std::bit_cast<std::int32_t>(pair));
}
#else
inline constexpr hn::ScalableTag<std::int16_t> i16;

HWY_INLINE Ints addProducts(Ints sum, Ints a, Ints b) {
    Ints rest = hn::Zero(i32);
    const Ints part = hn::ReorderWidenMulAccumulate(i32, hn::BitCast(i16, a), hn::BitCast(i16, b), hn::Zero(i32), rest);
    return sum + hn::RearrangeToOddPlusEven(part, rest);
}

/// How far each coordinate lies outside its range.
HWY_INLINE Ints outside(Ints word, Ints low, Ints high) {
    const auto pairs = hn::BitCast(i16, word);
    return hn::BitCast(i32, pairs - hn::Clamp(pairs, hn::BitCast(i16, low), hn::BitCast(i16, high)));
}
#endif

/// addProducts in one instruction where `Fused`, which needs AVX-512 VNNI. Highway 1.0 has no way to it.
template <bool Fused>
HWY_INLINE Ints accumulate(Ints sum, Ints a, Ints b) {
#if HWY_TARGET == HWY_AVX3 && defined(__GNUC__)
    if constexpr (Fused) {
        asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
        return sum;
    }
#endif
    return addProducts(sum, a, b);
}

HWY_INLINE unsigned lanesOf(IntMask mask) {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(i32, mask, bits.data());
    std::uint16_t lanes = 0;
    std::memcpy(&lanes, bits.data(), sizeof lanes);
    return lanes;
}

/// Writes `first` plus the number of each lane in `lanes`, and perhaps the rest of a vector.
HWY_INLINE int listLanes(unsigned lanes, int first, std::int32_t* list) {
    const std::array<std::uint8_t, 8> bits{static_cast<std::uint8_t>(lanes), static_cast<std::uint8_t>(lanes >> 8U)};
    hn::StoreU(hn::CompressBits(hn::Iota(i32, 0) + hn::Set(i32, first), bits.data()), i32, list);
    return std::popcount(lanes);
}

HWY_INLINE IntMask allowedLanes(const Exclusion& exclusion, Position i, Ints columns) {
    const Ints diagonals = columns - hn::Set(i32, i);
    return hn::Or(hn::Lt(diagonals, hn::Set(i32, exclusion.low)), hn::Gt(diagonals, hn::Set(i32, exclusion.high)));
}

HWY_INLINE std::int32_t wordAt(const index::Coordinate* pair) {
    std::int32_t word = 0;
    std::memcpy(&word, pair, sizeof word);
    return word;
}

HWY_INLINE int stageSquaresOf(const index::Coordinate* point) {
    int sum = 0;
    REFRAIN_IN_VECTORS
    for (int axis = 0; axis < index::boxAxes; ++axis) {
        sum += point[axis] * point[axis];
    }
    return sum;
}

/// A strip holds a point to a lane: its stages, and then its window.
struct StripLayout {
    int stages;
    int stripWords;

    explicit StripLayout(int axes)
        : stages(axes / index::boxAxes), stripWords(wordLanes * static_cast<int>(indexWordsPerPoint(axes))) {}
};

/// Some words of a strip's points, and then minus half of their squares, rounded up.
struct Stage {
    static constexpr int size = (stageWords + 1) * wordLanes;

    Ints words[stageWords + 1];

    HWY_INLINE explicit Stage(const std::int32_t* first) {
        REFRAIN_UNROLL
        for (int word = 0; word <= stageWords; ++word) {
            words[word] = hn::Load(i32, first + word * wordLanes);
        }
    }

    /// These words' part of q.c - c.c / 2, which is the larger the nearer c is to q.
    template <bool Fused>
    [[nodiscard]] HWY_INLINE Ints scoreOf(const std::int32_t* query) const {
        Ints score = words[stageWords];
        REFRAIN_UNROLL
        for (int word = 0; word < stageWords; ++word) {
            score = accumulate<Fused>(score, words[word], hn::Set(i32, query[word]));
        }
        return score;
    }
};

HWY_INLINE void prefetchPoint(const index::Coordinate* point, int axes) {
    prefetch(point);
    prefetch(point + axes - 1);
}

inline void layOutPoints(const index::IndexView& index, Range slots, std::int32_t* blocks) {
    constexpr int ahead = 16;
    const StripLayout layout(index.axes);
    for (std::int64_t slot = slots.begin; slot < slots.end; ++slot) {
        prefetchPoint(index.columnPoint(index.memberAt(slot + ahead)), index.axes);
        const index::Coordinate* point = index.columnPoint(index.memberAt(slot));
        std::int32_t* lane = blocks + (slot - slots.begin) / wordLanes * layout.stripWords + slot % wordLanes;
        for (int stage = 0; stage < layout.stages; ++stage, point += index::boxAxes, lane += wordLanes) {
            for (int word = 0; word < stageWords; ++word, lane += wordLanes) {
                *lane = wordAt(point + 2 * word);
            }
            *lane = -(stageSquaresOf(point) / 2);
        }
        *lane = index.memberAt(slot);
    }
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
