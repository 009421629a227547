#include "engine/analyses/anomalies/Layers.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Weights.h"
#include "engine/profile/InParallel.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace refrain::anomalies {
namespace {

static_assert(featureWeights.size() == static_cast<std::size_t>(Feature::Stuck), "Fit the weights again.");

Sum weightsOf(Feature feature, std::int64_t length, double disorder, bool isTold) {
    const FeatureWeight& own = featureWeights.at(static_cast<std::size_t>(feature));
    const auto& ofLengths = feature < Feature::Shape ? lengthWeightsAlone : lengthWeightsAmong;
    const double place = std::min(std::log2(length), lengthKnots.back());
    const auto next = std::lower_bound(lengthKnots.begin() + 1, lengthKnots.end(), place) - lengthKnots.begin();
    const double share = (place - lengthKnots[next - 1]) / (lengthKnots[next] - lengthKnots[next - 1]);
    const auto weight = [&](double logarithm, double slope, double LengthWeight::* part) {
        return static_cast<float>(std::exp(logarithm + slope * disorder +
                                           std::lerp(ofLengths[next - 1].*part, ofLengths[next].*part, share)));
    };
    return {weight(own.bulk + (isTold ? own.bulkTold : 0), own.bulkSlope, &LengthWeight::bulk),
            weight(own.lead + (isTold ? own.leadTold : 0), own.leadSlope, &LengthWeight::lead)};
}

/// Some features also rise beside a fault, or where a window's match lies in one.
bool saysWhere(Feature feature, std::int64_t length) {
    using enum Feature;
    return length == 1 ? feature != Jump && feature != Rough
                       : feature != Rise && feature != Smaller && feature != Smoother && feature != RelativeShape &&
                             feature != RelativePlain;
}

Sum weighed(Excess excess, Sum weights) {
    return {weights.bulk * excess.bulk * excess.bulk, weights.lead * excess.lead * std::sqrt(excess.lead)};
}

} // namespace

Layer::Layer(const LengthReadings& found, double disorder, Sum gain) : lattice(found.lattice), windows(lattice.count) {
    for (std::int64_t at = 0; at < lattice.count; ++at) {
        windows[at].isUsable = found.usable[at];
        windows[at].clarity = found.usable[at] ? 0 : std::numeric_limits<float>::quiet_NaN();
    }
    std::vector<float> greatest(lattice.count);
    for (const Reading& reading : found.readings) {
        usual.at(static_cast<std::size_t>(reading.feature)) = reading.usual;
        const Sum fitted = weightsOf(reading.feature, lattice.length, disorder, found.isTold);
        const Sum weights{gain.bulk * fitted.bulk, gain.lead * fitted.lead};
        const bool locates = saysWhere(reading.feature, lattice.length);
        for (const OddWindow& odd : reading.odd) {
            WindowSum& own = windows[odd.at];
            const Sum part = weighed(odd.excess, weights);
            own.sum = {own.sum.bulk + part.bulk, own.sum.lead + part.lead};
            own.clarity = std::max(own.clarity, locates ? odd.excess.bulk : 0);
            if (part.bulk + part.lead > greatest[odd.at]) {
                greatest[odd.at] = part.bulk + part.lead;
                own.feature = reading.feature;
                own.value = odd.value;
            }
        }
    }
}

RowRange Layer::over(std::int64_t row) const {
    const std::int64_t parts = lattice.length / lattice.stride;
    const std::int64_t part = std::min(row / lattice.stride, lattice.count + parts - 2);
    return RowRange{part - parts + 1, part + 1}.within({0, lattice.count});
}

