#include "engine/anomalies/CommonScale.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace refrain::anomalies {
namespace {

/// Peaks that lie within a few percent of each other are alike, however tightly the rest are packed.
constexpr double leastTailWidth = 0.02;

/// Stands in for a width that too few peaks cannot show.
constexpr double assumedTailWidth = 0.25;
constexpr std::size_t leastMeasuredTail = 3;

/// The width that a peak's lead is measured in, for every detector.
constexpr double leadWidth = 0.07;

double scoreOf(double expectedPeaks) {
    return std::log10(1 + 1 / std::max(expectedPeaks, 1e-300));
}

} // namespace

// Above a high threshold, the logarithms of peaks fall off roughly exponentially, whatever lies below. The width of
// that tail comes from its median, so the anomalies in it do not widen it. Allowing for the error of that width turns
// the exponential into a Lomax tail, which trusts a detector with few peaks less.
//
// A tail that is heavier at its very end than in its middle fools that measure. So half of the score is the plain lead
// over the highest peak that is no longer rare, which in turn would miss anomalies that come many at a time.
std::vector<Evidence> scorePeaks(std::span<const Peak> peaks, Detector detector, std::int64_t window,
                                 double negligible) {
    if (peaks.empty()) {
        return {};
    }
    const std::size_t tail = std::min<std::size_t>(tailPeaks, peaks.size() * 3 / 4);
    const double usual = peaks[tail].value + negligible;
    const auto excessOf = [&](std::size_t rank) { return std::log((peaks[rank].value + negligible) / usual); };
    const double width =
        tail < leastMeasuredTail ? assumedTailWidth : std::max(excessOf(tail / 2) / std::numbers::ln2, leastTailWidth);
    const auto count = static_cast<double>(tail + 1);
    const double freedom = 1 + count / 2; // A median is worth about half its sample.

    const std::size_t firstCommon = std::min<std::size_t>(rareRepeats, tail);

    std::vector<Evidence> scored;
    for (std::size_t rank = 0; rank <= tail && peaks[rank].value > negligible; ++rank) {
        const double expectedPeaks = count * std::pow(1 + excessOf(rank) / (freedom * width), -freedom);
        const double expectedLeaders =
            static_cast<double>(firstCommon + 1) * std::exp((excessOf(firstCommon) - excessOf(rank)) / leadWidth);
        scored.push_back({detector, peaks[rank].position, window, peaks[rank].value, std::exp(excessOf(rank)),
                          (scoreOf(expectedPeaks) + scoreOf(expectedLeaders)) / 2, scoreOf(expectedPeaks)});
    }
    return scored;
}

} // namespace refrain::anomalies
