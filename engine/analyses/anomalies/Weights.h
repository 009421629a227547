// Written by tests/benchmarks/fit_anomalies.py. docs/using/anomalies.md names the data.
#pragma once

#include <array>

namespace refrain::anomalies {

/// All are logarithms. A slope is what a weight gains from a column whose shapes repeat to one whose shapes do not.
/// It gains the third where it is measured against normal rows.
struct FeatureWeight {
    double bulk, bulkSlope, bulkTold, lead, leadSlope, leadTold;
};
struct LengthWeight {
    double bulk, lead;
};

// clang-format off
inline constexpr std::array<FeatureWeight, 24> featureWeights{{
    {-2.20, 0.12, -3.23, -4.57, 0.08, -0.26},   // Level
    {-4.05, 0.66, 0.11, -4.29, 0.03, -0.24},    // Rise
    {-2.18, -0.13, -2.55, -4.75, 0.14, -0.23},  // Extreme
    {-5.73, 0.36, 0.35, -4.37, 0.06, -0.25},    // Shortfall
    {-4.31, 1.08, 2.10, -4.46, 0.05, -0.27},    // Wide
    {-3.94, -0.06, 1.82, -4.39, 0.16, -0.36},   // Narrow
    {-6.90, -3.12, 3.90, -1.87, -0.53, -0.11},  // Rough
    {-3.90, -0.15, 0.54, -1.40, -0.32, 0.13},   // Smooth
    {-5.80, 0.47, -0.00, -4.39, 0.09, -0.27},   // Busy
    {-6.45, -2.16, 3.06, -4.73, 0.13, -0.27},   // Jump
    {-2.20, 0.12, -3.23, -4.57, 0.08, -0.26},   // Season
    {-4.54, -0.00, 0.26, -3.76, -0.00, -0.25},  // Surprise
    {-2.11, -0.35, -0.90, -1.65, -0.35, -0.48}, // Shape
    {-4.34, -1.80, 0.23, -4.75, 0.16, -0.28},   // Plain
    {-2.34, -0.50, -1.85, -4.37, 0.16, -0.31},  // RareShape
    {-4.85, -0.92, -0.61, -4.71, 0.15, -0.26},  // RarePlain
    {-5.16, 0.30, 1.59, -3.65, -0.01, -0.07},   // RelativeShape
    {-5.93, 0.40, -0.85, -4.77, 0.18, -0.33},   // RelativePlain
    {-3.78, -0.28, 1.66, -3.88, 0.03, -0.31},   // NormalShape
    {-4.60, -0.45, 0.10, -3.95, 0.05, -0.34},   // NormalPlain
    {-5.55, 0.39, -0.53, -4.49, 0.10, -0.23},   // Larger
    {-5.63, 0.17, -0.48, -2.70, -0.26, -0.77},  // Smaller
    {-5.67, 0.52, -0.13, -2.18, -0.41, 0.06},   // Rougher
    {-4.37, -0.37, 1.37, -2.34, -0.15, 0.05},   // Smoother
}};

/// Lengths, as powers of 2, and their weights for the features of a window alone, and among the others.
inline constexpr std::array lengthKnots{0.00, 3.00, 6.00, 8.00, 11.60};
inline constexpr std::array lengthWeightsAlone{
    LengthWeight{1.75, -0.19},
    LengthWeight{1.82, -0.13},
    LengthWeight{-1.27, 0.11},
    LengthWeight{-2.32, 0.14},
    LengthWeight{-1.81, -0.07},
};
inline constexpr std::array lengthWeightsAmong{
    LengthWeight{0.00, -0.00},
    LengthWeight{0.85, -0.27},
    LengthWeight{1.60, -0.06},
    LengthWeight{0.80, 0.65},
    LengthWeight{-3.52, -0.22},
};
// clang-format on

/// The sum that is confident.
inline constexpr double confidentSum = 1.934;

/// Of series with no anomaly, one in ten has an entry above the first. Each second above that is ten times rarer.
inline constexpr double chanceScore = 8.7;
inline constexpr double scorePerRarity = 5.8;

} // namespace refrain::anomalies
