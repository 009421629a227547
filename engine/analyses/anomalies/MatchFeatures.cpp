// The features that compare each window with the others.
#include "engine/analyses/anomalies/Features.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Matcher.h"

#include <algorithm>
#include <cmath>

namespace refrain::anomalies {
namespace {

/// Each value that is present becomes the mean of those of the windows that it half overlaps.
std::vector<float> steadied(const std::vector<float>& values) {
    std::vector<float> means(values.size());
    for (std::int64_t at = 0; at < std::ssize(values); ++at) {
        float sum = values[at];
        float count = 1;
        for (std::int64_t other = std::max<std::int64_t>(at - steadyReach, 0);
             other <= std::min(at + steadyReach, std::ssize(values) - 1); ++other) {
            const float weight =
                other == at || std::isnan(values[other]) ? 0 : (std::abs(other - at) == steadyReach ? 0.5F : 1);
            sum += weight > 0 ? weight * values[other] : 0;
            count += weight;
        }
        means[at] = sum / count;
    }
    return means;
}

} // namespace

void matchFeatures(const Windows& windows, double maxPairs, const Task& task, const CurveSink& take) {
    using enum Feature;
    const Signal& signal = windows.signal;
    const Matcher matcher(windows, maxPairs, task);
    const double plainFloor = negligibleOver(signal, windows.length);
    const double shapeFloor = 10 * negligibleValue + (plainFloor - negligibleValue) / matcher.usualSpread();
    const auto emit = [&](Feature feature, const std::vector<float>& values, double negligible) {
        take({feature, steadied(values), negligible});
    };
    const auto ratios = [&](const std::vector<std::int32_t>& matches, double least, const auto& amountAt) {
        return windows.each([&](std::int64_t at) {
            return matches[at] < 0 ? std::nan("")
                                   : (amountAt(windows.rowsOf(at).begin) + least) / (amountAt(matches[at]) + least);
        });
    };
    const auto besideTheMatch = [&](Feature feature, const Matched& found, double negligible) {
        const auto distanceAt = [&](std::int64_t start) {
            return found.nearest[std::min((start + windows.stride / 2) / windows.stride, windows.count - 1)];
        };
        emit(feature, ratios(found.match, usualOf(found.nearest) / 4 + negligible, distanceAt), negligibleRatio);
    };
    const std::array amongAll = matcher.matchAll(false);
    const Matched& shape = amongAll[0];
    const Matched& plain = amongAll[1];
    emit(Shape, shape.nearest, shapeFloor);
    emit(Plain, plain.nearest, plainFloor);
    emit(RareShape, shape.farther, shapeFloor);
    emit(RarePlain, plain.farther, plainFloor);
    besideTheMatch(RelativeShape, shape, shapeFloor);
    besideTheMatch(RelativePlain, plain, plainFloor);
    const auto contrast = [&](Feature more, Feature less, double (Signal::*measure)(RowRange) const) {
        const auto amountAt = [&](std::int64_t start) { return (signal.*measure)({start, start + windows.length}); };
        const double usual = usualOf(windows.each([&](std::int64_t at) { return amountAt(windows.rowsOf(at).begin); }));
        std::vector<float> values = ratios(shape.match, usual / 10 + plainFloor, amountAt);
        emit(more, values, negligibleRatio);
        std::ranges::transform(values, values.begin(), [](float ratio) { return 1 / ratio; });
        emit(less, values, negligibleRatio);
    };
    contrast(Larger, Smaller, &Signal::spreadOver);
    contrast(Rougher, Smoother, &Signal::bendOver);
    if (signal.rows.hasNormalFor(windows.length)) {
        const auto [normalShape, normalPlain] = matcher.matchAll(true);
        emit(NormalShape, normalShape.nearest, shapeFloor);
        emit(NormalPlain, normalPlain.nearest, plainFloor);
    }
}

} // namespace refrain::anomalies
