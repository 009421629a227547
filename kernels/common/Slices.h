// Cuts a unit of work into slices that each take one call of an executor.
#pragma once

#include "kernels/common/Tiling.h"

#include <deque>
#include <vector>

namespace refrain::kernels {

/// Takes about `pairs` from the front, cutting a band across if need be.
inline std::vector<Patch> takeSlice(std::deque<Patch>& pending, double pairs) {
    constexpr std::int64_t fewestRows = 4096;
    std::vector<Patch> slice;
    while (!pending.empty() && pairs > 0) {
        Patch& band = pending.front();
        const auto width = static_cast<double>(band.diagonals.size());
        const std::int64_t rowsWanted = std::max(fewestRows, static_cast<std::int64_t>(std::min(pairs / width, 4e9)));
        if (band.rows.size() > rowsWanted + rowsWanted / 4) {
            slice.push_back({{band.rows.begin, band.rows.begin + rowsWanted}, band.diagonals});
            band.rows.begin += rowsWanted;
            break;
        }
        pairs -= width * static_cast<double>(band.rows.size());
        slice.push_back(band);
        pending.pop_front();
    }
    return slice;
}

/// Counts the pairs whose column is missing too, since tiles overhang.
template <typename Patches>
double areaOf(const Patches& patches) {
    double area = 0;
    for (const Patch& patch : patches) {
        area += static_cast<double>(patch.rows.size() * patch.diagonals.size());
    }
    return area;
}

} // namespace refrain::kernels
