// Changes of level, spread and trend in one column.
#pragma once

#include "engine/analyses/regimes/Segmentation.h"
#include "engine/stats/LineFit.h"

namespace refrain::regimes {

/// One of each kind may lie near one row. They name no column.
struct Shifts {
    std::vector<RegimeBoundary> ofLevel; ///< Or of trend.
    std::vector<RegimeBoundary> ofSpread;
};

Shifts clearShifts(std::span<const double> column, const std::stop_token& stop);

/// The `count` cuts that leave the straightest pieces, clear or not.
std::vector<RegimeBoundary> bestShifts(std::span<const double> column, std::int64_t count);

/// Whether two stretches have about the same level, spread and trend. Differences below `negligible` do not count.
bool arePlainlyAlike(const LineFit& first, const LineFit& second, double negligible);

} // namespace refrain::regimes
