#include "engine/analyses/anomalies/Matcher.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Features.h"
#include "engine/analyses/anomalies/Ranges.h"
#include "engine/profile/InParallel.h"
#include "engine/series/samples/Random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace refrain::anomalies {
namespace {

using kernels::nearest::blockSize;

constexpr std::int64_t groups = 16;
constexpr std::int64_t groupSize = 256;
constexpr std::int64_t growth = 8;
constexpr std::int64_t startsPerLength = 64;
constexpr float none = std::numeric_limits<float>::quiet_NaN();

std::span<const std::int32_t> blockAt(std::span<const std::int32_t> windows, std::size_t first) {
    return windows.subspan(first, std::min<std::size_t>(blockSize, windows.size() - first));
}

/// Calls `work` with the first of each block of `windows`, each of which it compares with so many `others`.
template <typename Work>
void forEachBlock(const Task& task, std::size_t windows, std::int64_t others, const Work& work) {
    constexpr std::int64_t pairsPerItem = 1 << 23;
    constexpr std::size_t itemsPerRound = 64; // Each round takes up the threads that have come free.
    const std::size_t perItem = (pairsPerItem / blockSize / others + 1) * blockSize;
    for (std::size_t from = 0; from < windows; from += itemsPerRound * perItem) {
        const std::size_t items = std::min(itemsPerRound, (windows - from + perItem - 1) / perItem);
        inParallel(task.part(0, 0), static_cast<std::int64_t>(items), 0, [&](std::int64_t item, const Task& /*each*/) {
            const std::size_t begin = from + item * perItem;
            for (std::size_t first = begin; first < std::min(begin + perItem, windows); first += blockSize) {
                work(first);
            }
        });
    }
}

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
    [[nodiscard]] std::int64_t draw(std::int64_t part, std::int64_t parts, Random& random) const {
        const std::int64_t first = part * m_count / parts;
        const std::int64_t end = (part + 1) * m_count / parts;
        const auto width = static_cast<double>(end - first);
        const std::int64_t place = first + static_cast<std::int64_t>((1 - random.uniform()) * width);
        const auto range = std::ranges::upper_bound(m_ends, place) - m_ends.begin();
        return m_ranges[range].end - (m_ends[range] - place);
    }

private:
    std::vector<RowRange> m_ranges;
    std::vector<std::int64_t> m_ends;
    std::int64_t m_count = 0;
    std::int64_t m_useful = 0;
};

