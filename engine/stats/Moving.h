// Statistics of bins and of moving windows. NaN is a missing value in all of them.
#pragma once

#include "kernels/api/Range.h"

#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace refrain {

inline constexpr double absent = std::numeric_limits<double>::quiet_NaN();

/// Centred, and about 1 in size whatever the units. Infinite values become missing.
std::vector<double> standardise(std::span<const double> column);

/// One value for every `width` in turn, missing where more than half of those are. A last short bin is left out.
std::vector<double> binMeans(std::span<const double> values, std::int64_t width);

/// Each value that is present becomes the mean of those present in the `width` around it.
std::vector<double> smoothed(std::span<const double> values, std::int64_t width);

/// The distance of a value from the line through its neighbours.
template <typename Value>
Value bendAt(Value before, Value own, Value after) {
    return std::abs((before + after) / 2 - own);
}

struct Peak {
    std::int64_t position = 0;
    double value = 0;
};

/// The finite values that are the highest within `window` on either side, highest first. Of equals, the first.
std::vector<Peak> findPeaks(std::span<const double> values, std::int64_t window,
                            std::size_t most = std::numeric_limits<std::size_t>::max());

/// The range with the greatest sum. Empty when no value is positive.
kernels::Range richestRange(std::span<const double> values);

/// The mean of any range, in constant time.
class RunningMean {
public:
    explicit RunningMean(std::span<const double> values);

    /// Missing where more than half of the values are. The range may reach past the ends.
    [[nodiscard]] double over(kernels::Range range) const;

private:
    std::vector<double> m_sums;
    std::vector<std::int64_t> m_counts;
};

/// For each row up to `count`, how many of the rows before it hold.
template <typename Predicate>
std::vector<std::int32_t> tallyOf(std::int64_t count, const Predicate& holdsAt) {
    std::vector<std::int32_t> tally(count + 1);
    for (std::int64_t row = 0; row < count; ++row) {
        tally[row + 1] = tally[row] + (holdsAt(row) ? 1 : 0);
    }
    return tally;
}

} // namespace refrain
