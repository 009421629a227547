#include "engine/analyses/anomalies/Readings.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Ranges.h"
#include "engine/core/Errors.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace refrain::anomalies {

ReadingPlan::ReadingPlan(std::int64_t rows, std::int64_t window, std::vector<Detector> named, std::size_t columns)
    : lengths(ladder.begin(), ladder.end()), detectors(std::move(named)),
      maxPairs(pairsPerLength / static_cast<double>(columns)) {
    const auto farFromWindow = [&](std::int64_t length) {
        return std::abs(std::log(static_cast<double>(length) / static_cast<double>(window)));
    };
    if (2 * rows >= minWindows * window) {
        *std::ranges::min_element(lengths, {}, farFromWindow) = window;
    }
    std::erase_if(lengths,
                  [&](std::int64_t length) { return (length == window ? 2 : 1) * rows < minWindows * length; });
    lengths.insert(lengths.begin(), 1);
}

bool ReadingPlan::uses(Detector detector) const {
    return detectors.empty() ? detector != Detector::Forecast : std::ranges::count(detectors, detector) > 0;
}

Reader::Reader(const Signal& signal, const ReadingPlan& plan, std::span<const double> surprise)
    : m_signal(signal), m_plan(plan) {
    if (const std::vector<double> rest = plan.uses(Detector::Season) ? lessTheSeason(signal) : std::vector<double>();
        !rest.empty()) {
        m_unseasonal.emplace(rest);
    }
    if (!surprise.empty()) {
        m_surprise.emplace(surprise);
    }
}

LengthReadings Reader::at(std::int64_t length, const Task& task) const {
    const Windows windows(m_signal, length);
    LengthReadings found{windows, std::vector<bool>(windows.count)};
    found.isTold = m_signal.rows.hasNormalFor(length);
    for (std::int64_t at = 0; at < windows.count; ++at) {
        found.usable[at] = windows.isUsable(at);
    }
    const auto isWanted = [&](Feature feature) { return m_plan.uses(detectorOf(feature, length)); };
    const CurveSink take = [&](const FeatureCurve& curve) {
        throwIfStopped(task.stop);
        if (curve.feature == Feature::Shape) {
            found.disorder = usualOf(curve.values);
        }
        if (isWanted(curve.feature)) {
            found.readings.push_back(readingOf(curve, windows));
        }
    };
    const auto takeMeans = [&](Feature feature, const std::optional<RunningMean>& means, double negligible) {
        if (means) {
            take({feature, windows.each([&](std::int64_t at) { return std::abs(means->over(windows.rowsOf(at))); }),
                  negligible});
        }
    };
    localFeatures(windows, take);
    takeMeans(Feature::Season, m_unseasonal, negligibleOver(m_signal, length));
    takeMeans(Feature::Surprise, m_surprise, negligibleValue);
    using enum Feature;
    if (m_plan.matches && length >= shortestMatch &&
        std::ranges::any_of(std::array{Shape, Plain, RareShape, Larger, Rougher}, isWanted)) {
        matchFeatures(windows, m_plan.maxPairs, task, take);
    }
    return found;
}

std::vector<Stretch> Reader::stretches() const {
    std::vector<Stretch> found = stretchFeatures(m_signal);
    const auto isQuiet = [&](RowRange rows) {
        const auto [low, high] = std::ranges::minmax(std::span(m_signal.values).subspan(rows.begin, rows.size()));
        return (high - low) * m_signal.unit < m_signal.rows.mask.minAmplitude;
    };
    std::erase_if(found, [&](const Stretch& each) {
        return !m_plan.uses(rowOf(each.feature).detector) ||
               (m_signal.rows.mask.minAmplitude > 0 && isQuiet(widened(each.rows, 1).within({0, m_signal.rows.count})));
    });
    return found;
}

} // namespace refrain::anomalies
