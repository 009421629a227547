// The windows of one length at which the features are read: one at every quarter of that length.
#pragma once

#include "engine/analyses/anomalies/Signal.h"

#include <algorithm>

namespace refrain::anomalies {

/// Where they lie. The last one ends with the series.
struct Lattice {
    Lattice() = default;
    Lattice(std::int64_t window, std::int64_t seriesRows)
        : length(window), stride(std::max(window / 4, std::min<std::int64_t>(window, 2))), rows(seriesRows),
          count((rows - length + stride - 1) / stride + 1) {}

    [[nodiscard]] RowRange rowsOf(std::int64_t at) const {
        const std::int64_t start = std::min(at * stride, rows - length);
        return {start, start + length};
    }

    /// The windows that start within `starts`.
    [[nodiscard]] RowRange startingIn(RowRange starts) const {
        const auto firstFrom = [this](std::int64_t row) {
            return row > rows - length ? count : (std::max<std::int64_t>(row, 0) + stride - 1) / stride;
        };
        return {firstFrom(starts.begin), firstFrom(starts.end)};
    }

    [[nodiscard]] RowRange touching(RowRange range) const { return startingIn({range.begin - length + 1, range.end}); }
    [[nodiscard]] RowRange inside(RowRange range) const { return startingIn({range.begin, range.end - length + 1}); }

    std::int64_t length = 1;
    std::int64_t stride = 1;
    std::int64_t rows = 0;
    std::int64_t count = 0;
};

class Windows : public Lattice {
public:
    Windows(const Signal& column, std::int64_t window);

    /// `valueOf` is given the number of a window. One that spans a gap or is masked has NaN.
    template <typename Function>
    [[nodiscard]] std::vector<float> each(const Function& valueOf) const {
        std::vector<float> values(count);
        for (std::int64_t at = 0; at < count; ++at) {
            values[at] = static_cast<float>(valueOf(at)) + m_voids[at];
        }
        return values;
    }

    /// The highest of `sign` times the values in each window.
    [[nodiscard]] std::vector<float> highest(std::span<const float> values, float sign) const;

    [[nodiscard]] bool isUsable(std::int64_t at) const { return m_voids[at] == 0; }

    const Signal& signal;
    std::vector<float> tops;
    std::vector<float> depths; ///< The lowest values, negated.

private:
    std::vector<float> m_voids; ///< 0 or NaN.
};

} // namespace refrain::anomalies
