// Detail: written by tests/benchmarks/fit_anomalies.py. docs/using/anomalies.md names the data.
#pragma once

#include <array>

namespace refrain::anomalies {

/// One for each cue before Cue::Stuck, and then one for each Term.
inline constexpr std::array<double, 28> fittedWeights{2.08, 0.49, 0.88, 0.10, 0.10, 0.10, 0.10, 0.10, 0.29, 0.83,
                                                      0.10, 0.10, 0.10, 0.10, 0.10, 2.78, 0.10, 0.16, 0.45, 0.10,
                                                      0.30, 0.30, 1.16, 1.16, 0.30, 1.17, 0.56, 0.39};

/// An entry that scores this much is confident.
inline constexpr double confidentScore = 11.6;

/// Of series with no anomaly, one in ten has an entry above the first. Each second above that is ten times rarer.
inline constexpr double chanceScore = 9.7;
inline constexpr double scorePerRarity = 11.1;

} // namespace refrain::anomalies
