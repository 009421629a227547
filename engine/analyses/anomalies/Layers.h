// The one combiner: the weighted excesses of all features, summed for each window and then for each row.
// tests/benchmarks/anomaly_model.py repeats it, to fit the weights.
#pragma once

#include "engine/analyses/anomalies/Readings.h"

namespace refrain::anomalies {

/// Of weighted excesses.
struct Sum {
    float bulk = 0;
    float lead = 0;
};

/// All features in one window.
struct WindowSum {
    Sum sum;
    float clarity = 0; ///< The greatest excess over a bulk, unweighted. NaN where it is not known.
    float value = 0;   ///< That of the feature with the greatest part.
    Feature feature = Feature::Level;
    bool isUsable = false;
};

/// The windows of one length.
struct Layer {
    Layer() = default;
    /// `disorder` is from -0.5 for a column whose shapes repeat closely to 0.5 for one whose shapes do not.
    Layer(const LengthReadings& found, double disorder, Sum gain);

    /// The windows that count for a row. It gets their mean.
    [[nodiscard]] RowRange over(std::int64_t row) const;

    /// Adds what `some` of the windows give each row, `times` times.
    void addTo(std::span<Sum> rows, RowRange some, float times) const;

    Lattice lattice;
    std::vector<WindowSum> windows;
    std::array<double, featureTable.size()> usual{};
};

/// By this the strongest feature of the plan weighs as much as the strongest of all, so that any detector can be
/// confident alone.
Sum gainOf(const ReadingPlan& plan);

/// One for each of `lengths`.
std::vector<Layer> layersOf(const Reader& reader, std::span<const std::int64_t> lengths, std::int64_t rows, Sum gain,
                            const Task& task);

/// The score of `row` among so many.
float scoreOf(Sum sum, std::int64_t row, std::int64_t rows);

float scoreOf(const Stretch& stretch);

/// 2 means that about one series in 100 with no anomaly has such a score.
double rarityOf(double score);

} // namespace refrain::anomalies