Matcher::Matcher(const Windows& windows, double maxPairs, const Task& task)
    : m_windows(windows), m_task(task), m_maxPairs(maxPairs),
      m_points(static_cast<int>(std::min<std::int64_t>(windows.length, kernels::nearest::maxPoints))) {
    for (int point = 0; point <= m_points; ++point) {
        m_edges.push_back(point * windows.length / m_points);
    }
    for (int point = 0; point < m_points; ++point) {
        m_shares.push_back(1 / static_cast<double>(m_edges[point + 1] - m_edges[point]));
    }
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

Matcher::Sketch Matcher::sketchAt(std::int64_t start) const {
    const Signal& signal = m_windows.signal;
    std::array<double, kernels::nearest::maxPoints> means{};
    double level = 0;
    for (int point = 0; point < m_points; ++point) {
        means[point] =
            (signal.sumBefore(start + m_edges[point + 1]) - signal.sumBefore(start + m_edges[point])) * m_shares[point];
        level += means[point];
    }
    level /= m_points;
    Sketch sketch{.level = static_cast<float>(level * std::sqrt(m_points)), .start = static_cast<std::int32_t>(start)};
    const std::span shape = std::span(sketch.shape).first(m_points);
    for (int point = 0; point < m_points; ++point) {
        shape[point] = static_cast<float>(means[point] - level);
        sketch.norm += shape[point] * shape[point];
    }
    // Scaling a quiet window up in full would make its noise look like a shape.
    sketch.size =
        std::sqrt(sketch.norm / static_cast<float>(m_points)) + static_cast<float>(quietShare * m_usualSpread);
    const float gain = 1 / sketch.size;
    std::ranges::transform(shape, shape.begin(), [gain](float point) { return gain * point; });
    sketch.norm *= gain * gain;
    return sketch;
}

kernels::nearest::Block Matcher::blockOf(std::span<const std::int32_t> windows) const {
    kernels::nearest::Block block;
    for (int slot = 0; slot < std::ssize(windows); ++slot) {
        block.set(slot, sketchAt(m_windows.rowsOf(windows[slot]).begin), m_points);
    }
    return block;
}

void Matcher::matchWithGroups(const Starts& starts, std::int64_t count, std::array<Found, 2>& found) const {
    Random random(m_windows.length);
    std::vector<Sketch> others(count);
    for (std::int64_t at = 0; at < count; ++at) {
        others[at] = sketchAt(starts.draw(at, count, random));
        std::swap(others[at], others[static_cast<std::int64_t>((1 - random.uniform()) * static_cast<double>(at + 1))]);
    }
    const std::int64_t size = std::min(groupSize, (count + groups - 1) / groups);
    forEachBlock(m_task, m_judged.size(), count, [&](std::size_t first) {
        const std::span<const std::int32_t> some = blockAt(m_judged, first);
        const kernels::nearest::Block block = blockOf(some);
        std::array<std::array<float, blockSize>, 2> sums{};
        std::array<float, blockSize> counts{};
        for (std::int64_t group = 0; group <= groups && group * size < count; ++group) {
            const auto rest = std::span(others).subspan(group * size);
            kernels::nearest::Matches matches;
            improve(block, group < groups ? rest.first(std::min<std::size_t>(size, rest.size())) : rest, m_points,
                    static_cast<std::int32_t>(m_windows.length), matches);
            for (std::size_t slot = 0; slot < some.size(); ++slot) {
                const bool counted = group < groups && matches.shape.start[slot] >= 0;
                counts[slot] += counted ? 1 : 0;
                for (const int metric : {0, 1}) {
                    const kernels::nearest::Nearest& nearest = metric == 0 ? matches.shape : matches.plain;
                    const float distance =
                        std::sqrt(std::max(nearest.squares[slot], 0.0F) / static_cast<float>(m_points));
                    sums[metric][slot] += counted ? distance : 0;
                    if (nearest.start[slot] >= 0 && !(distance >= found[metric].nearest[some[slot]])) {
                        found[metric].nearest[some[slot]] = distance;
                        found[metric].match[some[slot]] = nearest.start[slot];
                    }
                }
            }
        }
        for (std::size_t slot = 0; slot < some.size(); ++slot) {
            found[0].farther[some[slot]] = sums[0][slot] / counts[slot];
            found[1].farther[some[slot]] = sums[1][slot] / counts[slot];
        }
    });
}

void Matcher::lookAgain(const Starts& starts, std::int64_t count, std::int64_t windows,
                        std::array<Found, 2>& found) const {
    std::vector<std::int32_t> doubted;
    for (const Found& own : found) {
        std::vector<std::int32_t> order = m_judged;
        std::erase_if(order, [&](std::int32_t at) { return own.match[at] < 0; });
        const auto last = order.begin() + std::min(windows, std::ssize(order));
        std::ranges::nth_element(order, last, std::greater(), [&](std::int32_t at) { return own.nearest[at]; });
        doubted.insert(doubted.end(), order.begin(), last);
    }
    std::ranges::sort(doubted);
    doubted.erase(std::ranges::unique(doubted).begin(), doubted.end());

    std::vector<kernels::nearest::Block> blocks;
    for (std::size_t first = 0; first < doubted.size(); first += blockSize) {
        blocks.push_back(blockOf(blockAt(doubted, first)));
    }
    std::vector<kernels::nearest::Matches> matches(blocks.size());
    Random random(count);
    std::vector<Sketch> others;
    for (std::int64_t drawn = 0; drawn < count; others.clear()) {
        for (; drawn < count && std::ssize(others) < groups * groupSize; ++drawn) {
            others.push_back(sketchAt(starts.draw(drawn, count, random)));
        }
        forEachBlock(m_task, doubted.size(), std::ssize(others), [&](std::size_t first) {
            improve(blocks[first / blockSize], others, m_points, static_cast<std::int32_t>(m_windows.length),
                    matches[first / blockSize]);
        });
    }
    for (std::size_t at = 0; at < doubted.size(); ++at) {
        for (const int metric : {0, 1}) {
            const kernels::nearest::Nearest& nearest =
                metric == 0 ? matches[at / blockSize].shape : matches[at / blockSize].plain;
            const float distance =
                std::sqrt(std::max(nearest.squares[at % blockSize], 0.0F) / static_cast<float>(m_points));
            if (distance < found[metric].nearest[doubted[at]]) {
                found[metric].nearest[doubted[at]] = distance;
                found[metric].match[doubted[at]] = nearest.start[at % blockSize];
            }
        }
    }
}

std::array<Matcher::Found, 2> Matcher::matchAll(bool amongNormal) const {
    const Found empty{std::vector(m_windows.count, none), std::vector<std::int32_t>(m_windows.count, -1),
                      std::vector(m_windows.count, none)};
    std::array found{empty, empty};
    const Starts starts(m_windows, amongNormal);
    if (m_judged.empty() || starts.useful() == 0) {
        return found;
    }
    // A few points match any of a small sample well.
    const bool isShort = m_windows.length < 16;
    const auto affordable = static_cast<std::int64_t>(m_maxPairs) / std::ssize(m_judged);
    std::int64_t count =
        std::min(starts.useful(), isShort ? groups * groupSize / 4 : std::max(affordable, groups * groupSize));
    matchWithGroups(starts, count, found);
    for (std::int64_t windows = std::ssize(m_judged); !isShort && count < starts.useful();) {
        count = std::min(count * growth, starts.useful());
        windows =
            std::max<std::int64_t>(windows / (windows == std::ssize(m_judged) ? 3 * growth : 2 * growth), blockSize);
        lookAgain(starts, count, windows, found);
    }
    return found;
}

} // namespace refrain::anomalies
