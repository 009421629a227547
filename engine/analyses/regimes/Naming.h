// Which stretches are the same regime, and what is typical of each.
#pragma once

#include "engine/analyses/regimes/ShapeChanges.h"

namespace refrain::regimes {

/// `edges` are in order, with both ends. `columns` are those that change anywhere. Stretches of one regime are less
/// than half as far apart in their shapes as `shapeChange`, which is the least distance across a change of shape.
std::vector<RegimeStretch> nameStretches(std::span<const std::int64_t> edges, const ShapeChanges& shapes,
                                         double shapeChange, std::span<const std::span<const double>> columns,
                                         std::int64_t window);

} // namespace refrain::regimes
