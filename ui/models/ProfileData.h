// A matrix profile made ready for drawing. Built on a background thread, and never changed afterwards.
#pragma once

#include "engine/profile/ComputeProfile.h"
#include "ui/models/MinMaxPyramid.h"

#include <utility>

namespace refrain::ui {

enum class ProfileState {
    Running,  ///< The best so far; more is coming.
    Partial,  ///< The best so far when the run ended early.
    Complete, ///< Every pair of windows was compared.
};

struct ProfileData {
    ProfileData(ProfileResult computed, ProfileState reached, double fraction)
        : result(std::move(computed)), pyramid(result.profile.distance), state(reached), fractionDone(fraction) {}

    // The pyramid points into the result.
    ProfileData(const ProfileData&) = delete;
    ProfileData& operator=(const ProfileData&) = delete;

    ProfileResult result;
    MinMaxPyramid pyramid;
    ProfileState state;
    double fractionDone;
};

} // namespace refrain::ui
