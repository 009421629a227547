#pragma once

#include <algorithm>
#include <cstdint>

namespace refrain::kernels {

/// Half-open.
struct Range {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    [[nodiscard]] constexpr bool empty() const { return end <= begin; }
    [[nodiscard]] constexpr std::int64_t size() const { return empty() ? 0 : end - begin; }
    [[nodiscard]] constexpr Range within(Range other) const {
        return {std::max(begin, other.begin), std::min(end, other.end)};
    }

    bool operator==(const Range&) const = default;
};

} // namespace refrain::kernels
