// Cuts one column's list from its score. The highest row becomes an entry, which explains every window that touches
// it, and so on with what is left.
#pragma once

#include "engine/analyses/anomalies/Layers.h"

namespace refrain::anomalies {

/// A column is cut into at least so many, so that its scores do not depend on how many are wanted.
inline constexpr unsigned fewestEntries = 64;

/// What one feature saw.
struct Sign {
    Feature feature = Feature::Level;
    RowRange rows;
    double value = 0;
    double usual = 0;
    double score = 0; ///< Its part in the entry's.

    [[nodiscard]] Detector detector() const { return detectorOf(feature, rows.size()); }
};

struct ColumnEntry {
    RowRange rows;
    std::int64_t peak = 0;
    double score = 0;
    std::vector<Sign> signs; ///< The one that gave it its extent, then the strongest of each other detector.
};

struct ColumnEntries {
    std::vector<float> scores;        ///< NaN where a row is missing or masked.
    std::vector<ColumnEntry> entries; ///< All that are confident, and others up to `wanted`.
};

ColumnEntries cutEntries(const Signal& signal, std::vector<Layer> layers, std::vector<Stretch> stretches,
                         std::int64_t wanted, const Task& task);

} // namespace refrain::anomalies
