// Gaps that are long for their series.
#pragma once

#include "engine/analyses/anomalies/Entries.h"

namespace refrain::anomalies {

/// Adds a confident entry for each: its missing rows, or else the two rows around it. Its sign has the rows that it
/// lacks.
void addOutages(const Signal& signal, ColumnEntries& found);

} // namespace refrain::anomalies
