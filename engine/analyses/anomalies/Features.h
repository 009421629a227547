// The features: what the anomaly search measures. A higher value is always the more unusual.
#pragma once

#include "engine/analyses/anomalies/Anomalies.h"
#include "engine/analyses/anomalies/Windows.h"
#include "engine/profile/Task.h"

#include <array>
#include <functional>
#include <string_view>

namespace refrain::anomalies {

enum class Feature : std::uint8_t {
#define FEATURE(name, detector, topic) name,
#include "engine/analyses/anomalies/Features.inc"
#undef FEATURE
};

/// What an entry's sentence is about.
enum class Topic : std::uint8_t {
    Level,
    Surroundings,
    Season,
    Swing,
    Roughness,
    Jump,
    Shape,
    Forecast,
    Stuck,
    Trend,
    Change,
    Outage
};

struct FeatureRow {
    std::string_view name;
    Detector detector;
    Topic topic;
};

inline constexpr std::array featureTable{
#define FEATURE(name, detector, topic) FeatureRow{#name, Detector::detector, Topic::topic},
#include "engine/analyses/anomalies/Features.inc"
#undef FEATURE
};

constexpr const FeatureRow& rowOf(Feature feature) {
    return featureTable.at(static_cast<std::size_t>(feature));
}

constexpr bool isOfStretch(Feature feature) {
    return feature >= Feature::Stuck;
}

constexpr Detector detectorOf(Feature feature, std::int64_t window) {
    const Detector detector = rowOf(feature).detector;
    return window == 1 && (detector == Detector::Level || detector == Detector::Roughness) ? Detector::Spike : detector;
}

/// A feature in the windows of one length. One that looks both up and down gives two.
struct FeatureCurve {
    Feature feature = Feature::Level;
    std::vector<float> values; ///< One for each window, NaN where it has none.
    double negligible = 0;
};

using CurveSink = std::function<void(FeatureCurve)>;

void localFeatures(const Windows& windows, const CurveSink& take);

/// The first curve is Feature::Shape.
void matchFeatures(const Windows& windows, double maxPairs, const Task& task, const CurveSink& take);

/// What a mean over so many rows may differ by for no reason but the column's resolution.
double negligibleOver(const Signal& signal, std::int64_t rows);

/// Up to `most` of those that are not NaN, from all over.
std::vector<double> sampleOf(std::span<const float> values, std::size_t most);

/// About their median.
double usualOf(std::span<const float> values);

/// Empty for a column that follows neither the day nor the week.
std::vector<double> lessTheSeason(const Signal& signal);

/// A feature that finds its own start and end.
struct Stretch {
    Feature feature = Feature::Stuck;
    RowRange rows;
    double units = 0; ///< It is confident from 1.
};

std::vector<Stretch> stretchFeatures(const Signal& signal);

} // namespace refrain::anomalies
