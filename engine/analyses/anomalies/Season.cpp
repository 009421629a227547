// What is left of a column without its usual course over the day or the week.
#include "engine/analyses/anomalies/Features.h"

#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace refrain::anomalies {
namespace {

double sizeOf(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, double value) { return sum + std::abs(value); });
}

std::vector<double> lessTheUsualForItsTime(const Signal& signal, std::int64_t period, std::int64_t slotSeconds) {
    const auto slotOf = [&](std::size_t row) {
        return (signal.rows.seconds[row] % period + period) % period / slotSeconds;
    };
    std::vector<std::vector<double>> slots(period / slotSeconds + 1);
    for (std::size_t row = 0; row < signal.values.size(); ++row) {
        slots[slotOf(row)].push_back(signal.values[row]);
    }
    std::vector<double> usual(slots.size());
    std::ranges::transform(slots, usual.begin(),
                           [](const std::vector<double>& slot) { return slot.empty() ? 0 : sampledMedian(slot); });
    std::vector<double> rest(signal.values.begin(), signal.values.end());
    for (std::size_t row = 0; row < rest.size(); ++row) {
        rest[row] -= usual[slotOf(row)];
    }
    return rest;
}

} // namespace

std::vector<double> lessTheSeason(const Signal& signal) {
    constexpr std::int64_t day = 86400;
    constexpr double mustLeave = 0.8;
    const std::vector<std::int64_t>& seconds = signal.rows.seconds;
    if (seconds.size() < 2 || seconds.size() != signal.values.size()) {
        return {};
    }
    const std::int64_t span = seconds[signal.rows.judged - 1] - seconds.front();
    const std::int64_t slotSeconds = std::clamp<std::int64_t>(span / signal.rows.judged, 900, day);
    std::vector<double> best;
    double left = sizeOf(std::vector<double>(signal.values.begin(), signal.values.end()));
    for (const std::int64_t period : {day, 7 * day}) {
        if (span >= 4 * period && signal.rows.count >= 4 * period / slotSeconds) {
            std::vector<double> rest = lessTheUsualForItsTime(signal, period, slotSeconds);
            if (sizeOf(rest) < mustLeave * left) {
                left = sizeOf(rest);
                best = std::move(rest);
            }
        }
    }
    return best;
}

} // namespace refrain::anomalies
