#pragma once

#include <string>
#include <vector>

namespace refrain {

struct Curve {
    std::string name;
    std::vector<double> values; ///< From position 0.
    bool overSeries = false;    ///< In the series' own units.
};

} // namespace refrain
