#include "engine/analyses/anomalies/Matcher.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Features.h"
#include "engine/analyses/anomalies/Ranges.h"
#include "engine/series/samples/Random.h"

#include <algorithm>
#include <cmath>

namespace refrain::anomalies {
namespace {

using kernels::nearest::largestGroup;

constexpr int groups = 16;
constexpr std::int64_t firstSample = std::int64_t{groups} * largestGroup;
constexpr std::int64_t growth = 8;
constexpr std::int64_t startsPerLength = 64;
constexpr std::int64_t fewestDoubted = 32;

} // namespace

/// The places where a window to compare with may start.
class Matcher::Starts {
public:
    Starts(const Windows& windows, bool amongNormal) {
        const Signal& signal = windows.signal;
        std::vector<RowRange> barred = signal.brokenStarts(windows.length);
        std::int64_t end = 0;
        for (const RowRange normal : amongNormal ? signal.rows.normal : std::vector<RowRange>{{0, windows.rows}}) {
            barred.push_back({end, normal.begin});
            end = std::max(end, normal.end - windows.length + 1);
        }
        m_ranges = rowsOutside(std::move(barred), end);
        for (const RowRange range : m_ranges) {
            m_ends.push_back(m_count += range.size());
        }
        m_useful = m_count == 0 ? 0 : (m_count - 1) / std::max<std::int64_t>(windows.length / startsPerLength, 1) + 1;
    }

    /// More than so many would lie too close to differ.
    [[nodiscard]] std::int64_t useful() const { return m_useful; }

    /// A random one of each of `parts` equal parts.
    [[nodiscard]] std::int32_t draw(std::int64_t part, std::int64_t parts, Random& random) const {
        const std::int64_t first = part * m_count / parts;
        const std::int64_t end = (part + 1) * m_count / parts;
        const auto width = static_cast<double>(end - first);
        const std::int64_t place = first + static_cast<std::int64_t>((1 - random.uniform()) * width);
        const auto range = std::ranges::upper_bound(m_ends, place) - m_ends.begin();
        return static_cast<std::int32_t>(m_ranges[range].end - (m_ends[range] - place));
    }

private:
    std::vector<RowRange> m_ranges;
    std::vector<std::int64_t> m_ends;
    std::int64_t m_count = 0;
    std::int64_t m_useful = 0;
};

Matcher::Matcher(const Windows& windows, double maxPairs, const Task& task)
    : m_windows(windows), m_task(task), m_maxPairs(maxPairs) {
    std::vector<float> spreads;
    for (std::int32_t at = 0; at < windows.count; ++at) {
        if (windows.isUsable(at) &&
            (windows.signal.rows.includeConstant || windows.tops[at] + windows.depths[at] > 0)) {
            m_judged.push_back(at);
            spreads.push_back(static_cast<float>(windows.signal.spreadOver(windows.rowsOf(at))));
        }
    }
    m_usualSpread = std::fmax(usualOf(spreads), negligibleValue);
}

void Matcher::matchWithGroups(Comparer& comparer, const Starts& starts, std::int64_t count) const {
    Random random(m_windows.length);
    std::vector<std::int32_t> others(count);
    for (std::int64_t at = 0; at < count; ++at) {
        others[at] = starts.draw(at, count, random);
        std::swap(others[at], others[static_cast<std::int64_t>((1 - random.uniform()) * static_cast<double>(at + 1))]);
    }
    comparer.compare(m_judged, others, groups);
}

void Matcher::lookAgain(Comparer& comparer, const Starts& starts, std::int64_t count, std::int64_t windows) const {
    std::vector<std::int32_t> doubted;
    for (const Matched& own : comparer.found) {
        std::vector<std::int32_t> order = m_judged;
        std::erase_if(order, [&](std::int32_t at) { return own.match[at] < 0; });
        const auto last = order.begin() + std::min(windows, std::ssize(order));
        std::ranges::nth_element(order, last, std::greater(), [&](std::int32_t at) { return own.nearest[at]; });
        doubted.insert(doubted.end(), order.begin(), last);
    }
    std::ranges::sort(doubted);
    doubted.erase(std::ranges::unique(doubted).begin(), doubted.end());

    constexpr std::int64_t drawnAtOnce = 1 << 16;
    Random random(count);
    std::vector<std::int32_t> others;
    for (std::int64_t drawn = 0; drawn < count; others.clear()) {
        for (; drawn < count && std::ssize(others) < drawnAtOnce; ++drawn) {
            others.push_back(starts.draw(drawn, count, random));
        }
        comparer.compare(doubted, others, 0);
    }
}

std::array<Matched, 2> Matcher::matchOn(DeviceChoice device, const Starts& starts) const {
    const bool hasPairs = !m_judged.empty() && starts.useful() > 0;
    Comparer comparer(m_windows, quietShare * m_usualSpread, hasPairs ? device : DeviceChoice::Cpu, m_task);
    if (!hasPairs) {
        return std::move(comparer.found);
    }
    // A few points match any of a small sample well.
    const bool isShort = m_windows.length < 16;
    const auto affordable = static_cast<std::int64_t>(m_maxPairs) / std::ssize(m_judged);
    std::int64_t count = std::min(starts.useful(), isShort ? firstSample / 4 : std::max(affordable, firstSample));
    matchWithGroups(comparer, starts, count);
    for (std::int64_t windows = std::ssize(m_judged); !isShort && count < starts.useful();) {
        count = std::min(count * growth, starts.useful());
        windows = std::max(windows / (windows == std::ssize(m_judged) ? 3 * growth : 2 * growth), fewestDoubted);
        lookAgain(comparer, starts, count, windows);
    }
    return std::move(comparer.found);
}

std::array<Matched, 2> Matcher::matchAll(bool amongNormal) const {
    const Starts starts(m_windows, amongNormal);
    return m_task.onDeviceOrCpu([&](DeviceChoice device) { return matchOn(device, starts); });
}

} // namespace refrain::anomalies
