#pragma once

#include <cstdint>

namespace refrain::kernels {

/// Where the windows of an excerpt lie in the whole series. An excerpt is one stretch, or two with a seam between.
struct Placement {
    std::int32_t wholeCount = 0; ///< The windows of the whole series.
    std::int32_t first = 0;
    std::int32_t seam = 0;    ///< The excerpt's first window after the seam.
    std::int32_t skipped = 0; ///< The positions that the seam jumps over.

    template <typename Integer>
    [[nodiscard]] constexpr Integer inWhole(Integer position) const {
        return position + first + (position >= seam ? skipped : 0);
    }
};

struct Placements {
    Placement rows;
    Placement columns;
};

} // namespace refrain::kernels
