// The hand-set numbers that decide what a boundary is. docs/using/regimes.md names the data that they were set on.
#pragma once

#include <cstdint>

namespace refrain::regimes {

/// So many clear cuts make up for one that is not. Where many are unclear, the others are clear by chance.
inline constexpr double clearPerUnclear = 3;

// Shifts of level, spread and trend.

/// A shift must be large enough to see: in its sides' deviations, and as a logarithm of spreads.
inline constexpr double minLevelChange = 0.7;
inline constexpr double minSpreadChange = 0.6;

/// It is then clear in one of two ways. It is sharp: it explains this much more than its sides' wandering does, for
/// each logarithm of the rows,
inline constexpr double sharpGain = 4;
/// with this statistic, which is twice the logarithm of a likelihood ratio.
inline constexpr double sharpStatistic = 20;

/// Or it explains this share of the whole series,
inline constexpr double visibleLevelShare = 0.02;
inline constexpr double visibleSpreadShare = 0.1;
/// with a statistic that a random walk does not reach. Less will do in a short series that is plainly no such walk.
inline constexpr double walkStatistic = 40;
inline constexpr double shortStatistic = 12;
inline constexpr std::int64_t shortSeriesRows = 1000;

/// The autocorrelation from which a period is a cycle, and from which that keeps an even pace.
inline constexpr double minCycleStrength = 0.2;
inline constexpr double evenCycleStrength = 0.5;

// Changes of shape.

/// A clear cut gains this share more than one between short parts of either side does.
inline constexpr double clearShapeGain = 0.75;
/// Drift does that too. So it also gains this share more than others between parts as long as those beside it,
inline constexpr double clearAbruptness = 0.37;
/// in a series of so many rows, and more up to ten times as many: a long recording always changes a little.
inline constexpr double abruptnessRows = 5000;

/// A few very clear cuts are preferred to many that are barely so. A cut counts 1, and this for each logarithm of its
/// clarity up to 10. Their sum is divided by their number to the power that follows.
inline constexpr double clarityWorth = 5;
inline constexpr double countDiscount = 0.4;

} // namespace refrain::regimes
