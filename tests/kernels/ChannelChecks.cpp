// The check of BackendChecks for the multidimensional profile.
#include "kernels/multichannel/ChannelProfile.h"
#include "tests/kernels/BackendChecks.h"
#include "tests/support/AwkwardSeries.h"

#include <QTest>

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
    std::vector<BruteForce> truths;
    for (std::vector<double>& channel : series) {
        channel = maker.anything(length, window);
        truths.emplace_back(channel, std::nullopt, window);
    }
    const std::vector<kernels::Profile> found =
        kernels::channelProfiles({{series.begin(), series.end()}, window}, m_device);
    QCOMPARE(found.size(), series.size());
    for (std::int64_t i = 0; i + window <= length; ++i) {
        std::vector<double> nearest(series.size(), infinity);
        for (std::int64_t j = 0; j + window <= length; ++j) {
            std::ranges::transform(nearest, channelMeans(truths, i, j), nearest.begin(), std::ranges::min);
        }
        for (std::size_t k = 0; k < series.size(); ++k) {
            const std::int64_t index = found[k].index[i];
            const double attained = index == kernels::noNeighbour ? infinity : channelMeans(truths, i, index)[k];
            QVERIFY2(isSameDistance(found[k].distance[i], nearest[k]) && isSameDistance(attained, nearest[k]),
                     qPrintable(QString("Window %1 over %2 channels: %3, attained %4, true %5")
                                    .arg(i)
                                    .arg(k + 1)
                                    .arg(found[k].distance[i])
                                    .arg(attained)
                                    .arg(nearest[k])));
        }
    }
}

} // namespace refrain::test
