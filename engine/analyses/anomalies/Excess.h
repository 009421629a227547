// The one standardisation: how far a feature's values stand out, whatever it measures.
#pragma once

#include "engine/analyses/anomalies/Features.h"

namespace refrain::anomalies {

/// Both are logarithms, and 0 for what is ordinary.
struct Excess {
    float bulk = 0; ///< Over the ordinary values. Like anomalies do not lessen it.
    float lead = 0; ///< Over the third highest peak. Only one that is nearly alone has it, however slight it is.
};

struct OddWindow {
    std::int32_t at = 0;
    float value = 0;
    Excess excess;
};

/// What is kept of a curve.
struct Reading {
    Feature feature = Feature::Level;
    double usual = 0;
    std::vector<OddWindow> odd; ///< In order. No other window has any excess.
};

/// Against the normal rows, where they hold enough windows, or else against all.
Reading readingOf(const FeatureCurve& curve, const Windows& windows);

} // namespace refrain::anomalies
