#include "engine/analyses/anomalies/Windows.h"

#include <cmath>
#include <limits>

namespace refrain::anomalies {
namespace {

float highestIn(std::span<const float> values, float sign) {
    float highest = sign * values.front();
    for (const float value : values) {
        highest = std::max(highest, sign * value);
    }
    return highest;
}

} // namespace

Windows::Windows(const Signal& column, std::int64_t window)
    : Lattice(window, column.rows.count), signal(column), tops(highest(column.values, 1)),
      depths(highest(column.values, -1)), m_voids(count) {
    const auto ruleOut = [this](RowRange windows) {
        std::fill_n(m_voids.begin() + windows.begin, windows.size(), std::numeric_limits<float>::quiet_NaN());
    };
    for (const RowRange starts : signal.brokenStarts(length)) {
        ruleOut(startingIn(starts));
    }
    for (const RowRange masked : signal.masked) {
        ruleOut(touching(masked));
    }
    for (std::int64_t at = 0; signal.rows.mask.minAmplitude > 0 && at < count; ++at) {
        // One row has no amplitude, so it goes by its steps.
        const float amplitude =
            length > 1 ? tops[at] + depths[at] : std::max(signal.steps[at], signal.steps[std::min(at + 1, count - 1)]);
        ruleOut({at, amplitude * signal.unit < signal.rows.mask.minAmplitude ? at + 1 : at});
    }
}

std::vector<float> Windows::highest(std::span<const float> values, float sign) const {
    std::vector<float> found(rows / stride + 1);
    for (std::int64_t part = 0; part < rows / stride; ++part) {
        found[part] = highestIn(values.subspan(part * stride, stride), sign);
    }
    for (std::int64_t at = 0; at + 1 < count; ++at) {
        found[at] = highestIn(std::span(found).subspan(at, length / stride), 1);
        if (const std::int64_t rest = length % stride; rest > 0) {
            found[at] = std::max(found[at], highestIn(values.subspan(rowsOf(at).end - rest, rest), sign));
        }
    }
    found.resize(count);
    found.back() = highestIn(values.last(length), sign);
    return found;
}

} // namespace refrain::anomalies
