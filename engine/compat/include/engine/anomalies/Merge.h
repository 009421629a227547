// From every detector's evidence to one entry an event.
#pragma once

#include "engine/anomalies/Anomalies.h"

namespace refrain::anomalies {

/// Best first, with their reasons. An entry scores its strongest detector, half the next, a quarter of the third, and
/// so on: detectors that agree add weight, but they read the same rows and are no independent witnesses.
std::vector<Anomaly> mergeEvidence(std::vector<Evidence> evidence);

} // namespace refrain::anomalies
