// The check of BackendChecks for the multidimensional profile.
#include "kernels/multichannel/ChannelProfile.h"
#include "tests/kernels/BackendChecks.h"
#include "tests/support/AwkwardSeries.h"

#include <QTest>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace refrain::test {
namespace {

/// Element k - 1 is the mean over the k closest channels.
std::vector<double> channelMeans(const std::vector<BruteForce>& truths, std::int64_t i, std::int64_t j) {
    std::vector<double> means(truths.size());
    std::ranges::transform(truths, means.begin(), [&](const BruteForce& truth) { return truth.distance(i, j); });
    std::ranges::sort(means);
    std::partial_sum(means.begin(), means.end(), means.begin());
    for (std::size_t k = 0; k < means.size(); ++k) {
        means[k] /= static_cast<double>(k + 1);
    }
    return means;
}

bool isSameDistance(double a, double b) {
    return a == b || std::abs(a - b) <= exactTolerance;
}

/// Compares every `step`-th window with all the others.
std::string faultInChannels(const std::vector<std::vector<double>>& series, std::int64_t window,
                            const kernels::Device& device, std::int64_t step) {
    std::vector<BruteForce> truths;
    truths.reserve(series.size());
    for (const std::vector<double>& channel : series) {
        truths.emplace_back(channel, std::nullopt, window);
    }
    const std::vector<kernels::Profile> found =
        kernels::channelProfiles({{series.begin(), series.end()}, window}, device);
    const std::int64_t windows = std::ssize(series.front()) - window + 1;
    for (std::int64_t i = 0; i < windows; i += step) {
        std::vector<double> nearest(series.size(), infinity);
        for (std::int64_t j = 0; j < windows; ++j) {
            std::ranges::transform(nearest, channelMeans(truths, i, j), nearest.begin(), std::ranges::min);
        }
        for (std::size_t k = 0; k < series.size(); ++k) {
            const std::int64_t index = found.at(k).index[i];
            const double attained = index == kernels::noNeighbour ? infinity : channelMeans(truths, i, index)[k];
            if (!isSameDistance(found[k].distance[i], nearest[k]) || !isSameDistance(attained, nearest[k])) {
                return fmt::format("Window {} over {} channels: {}, attained {}, true {}", i, k + 1,
                                   found[k].distance[i], attained, nearest[k]);
            }
        }
    }
    return {};
}

} // namespace

void BackendChecks::channels_data() {
    addSeeds(30, 1);
}

void BackendChecks::channels() {
    QFETCH(const int, seed);
    SeriesMaker maker(3000 + seed);
    const std::int64_t window = maker.between(3, seed % 3 == 0 ? 12 : 70);
    const std::int64_t length = window + maker.between(0, seed % 5 == 0 ? 30 : 700);
    std::vector<std::vector<double>> series(seed == 5 ? kernels::mostChannels : maker.between(1, 5));
    std::ranges::generate(series, [&] { return maker.anything(length, window); });
    QCOMPARE(QString::fromStdString(faultInChannels(series, window, m_device, 1)), "");
}

void BackendChecks::longChannels_data() {
    addSeeds(12, 4);
}

// Long enough for the bars to tighten, so that the screen decides. A clean sine's neighbours differ by less than FP32
// can tell, and each count of channels has its own GPU kernel. The CPU leaps over rows only with the longer windows.
void BackendChecks::longChannels() {
    QFETCH(const int, seed);
    SeriesMaker maker(5000 + seed);
    const std::array<std::size_t, 6> counts{2, 3, 2, 7, 4, 13};
    const std::int64_t window = seed % 4 == 0 || seed == 1 ? maker.between(48, 100) : maker.between(4, 40);
    const std::int64_t length = maker.between(3000, 4000) * (isGpu() ? 8 : 1);
    std::vector<std::vector<double>> series(counts[seed % 6]);
    std::ranges::generate(series, [&] {
        return seed < 2 ? maker.make(seed == 0 ? Shape::Walk : Shape::CleanSine, length)
                        : maker.anything(length, window);
    });
    QCOMPARE(QString::fromStdString(faultInChannels(series, window, m_device, length / 60)), "");
}

} // namespace refrain::test
