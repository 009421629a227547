#include "engine/series/FillValues.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace refrain {
namespace {

bool isCustomary(double value) {
    static constexpr std::array sizes{99.0,      99.9,       99.99,       999.0,        999.25,       999.9,
                                      999.99,    7999.0,     8888.0,      9999.0,       9999.9,       9999.99,
                                      32767.0,   32768.0,    65535.0,     99999.0,      99999.9,      999999.0,
                                      9999999.0, 99999999.0, 999999999.0, 2147483647.0, 2147483648.0, 4294967295.0};
    // The largest are netCDF's 9.97e36, SCPI's 9.9e37 and the ends of the float range, in many roundings.
    const double size = std::abs(value);
    return value != 99 && (size >= 1e20 || std::ranges::find(sizes, size) != sizes.end());
}

struct Range {
    double least = std::numeric_limits<double>::infinity();
    double greatest = -std::numeric_limits<double>::infinity();

    void add(double value) {
        // Few values pass the first test, so that no value waits for the one before it.
        if ((value < least || value > greatest) && std::isfinite(value)) {
            least = std::min(least, value);
            greatest = std::max(greatest, value);
        }
    }
};

} // namespace

std::vector<FillValue> findLikelyFillValues(std::span<const double> values) {
    Range all;
    for (const double value : values) {
        all.add(value);
    }
    std::vector<FillValue> found;
    if (all.least >= all.greatest) {
        return found;
    }
    for (const double end : {all.least, all.greatest}) {
        // Some recorders have a mark of their own, such as -200.
        const bool isRound = end <= -100 && std::fmod(end, 100) == 0;
        if (const auto count = isCustomary(end) || isRound ? std::ranges::count(values, end) : 0;
            count >= (isCustomary(end) ? 1 : 3)) {
            found.push_back({end, count});
        }
    }
    Range rest;
    for (std::size_t i = 0; i < values.size() && !found.empty(); ++i) {
        if (values[i] != found.front().value && values[i] != found.back().value) {
            rest.add(values[i]);
        }
    }
    std::erase_if(found, [&](const FillValue& fill) {
        const double distance = std::max(rest.least - fill.value, fill.value - rest.greatest);
        return rest.least > rest.greatest || distance <= (rest.greatest - rest.least) / 2;
    });
    return found;
}

} // namespace refrain
