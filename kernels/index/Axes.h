// Chooses the axes that windows are projected on, from a sample of them.
//
// They are the cosines of the discrete cosine transform. These are nearly the principal axes of any stationary series,
// and can be slid along it.
#pragma once

#include "kernels/common/SeriesSurvey.h"

#include <vector>

namespace refrain::kernels::index {

struct Axes {
    /// In half periods to a window, the strongest first. A plain distance has the mean, 0, in front.
    std::vector<int> frequencies;
    std::vector<double> shares; ///< Of the windows' shapes, on each axis and all before it.
    double centre = 0;          ///< A plain distance clips the samples to `spread` either side of this.
    double spread = 1;

    [[nodiscard]] double shareOn(std::size_t axes) const { return shares[std::min(axes, shares.size()) - 1]; }
};

Axes chooseAxes(const SeriesSurvey& survey, int window, Metric metric);

} // namespace refrain::kernels::index
