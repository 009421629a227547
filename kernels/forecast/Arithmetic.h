// The scalar steps that the CPU and the GPU share.
#pragma once

#include "kernels/common/Portable.h"
#include "kernels/forecast/Layout.h"

namespace refrain::kernels::forecast {

inline constexpr float largestFeature = 8;
inline constexpr float lossWeight = 1.0F / (batchRows * outputsPerSequence);

inline constexpr float meanDecay = 0.9F;
inline constexpr float squareDecay = 0.99F;

/// The first and last rows stand in for those beyond the ends.
REFRAIN_SHARED std::int64_t nearestRow(const SignalView& signal, std::int64_t row) {
    return larger<std::int64_t>(0, smaller(row, signal.rows - 1));
}

/// A past value relative to the present one, so that a drifting level does not matter. Lag 0 gives the level itself.
REFRAIN_SHARED float featureAt(const SignalView& signal, const Wiring& wiring, std::int64_t row, int feature) {
    const float present = signal.values[nearestRow(signal, row)];
    const std::int32_t lag = wiring.lags[feature];
    const float change = lag == 0 ? present : signal.values[nearestRow(signal, row - lag)] - present;
    return larger(-largestFeature, smaller(change * wiring.gains[feature], largestFeature));
}

/// Zero where there is no target.
REFRAIN_SHARED float errorAt(const SignalView& signal, std::int64_t row, int branch, float output) {
    if (row < 0 || row >= signal.rows) {
        return 0;
    }
    const float target = signal.targets[row * branches + branch];
    return std::isnan(target) ? 0.0F : output - target;
}

/// The slope of Huber's loss. It is bounded, so the anomalies in the training rows teach little.
REFRAIN_SHARED float lossSlope(float error) {
    return larger(-1.0F, smaller(error, 1.0F));
}

REFRAIN_SHARED float lossOf(float error) {
    const float slope = lossSlope(error);
    return slope * (error - 0.5F * slope);
}

/// Adam's move, before the rate. Updates the two moments.
REFRAIN_SHARED float adamMove(float gradient, float& mean, float& square) {
    mean = meanDecay * mean + (1 - meanDecay) * gradient;
    square = squareDecay * square + (1 - squareDecay) * gradient * gradient;
    return mean / (sqrtf(square) + 1e-7F);
}

REFRAIN_SHARED float movedWeight(float weight, float gradient, float rate, float& mean, float& square) {
    return weight - rate * adamMove(gradient, mean, square);
}

/// A time constant moves by ratios, which keeps it positive and treats fast and slow channels alike.
REFRAIN_SHARED float movedTau(float tau, float gradient, float rate, float& mean, float& square) {
    return tau * expf(-rate * adamMove(gradient * tau, mean, square));
}

/// Folds in Adam's correction for moments that start at zero. `step` counts from 1.
inline float correctedRate(float rate, std::int64_t step) {
    const auto steps = static_cast<double>(step);
    return static_cast<float>(rate * std::sqrt(1 - std::pow(squareDecay, steps)) / (1 - std::pow(meanDecay, steps)));
}

} // namespace refrain::kernels::forecast
