// Recognises the numbers that instruments and archives write in place of a missing value.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace refrain {

struct FillValue {
    double value = 0;
    std::int64_t count = 0;
};

/// The customary fill values, such as -9999, that are the least or greatest of `values` and far from all the others.
std::vector<FillValue> findLikelyFillValues(std::span<const double> values);

} // namespace refrain
