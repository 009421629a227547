#include "engine/core/Words.h"

#include <fmt/format.h>

#include <cmath>

namespace refrain {

std::string roundedText(double value, double scale) {
    const double finest = std::fmin(std::abs(value) / 10, scale > 0 ? scale : std::abs(value) / 1000);
    const double step = std::pow(10.0, std::floor(std::log10(std::fmax(finest, scale / 10))) - 1);
    return fmt::format("{:.12g}", std::isnormal(step) ? std::round(value / step) * step + 0.0 : value);
}

} // namespace refrain
