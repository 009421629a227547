// Says what changes at a boundary, and by how much, in the column's units.
#pragma once

#include "engine/analyses/regimes/Segmentation.h"

namespace refrain::regimes {

/// "the mean rises from 41 to 47". `found` is what the search saw change, or Shape when that is not known.
std::string changeText(std::span<const double> column, RowRange before, RowRange after, Change found);

} // namespace refrain::regimes
