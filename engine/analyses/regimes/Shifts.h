// Changes of level, spread and trend in one column.
#pragma once

#include "engine/analyses/regimes/Segmentation.h"
#include "engine/stats/LineFit.h"

namespace refrain::regimes {

/// The clear ones of each kind, and so perhaps two near one row. They name no column.
std::vector<RegimeBoundary> clearShifts(std::span<const double> column);

/// The `count` cuts that leave the straightest pieces, clear or not.
std::vector<RegimeBoundary> bestShifts(std::span<const double> column, std::int64_t count);

/// Whether two stretches have about the same level, spread and trend. Differences below `negligible` do not count.
bool arePlainlyAlike(const LineFit& first, const LineFit& second, double negligible);

} // namespace refrain::regimes
