// A key holds a distance above a neighbour's index, so that comparing two keys as integers compares the neighbours.
//
// Z-normalised distances are in fixed point. Plain ones, which have no upper limit, are the leading bits of a double.
// The kernels compare scores instead of distances: the gap, 1 - correlation, or the plain distance squared, in the
// series' unit.
#pragma once

#include "kernels/common/JoinView.h"

#include <cstring>

namespace refrain::kernels {

inline constexpr std::uint64_t emptyKey = ~std::uint64_t{0};

/// The fixed-point value of the largest z-normalised distance, 2 * sqrt(window).
inline constexpr double keyRange = 4294967294.0;

/// Where a window stops asking, for z-normalised distances. A plain distance must be 0.
inline constexpr double settledDistance = 5e-6;

/// Below every score, by enough that no screening error can reach it.
inline constexpr double notAsking = -4;

/// Plain scores are held between this and its inverse.
inline constexpr double largestPlainScore = 0x1p900;

template <typename To, typename From>
REFRAIN_SHARED To sameBits(From value) {
    To bits;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
}

REFRAIN_SHARED std::uint32_t distancePart(std::uint64_t key) {
    return static_cast<std::uint32_t>(key >> 32U);
}

REFRAIN_SHARED Position indexPart(std::uint64_t key) {
    return static_cast<Position>(key & 0xFFFFFFFFU);
}

REFRAIN_SHARED std::uint64_t makeKey(std::uint32_t distance, Position index) {
    return std::uint64_t{distance} << 32U | static_cast<std::uint32_t>(index);
}

REFRAIN_SHARED std::uint32_t encodeGap(double gap) {
    return static_cast<std::uint32_t>(std::rint(std::sqrt(smaller(larger(gap, 0.0), 2.0) / 2) * keyRange));
}

/// Rounds down, by at most 2^-21 of the distance.
REFRAIN_SHARED std::uint32_t encodePlain(double distance) {
    return static_cast<std::uint32_t>(sameBits<std::uint64_t>(distance) >> 31U);
}

REFRAIN_SHARED double decodePlain(std::uint32_t distance) {
    return sameBits<double>(std::uint64_t{distance} << 31U);
}

REFRAIN_SHARED double distanceOfKey(const JoinView& join, std::uint64_t key) {
    return join.isPlain() ? decodePlain(distancePart(key))
                          : distancePart(key) * (2 / keyRange) * std::sqrt(static_cast<double>(join.window));
}

/// The gap that a pair must beat to displace `key`. It is two fixed-point steps under the key, or every exact tie would
/// be looked at again.
REFRAIN_SHARED double gapToBeat(const JoinView& join, std::uint64_t key) {
    const double gap = 2 * squared((distancePart(key) - 2) * (1 / keyRange));
    return key == emptyKey ? 2.5 : (distancePart(key) <= join.settledKey ? notAsking : gap);
}

REFRAIN_SHARED double scoreToBeat(const JoinView& join, std::uint64_t key) {
    if (!join.isPlain()) {
        return gapToBeat(join, key);
    }
    if (key == emptyKey || distancePart(key) == 0) {
        return key == emptyKey ? largestPlainScore : notAsking;
    }
    const double score = squared(decodePlain(distancePart(key)) * join.rows.unit);
    return smaller(larger(score, 1 / largestPlainScore), largestPlainScore);
}

} // namespace refrain::kernels
