#include "engine/stats/Moving.h"

#include "engine/stats/Quantile.h"
#include "engine/stats/Shape.h"

#include <algorithm>
#include <cmath>

namespace refrain {

std::vector<double> standardise(std::span<const double> column) {
    constexpr double farthest = 1e7; // A wilder value would cost running sums their digits.
    std::vector<double> values(column.size());
    std::ranges::transform(column, values.begin(),
                           [](double value) { return std::isfinite(value) ? value / 2 : absent; });
    const double centre = sampledMedian(values);
    std::vector<double> sizes(values.size());
    std::ranges::transform(values, sizes.begin(),
                           [&](double value) { return value == centre ? absent : std::abs(value - centre); });
    const double usual = sampledMedian(sizes);
    const double scale = std::isnan(usual) ? 1 : unitScale(usual);
    std::ranges::transform(values, values.begin(),
                           [&](double value) { return std::clamp((value - centre) * scale, -farthest, farthest); });
    return values;
}

std::vector<double> binMeans(std::span<const double> values, std::int64_t width) {
    std::vector<double> means(values.size() / width);
    for (std::size_t bin = 0; bin < means.size(); ++bin) {
        double sum = 0;
        std::int64_t count = 0;
        for (const double value : values.subspan(bin * width, width)) {
            sum += std::isnan(value) ? 0 : value;
            count += std::isnan(value) ? 0 : 1;
        }
        means[bin] = 2 * count >= width ? sum / static_cast<double>(count) : absent;
    }
    return means;
}

std::vector<double> smoothed(std::span<const double> values, std::int64_t width) {
    const std::int64_t size = std::ssize(values);
    std::vector<double> means(size);
    double sum = 0;
    double count = 0;
    const auto add = [&](std::int64_t at, double sign) {
        if (at >= 0 && at < size && !std::isnan(values[at])) {
            sum += sign * values[at];
            count += sign;
        }
    };
    for (std::int64_t at = -width / 2; at < size; ++at) {
        add(at + width / 2, 1);
        add(at - width / 2 - 1, -1);
        if (at >= 0) {
            means[at] = std::isnan(values[at]) ? absent : sum / count;
        }
    }
    return means;
}

std::vector<Peak> findPeaks(std::span<const double> values, std::int64_t window, std::size_t most) {
    const std::int64_t size = std::ssize(values);
    const auto highestIn = [&](std::int64_t begin, std::int64_t end) {
        std::int64_t best = -1;
        for (std::int64_t i = std::max<std::int64_t>(begin, 0); i < std::min(end, size); ++i) {
            best = std::isfinite(values[i]) && (best < 0 || values[i] > values[best]) ? i : best;
        }
        return best;
    };
    std::vector<Peak> peaks;
    for (std::int64_t block = 0; block < size; block += window) {
        const std::int64_t best = highestIn(block, block + window);
        if (best >= 0 && highestIn(best - window, best + window + 1) == best) {
            peaks.push_back({best, values[best]});
        }
    }
    const auto rankOf = [](const Peak& peak) { return std::pair(-peak.value, peak.position); };
    if (most < peaks.size()) {
        std::ranges::nth_element(peaks, peaks.begin() + static_cast<std::int64_t>(most), {}, rankOf);
        peaks.resize(most);
    }
    std::ranges::sort(peaks, {}, rankOf);
    return peaks;
}

kernels::Range richestRange(std::span<const double> values) {
    kernels::Range best;
    double most = 0;
    double sum = 0;
    for (std::int64_t begin = 0, at = 0; at < std::ssize(values); ++at) {
        begin = sum > 0 ? begin : at;
        sum = std::fmax(sum, 0.0) + values[at];
        if (sum > most) {
            most = sum;
            best = {begin, at + 1};
        }
    }
    return best;
}

RunningMean::RunningMean(std::span<const double> values) : m_sums(values.size() + 1), m_counts(values.size() + 1) {
    for (std::size_t at = 0; at < values.size(); ++at) {
        m_sums[at + 1] = m_sums[at] + (std::isnan(values[at]) ? 0 : values[at]);
        m_counts[at + 1] = m_counts[at] + (std::isnan(values[at]) ? 0 : 1);
    }
}

double RunningMean::over(kernels::Range range) const {
    range = range.within({0, std::ssize(m_sums) - 1});
    const std::int64_t count = range.empty() ? 0 : m_counts[range.end] - m_counts[range.begin];
    return count > 0 && 2 * count >= range.size()
               ? (m_sums[range.end] - m_sums[range.begin]) / static_cast<double>(count)
               : absent;
}

} // namespace refrain
