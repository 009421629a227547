#include "engine/analyses/anomalies/Signal.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Ranges.h"
#include "engine/analyses/forecast/ScaledSeries.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>

namespace refrain::anomalies {
namespace {

/// In the column's unit. Keeps the running sums of squares accurate.
constexpr double farthest = 1e4;

std::vector<RowRange> maskedRanges(std::span<const double> raw, const Mask& mask) {
    std::vector<RowRange> ranges;
    const std::vector<bool> masked = mask == Mask() ? std::vector<bool>() : maskedRows(raw, mask);
    for (std::int64_t row = 0; row < std::ssize(masked); ++row) {
        if (masked[row] && (ranges.empty() || ranges.back().end < row)) {
            ranges.push_back({row, row + 1});
        } else if (masked[row]) {
            ++ranges.back().end;
        }
    }
    return ranges;
}

} // namespace

bool Rows::hasNormalFor(std::int64_t window) const {
    std::int64_t windows = 0;
    for (const RowRange range : normal) {
        windows += range.size() / window;
    }
    return windows >= minWindows;
}

Signal::Signal(std::span<const double> given, const Rows& shared)
    : rows(shared), raw(given), missing(missingRanges(given)), masked(maskedRanges(given, shared.mask)),
      m_values(given.size() + 1), m_squares(m_values), m_steps(m_values), m_bends(m_values) {
    scaleValues();
    takeDifferences();
    habits = habitsOf(values, 1 / unit);
}

void Signal::scaleValues() {
    ForecastModel units;
    isConstant = !forecasting::chooseScale(raw, units);
    centre = units.centre;
    unit = units.scale;
    values.resize(raw.size());
    double other = centre;
    for (std::size_t row = 0; row < raw.size(); ++row) {
        const double value = std::isfinite(raw[row]) ? raw[row] : centre;
        other = other == centre ? value : other;
        hasTwoValues = hasTwoValues && (value == centre || value == other);
        // Beyond the limit a logarithm keeps far values in order.
        const double scaled = std::clamp((value / 2 - centre / 2) / unit * 2, -1e300, 1e300);
        values[row] = static_cast<float>(
            std::abs(scaled) > farthest
                ? std::copysign(farthest * std::sqrt(1 + std::log(std::abs(scaled) / farthest)), scaled)
                : scaled);
    }
    for (const RowRange gap : missing) {
        const float before = values[gap.begin > 0 ? gap.begin - 1 : std::min(gap.end, rows.count - 1)];
        const float after = gap.end < rows.count ? values[gap.end] : before;
        for (std::int64_t row = gap.begin; row < gap.end; ++row) {
            values[row] =
                std::lerp(before, after, static_cast<float>(row - gap.begin + 1) / static_cast<float>(gap.size() + 1));
        }
    }
}

void Signal::takeDifferences() {
    steps.resize(raw.size());
    bends.resize(raw.size());
    for (std::int64_t row = 1; row < rows.count; ++row) {
        steps[row] = std::abs(values[row] - values[row - 1]);
    }
    for (std::int64_t row = 1; row + 1 < rows.count; ++row) {
        bends[row] = bendAt(values[row - 1], values[row], values[row + 1]);
    }
    for (const RowRange starts : brokenStarts(2)) {
        std::fill(steps.begin() + starts.begin + 1, steps.begin() + starts.end + 1, 0.0F);
        std::fill(bends.begin() + starts.begin, bends.begin() + starts.end + 1, 0.0F);
    }
    for (std::int64_t row = 0; row < rows.count; ++row) {
        const double value = values[row];
        m_values[row + 1] = m_values[row] + value;
        m_squares[row + 1] = m_squares[row] + value * value;
        m_steps[row + 1] = m_steps[row] + steps[row];
        m_bends[row + 1] = m_bends[row] + bends[row];
    }
}

std::vector<RowRange> Signal::brokenStarts(std::int64_t window) const {
    std::vector<RowRange> starts;
    const auto add = [&](RowRange gap) {
        const RowRange own = RowRange{gap.begin - window + 1, gap.end}.within({0, rows.count - window + 1});
        starts.insert(starts.end(), own.empty() ? 0 : 1, own);
    };
    for (const RowRange gap : missing) {
        if (gap.size() * windowsPerGap > window) {
            add(gap);
        }
    }
    for (const std::int64_t row : rows.breaks) {
        add({row, row});
    }
    return mergedRanges(std::move(starts));
}

double Signal::spreadOver(RowRange range) const {
    const double mean = meanOver(range);
    return std::sqrt(std::max(over(m_squares, range) - mean * mean, 0.0));
}

} // namespace refrain::anomalies
