// Detail: written by tests/benchmarks/fit_anomalies.py. docs/using/anomalies.md names the data.
#pragma once

#include <array>

namespace refrain::anomalies {

/// One for each cue before Cue::Stuck, and then one for each Term.
inline constexpr std::array<double, 28> fittedWeights{1.95, 0.52, 1.00, 0.10, 0.10, 0.10, 0.10, 0.10, 0.32, 0.80,
                                                      0.10, 0.10, 0.10, 0.10, 0.10, 2.66, 0.10, 0.11, 0.45, 0.18,
                                                      0.30, 0.30, 1.14, 1.10, 0.28, 0.94, 0.57, 0.39};

/// An entry that scores this much is confident.
inline constexpr double confidentScore = 11.4;

/// Of series with no anomaly, one in ten has an entry above the first. Each second above that is ten times rarer.
inline constexpr double chanceScore = 10.1;
inline constexpr double scorePerRarity = 9.6;

} // namespace refrain::anomalies
