// Where an anomaly starts and ends.
#pragma once

#include "engine/analyses/anomalies/Layers.h"

namespace refrain::anomalies {

struct Extent {
    RowRange rows;
    const Layer* shownBy = nullptr; ///< The shortest windows in which it is clear. Null for a slight anomaly.
};

/// Grows from `peak` for as long as the evidence is clear, in the shortest windows that show it.
Extent clearExtent(std::span<const Layer> layers, std::int64_t peak, RowRange limits);

/// The windows that may owe their evidence to these rows.
RowRange windowsNear(const Lattice& lattice, RowRange rows);

/// Whether the level changes across these rows by most of their range, as it does not across a spike.
bool isStep(const Signal& signal, RowRange rows);

/// For `rows` around a step that is soon taken back, the rows between the two. Otherwise `rows`.
RowRange withItsReturn(const Signal& signal, const Layer& shortWindows, RowRange rows, RowRange limits);

} // namespace refrain::anomalies