void Layer::addTo(std::span<Sum> rows, RowRange some, float times) const {
    const std::int64_t parts = lattice.length / lattice.stride;
    const std::int64_t end = some.end == lattice.count ? lattice.rows : (some.end - 1 + parts) * lattice.stride;
    for (std::int64_t part = some.begin; !some.empty() && part * lattice.stride < end; ++part) {
        const std::int64_t last = std::min(part, lattice.count + parts - 2);
        Sum sum;
        float count = 0;
        for (std::int64_t at = std::max<std::int64_t>(last - parts + 1, 0); at <= std::min(last, lattice.count - 1);
             ++at) {
            const float share = at >= some.begin && at < some.end ? times : 0;
            sum = {sum.bulk + share * windows[at].sum.bulk, sum.lead + share * windows[at].sum.lead};
            count += windows[at].isUsable ? 1 : 0;
        }
        if (sum.bulk != 0 || sum.lead != 0) {
            sum = {sum.bulk / count, sum.lead / count};
            for (Sum& row :
                 rows.subspan(part * lattice.stride, std::min(lattice.stride, lattice.rows - part * lattice.stride))) {
                row = {row.bulk + sum.bulk, row.lead + sum.lead};
            }
        }
    }
}

Sum gainOf(const ReadingPlan& plan) {
    const auto gain = [&](double FeatureWeight::* part) {
        double used = absent;
        for (std::size_t at = 0; at < featureWeights.size(); ++at) {
            const auto feature = static_cast<Feature>(at);
            const bool isUsed = plan.uses(rowOf(feature).detector) || plan.uses(detectorOf(feature, 1));
            used = isUsed ? std::fmax(used, featureWeights.at(at).*part) : used;
        }
        return static_cast<float>(std::exp(std::fmax(std::ranges::max(featureWeights, {}, part).*part - used, 0.0)));
    };
    return {gain(&FeatureWeight::bulk), gain(&FeatureWeight::lead)};
}

std::vector<Layer> layersOf(const Reader& reader, std::span<const std::int64_t> lengths, std::int64_t rows, Sum gain,
                            const Task& task) {
    const auto forEach = [&](std::span<const std::int64_t> some, const Task& part, const auto& work) {
        std::vector<double> costs(some.size());
        std::ranges::transform(some, costs.begin(), [](std::int64_t length) {
            return 1 / static_cast<double>(std::max<std::int64_t>(length, 16));
        });
        inParallel(part, std::ssize(some), rows / 4, work, costs);
    };
    // The long windows come first, since they tell how the others are weighed.
    const auto brief = static_cast<std::size_t>(std::ranges::lower_bound(lengths, shortestCycle) - lengths.begin());
    std::vector<LengthReadings> found(lengths.size() - brief);
    forEach(lengths.subspan(brief), task.part(0, 0.45),
            [&](std::int64_t at, const Task& each) { found[at] = reader.at(lengths[brief + at], each); });
    double least = absent;
    for (const LengthReadings& each : found) {
        least = std::fmin(least, each.disorder);
    }
    const double disorder =
        std::isnan(least) ? 0 : std::clamp((least - closeShapes) / (farShapes - closeShapes), 0.0, 1.0) - 0.5;
    std::vector<Layer> layers(lengths.size());
    forEach(lengths.first(brief), task.part(0.45, 1), [&](std::int64_t at, const Task& each) {
        const std::size_t own = brief - 1 - at; // The slowest first.
        layers[own] = Layer(reader.at(lengths[own], each), disorder, gain);
    });
    std::ranges::transform(found, layers.begin() + static_cast<std::int64_t>(brief),
                           [&](const LengthReadings& each) { return Layer(each, disorder, gain); });
    return layers;
}

float scoreOf(Sum sum, std::int64_t row, std::int64_t rows) {
    const float warmth = std::min(static_cast<float>(row + 1) / (warmUp * static_cast<float>(rows)), 1.0F);
    const float bulk = std::log(1 + std::max(sum.bulk, 0.0F) * (coldBulk + (1 - coldBulk) * warmth));
    const float lead = warmth * sum.lead;
    const auto fourth = [](float value) { return value * value * value * value; };
    // Little more than the greater: either is enough, and chance in one does not add to the other.
    return static_cast<float>(confidentScore / confidentSum) *
           (lead > 0 ? std::sqrt(std::sqrt(fourth(bulk) + fourth(lead))) : bulk);
}

float scoreOf(const Stretch& stretch) {
    return static_cast<float>(confidentScore * std::log1p(5 * stretch.units) / std::log1p(5));
}

double rarityOf(double score) {
    return std::max(0.0, 1 + (score - chanceScore) / scorePerRarity);
}

} // namespace refrain::anomalies
