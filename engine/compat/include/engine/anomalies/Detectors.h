// Each detector's evidence at one window, on the common scale.
#pragma once

#include "engine/anomalies/Anomalies.h"

#include <span>

namespace refrain::anomalies {

/// For every detector but Forecast and Roughness.
std::vector<Evidence> discordEvidence(const Series& series, Detector detector, std::int64_t window,
                                      const AnomalyOptions& options, const Task& task);

std::vector<Evidence> roughnessEvidence(const Series& series, std::int64_t window, const AnomalyOptions& options,
                                        const Task& task);

std::vector<Evidence> surpriseEvidence(std::span<const double> values, const Forecast& forecast, std::int64_t window,
                                       const AnomalyOptions& options, const Task& task);

} // namespace refrain::anomalies
