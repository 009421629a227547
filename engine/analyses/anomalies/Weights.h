// Written by tests/benchmarks/fit_anomalies.py. docs/using/anomalies.md names the data.
#pragma once

#include <array>

namespace refrain::anomalies {

/// All are logarithms. A slope is what a weight gains from a column whose shapes repeat to one whose shapes do not.
struct FeatureWeight {
    double bulk, bulkSlope, lead, leadSlope;
};
struct LengthWeight {
    double bulk, lead;
};

// clang-format off
inline constexpr std::array<FeatureWeight, 24> featureWeights{{
    {-2.11, 0.42, -4.62, 0.12},   // Level
    {-4.06, 0.36, -2.70, 0.45},   // Rise
    {-1.43, -0.00, -4.78, 0.14},  // Extreme
    {-4.10, 0.21, -4.32, 0.10},   // Shortfall
    {-3.44, 0.15, -3.87, 0.31},   // Wide
    {-3.84, 0.05, -3.97, 0.26},   // Narrow
    {-5.22, 0.57, -2.05, -0.05},  // Rough
    {-3.08, -0.13, -1.03, 0.30},  // Smooth
    {-4.82, 0.35, -4.18, 0.21},   // Busy
    {-4.72, 0.70, -4.27, 0.31},   // Jump
    {-2.11, 0.42, -4.62, 0.12},   // Season
    {-3.68, -0.00, -3.41, -0.00}, // Surprise
    {-1.68, -0.67, -1.40, -0.34}, // Shape
    {-4.08, -0.86, -4.59, 0.35},  // Plain
    {-2.29, -0.27, -4.22, 0.23},  // RareShape
    {-3.80, -1.03, -4.53, 0.34},  // RarePlain
    {-4.18, 0.32, -3.90, 0.13},   // RelativeShape
    {-5.06, 0.37, -4.45, 0.34},   // RelativePlain
    {-1.96, -0.75, -1.60, -0.45}, // NormalShape
    {-2.00, -1.04, -3.57, 0.04},  // NormalPlain
    {-4.95, 0.36, -4.45, 0.22},   // Larger
    {-4.80, 0.20, -2.99, -0.15},  // Smaller
    {-5.27, 0.49, -1.76, -0.33},  // Rougher
    {-4.06, 0.02, -1.66, -0.62},  // Smoother
}};

/// Lengths, as powers of 2, and their weights for the features of a window alone, and among the others.
inline constexpr std::array lengthKnots{0.00, 3.00, 6.00, 8.00, 11.60};
inline constexpr std::array lengthWeightsAlone{
    LengthWeight{2.20, -0.17},
    LengthWeight{0.70, 0.14},
    LengthWeight{-1.69, -0.04},
    LengthWeight{-1.73, -0.06},
    LengthWeight{-2.25, -0.04},
};
inline constexpr std::array lengthWeightsAmong{
    LengthWeight{0.00, -0.00},
    LengthWeight{0.70, -0.07},
    LengthWeight{1.25, -0.09},
    LengthWeight{0.46, 0.62},
    LengthWeight{-2.85, -0.29},
};
// clang-format on

/// The sum that is confident.
inline constexpr double confidentSum = 2.156;

/// Of series with no anomaly, one in ten has an entry above the first. Each second above that is ten times rarer.
inline constexpr double chanceScore = 8.3;
inline constexpr double scorePerRarity = 5.2;

} // namespace refrain::anomalies
