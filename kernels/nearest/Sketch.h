// A window as the means of its equal parts. Its distances by shape and plain both follow from one dot product.
#pragma once

#include "kernels/common/Portable.h"

#include <array>
#include <limits>

namespace refrain::kernels::nearest {

inline constexpr int maxPoints = 16;

/// Its points are their mean plus `size` times `shape`, whose sum is 0.
struct Sketch {
    std::array<float, maxPoints> shape{};
    float size = 0;
    float level = 0; ///< Their mean, times the root of their number.
    float norm = 0;  ///< The sum of the squares of `shape`.
    std::int32_t start = 0;
};

/// Sketches the windows of one length.
class Sketcher {
public:
    /// Each is scaled to its shape as if it had `quiet` more spread, or its noise would look like a shape.
    Sketcher(std::int32_t window, float quiet) : length(window), points(std::min(window, maxPoints)), m_quiet(quiet) {
        for (int point = 0; point < points; ++point) {
            m_edges[point + 1] = static_cast<std::int32_t>((point + 1) * std::int64_t{length} / points);
            m_shares[point] = 1 / static_cast<double>(m_edges[point + 1] - m_edges[point]);
        }
    }

    /// `sums` has the sum of the series before each row.
    REFRAIN_SHARED Sketch operator()(const double* sums, std::int32_t start) const {
        std::array<double, maxPoints> means{};
        double level = 0;
        for (int point = 0; point < points; ++point) {
            means[point] = (sums[start + m_edges[point + 1]] - sums[start + m_edges[point]]) * m_shares[point];
            level += means[point];
        }
        level /= points;
        Sketch sketch{.level = static_cast<float>(level * std::sqrt(static_cast<double>(points))), .start = start};
        for (int point = 0; point < points; ++point) {
            sketch.shape[point] = static_cast<float>(means[point] - level);
            sketch.norm += sketch.shape[point] * sketch.shape[point];
        }
        sketch.size = distanceOf(sketch.norm) + m_quiet;
        const float gain = 1 / sketch.size;
        for (float& point : sketch.shape) {
            point *= gain;
        }
        sketch.norm *= gain * gain;
        return sketch;
    }

    /// The root mean square over a sketch.
    [[nodiscard]] REFRAIN_SHARED float distanceOf(float squares) const {
        return std::sqrt(squares / static_cast<float>(points));
    }

    std::int32_t length;
    int points;

private:
    float m_quiet;
    std::array<std::int32_t, maxPoints + 1> m_edges{};
    std::array<double, maxPoints> m_shares{}; ///< 1 over the lengths of the parts.
};

/// A key is a sum of squares whose last bits name the other sketch within its group, so that one minimum keeps both.
inline constexpr int largestGroup = 256;
inline constexpr std::int32_t distanceBits = -largestGroup;
inline constexpr std::int32_t noKey = std::numeric_limits<std::int32_t>::max();

/// What a window has met, by one of the two distances.
struct Met {
    float squares = std::numeric_limits<float>::infinity(); ///< From the nearest.
    std::int32_t start = -1;                                ///< Of the nearest.
    float distances = 0;                                    ///< To the nearest of each counted group, summed.
    float groups = 0;

    /// The nearest of the next group. Its start is -1 if it has none.
    REFRAIN_SHARED void take(float itsSquares, std::int32_t itsStart, bool counts, const Sketcher& sketcher) {
        if (counts && itsStart >= 0) {
            distances += sketcher.distanceOf(itsSquares);
            ++groups;
        }
        if (itsSquares < squares) {
            squares = itsSquares;
            start = itsStart;
        }
    }
};

/// By shape, and by plain distance.
using Meetings = std::array<Met, 2>;

} // namespace refrain::kernels::nearest
