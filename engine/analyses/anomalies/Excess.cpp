#include "engine/analyses/anomalies/Excess.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace refrain::anomalies {
namespace {

constexpr float lowest = std::numeric_limits<float>::lowest();
constexpr std::size_t sampleSize = 2001;

/// The highest of every `width` values. NaN counts as the lowest.
std::vector<float> maximaOf(std::span<const float> values, std::int64_t width) {
    std::vector<float> maxima((std::ssize(values) + width - 1) / width);
    for (std::int64_t block = 0; block < std::ssize(maxima); ++block) {
        float highest = lowest;
        for (const float value : values.subspan(block * width, std::min(width, std::ssize(values) - block * width))) {
            highest = std::max(highest, value);
        }
        maxima[block] = highest;
    }
    return maxima;
}

struct Bulk {
    double median = 0;
    double edge = 0;
    double highest = 0;
    double scale = 0;
};

Bulk bulkOf(std::span<const float> values, const Windows& windows, double negligible) {
    std::vector<double> sample = sampleOf(values, sampleSize);
    if (sample.empty()) {
        return {};
    }
    // Each is sought among those above the last.
    auto quantile = [&sample, from = std::size_t{0}](double share) mutable {
        const auto rank = static_cast<std::size_t>(std::lround(share * static_cast<double>(sample.size() - 1)));
        const std::size_t first = std::exchange(from, rank);
        return nthSmallest(std::span(sample).subspan(first), rank - first);
    };
    // A fault spoils more windows than it has rows, which tells in a short series.
    const double spoilt = static_cast<double>(windows.length - 1) / static_cast<double>(windows.rows);
    Bulk bulk{quantile(0.5), quantile(bulkShare - spoilt)};
    // What nearly every block reaches, as each heartbeat's peak does, is ordinary however few rows it has.
    const Habits& habits = windows.signal.habits;
    const std::int64_t block =
        std::clamp(std::ssize(values) / fewestBlocks * windows.stride, habits.shortestBlock, habits.longestBlock);
    std::vector<float> maxima = maximaOf(values, std::max<std::int64_t>(block / windows.stride, 1));
    std::erase(maxima, lowest);
    bulk.highest = std::ranges::max(maxima);
    const double reach = std::max(bulk.edge, quantileOf(sampleOf(maxima, sampleSize / 4), 1 - bulkShare));
    // The small terms give a scale to a feature whose bulk is one value.
    bulk.scale =
        reach - bulk.median + 0.02 * (quantile(0.995) - bulk.median) + 1e-4 * (bulk.highest - bulk.median) + negligible;
    return bulk;
}

/// The highest peaks that lie apart, highest first, and then `floor`.
std::vector<float> peaksOf(std::span<const float> values, const Lattice& lattice, float floor) {
    const std::vector<float> maxima =
        maximaOf(values, std::max(lattice.length, std::min(closestPeaks, lattice.rows / 40)) / lattice.stride);
    std::vector<float> peaks(ordinaryPeak + 1, floor);
    for (std::size_t at = 0; at < maxima.size(); ++at) {
        if (maxima[at] > peaks.back() && (at == 0 || maxima[at] > maxima[at - 1]) &&
            (at + 1 == maxima.size() || maxima[at] >= maxima[at + 1])) {
            peaks.pop_back();
            peaks.insert(std::ranges::upper_bound(peaks, maxima[at], std::greater()), maxima[at]);
        }
    }
    return peaks;
}

/// It levels off, so that several features must agree on a slight anomaly.
float leadOf(double ahead) {
    return ahead > 0 ? static_cast<float>(greatestLead * std::tanh(std::log1p(ahead) / greatestLead)) : 0;
}

} // namespace

Reading readingOf(const FeatureCurve& curve, const Windows& windows) {
    std::vector<float> normal;
    for (const RowRange rows : windows.signal.rows.normal) {
        const RowRange own = windows.inside(rows);
        normal.insert(normal.end(), curve.values.begin() + own.begin,
                      curve.values.begin() + std::max(own.begin, own.end));
    }
    const bool byNormal = windows.signal.rows.hasNormalFor(windows.length) &&
                          std::ranges::any_of(normal, [](float value) { return !std::isnan(value); });
    const Bulk bulk = bulkOf(byNormal ? normal : curve.values, windows, curve.negligible);
    const std::int64_t bulkRows = byNormal ? std::ssize(normal) * windows.stride : windows.rows;
    Reading reading{curve.feature, bulk.median, {}};
    if (bulk.scale <= 0) {
        return reading;
    }
    // Whatever the normal rows also do is ordinary. A match says that by itself, so an oddity among them need not hide
    // others.
    const bool isByMatch = curve.feature >= Feature::Shape && rowOf(curve.feature).detector != Detector::KthNeighbour;
    const auto edge = static_cast<float>(
        !byNormal ? bulk.edge
                  : (isByMatch ? peaksOf(normal, windows, static_cast<float>(bulk.edge))[rivalPeak] : bulk.highest));
    const std::vector<float> peaks = peaksOf(curve.values, windows, static_cast<float>(bulk.median));
    const double third = std::max(peaks[rivalPeak], edge);
    const double spacing = (peaks[rivalPeak] - peaks[ordinaryPeak]) / 2 + 0.3 * bulk.scale;
    // Among few windows, one often leads by chance.
    const auto trust =
        static_cast<float>(std::min(1.0, std::sqrt(static_cast<double>(windows.rows) / trustedWindows /
                                                   static_cast<double>(std::max(windows.length, leadReach)))));
    // And few show the bulk less surely.
    const auto gain = static_cast<float>(
        1 / bulk.scale / (1 + static_cast<double>(minWindows * windows.length) / static_cast<double>(bulkRows)));
    const std::int64_t reach = leadReach / windows.stride + 1;
    std::vector<std::pair<std::int64_t, float>> leads;
    for (std::int64_t at = 0; at < windows.count; ++at) {
        if (curve.values[at] > third) {
            leads.emplace_back(at, trust * leadOf((curve.values[at] - third) / spacing));
        }
    }
    auto next = leads.begin();
    for (std::int32_t at = 0; at < windows.count; ++at) {
        const float value = curve.values[at];
        float lead = 0;
        next += next != leads.end() && next->first < at - reach ? 1 : 0;
        for (auto near = next; near != leads.end() && near->first <= at + reach; ++near) {
            lead = std::max(lead, near->second);
        }
        if (value > edge || (lead > 0 && !std::isnan(value))) {
            reading.odd.push_back({at, value, {std::log(1 + std::max(value - edge, 0.0F) * gain), lead}});
        }
    }
    return reading;
}

} // namespace refrain::anomalies
