// Detail: which stretches are the same regime, and what is typical of each.
#pragma once

#include "engine/regimes/Segmentation.h"
#include "engine/regimes/Traffic.h"

namespace refrain::regimes {

/// `boundaries` are in order. `columns` are those that change anywhere.
std::vector<RegimeStretch> nameStretches(std::span<const std::int64_t> boundaries, std::int64_t rows,
                                         const Traffic& traffic, std::span<const std::span<const double>> columns);

/// Gives each regime the window to which most of its own links lead.
void addTypicalWindows(std::vector<RegimeStretch>& stretches, std::span<const Links> links, std::int64_t window);

} // namespace refrain::regimes
