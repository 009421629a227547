// Direct sums over every window of a series, in SIMD. No running total is kept, so a spike or a missing value affects
// only the windows that hold it. `values` holds `sums.size() + pattern.size() - 1` elements.
#pragma once

#include <span>

namespace refrain::kernels {

enum class SlidingSum {
    Products,     ///< Σ pattern[t] · (x[j + t] − x[j])
    Spread,       ///< Σ (x[j + t] − x[j])²; the pattern gives only the length.
    SquaredError, ///< Σ (x[j + t] − pattern[t])²
};

void slidingSums(SlidingSum kind, const double* values, std::span<const double> pattern, std::span<double> sums);

} // namespace refrain::kernels
