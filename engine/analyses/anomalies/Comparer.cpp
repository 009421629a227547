#include "engine/analyses/anomalies/Comparer.h"

#include "engine/core/Errors.h"
#include "engine/profile/InParallel.h"
#include "engine/profile/Planner.h"
#include "kernels/nearest/NearestSketch.h"

#include <algorithm>
#include <limits>

namespace refrain::anomalies {
namespace {

namespace nearest = kernels::nearest;

/// Of one core, for all the matching of a series, over all lengths.
constexpr double secondsPerRow = 4e-6;

Matched unmatched(std::int64_t windows) {
    const std::vector none(windows, std::numeric_limits<float>::quiet_NaN());
    return {none, std::vector<std::int32_t>(windows, -1), none};
}

} // namespace

Comparer::Comparer(const Windows& windows, double quiet, DeviceChoice device, const Task& task)
    : found{unmatched(windows.count), unmatched(windows.count)}, m_windows(windows), m_task(task),
      m_sketcher(static_cast<std::int32_t>(windows.length), static_cast<float>(quiet)) {
    const double cpuSeconds = secondsPerRow * static_cast<double>(windows.rows) / kernels::cpuDevice().cores;
    if (const kernels::Device chosen = deviceFor(device, cpuSeconds); chosen.kind == kernels::DeviceKind::Gpu) {
        m_gpu = openGpuSketches(m_sketcher, windows.signal.sums(), chosen);
    }
}

void Comparer::compare(std::span<const std::int32_t> some, std::span<const std::int32_t> others, int groups) {
    constexpr std::size_t windowsAtOnce = 1 << 17; // Each round takes up the threads that have come free.
    const auto groupSize = static_cast<int>(std::min<std::int64_t>(
        nearest::largestGroup, groups > 0 ? (std::ssize(others) + groups - 1) / groups : std::ssize(others)));
    std::vector<std::int32_t> starts;
    std::vector<nearest::Meetings> met;
    for (; !some.empty(); some = some.subspan(starts.size())) {
        throwIfStopped(m_task.stop);
        starts.resize(std::min(some.size(), windowsAtOnce));
        std::ranges::transform(some.first(starts.size()), starts.begin(),
                               [this](std::int32_t at) { return m_windows.rowsOf(at).begin; });
        met.assign(starts.size(), {});
        const nearest::Comparison comparison{starts, others, groupSize, groups};
        m_gpu ? m_gpu->compare(comparison, met) : compareOnCpu(comparison, met);
        for (std::size_t metric = 0; metric < found.size(); ++metric) {
            Matched& own = found[metric];
            for (std::size_t at = 0; at < met.size(); ++at) {
                const nearest::Met& each = met[at][metric];
                if (const float distance = m_sketcher.distanceOf(each.squares);
                    each.start >= 0 && !(distance >= own.nearest[some[at]])) {
                    own.nearest[some[at]] = distance;
                    own.match[some[at]] = each.start;
                }
                own.farther[some[at]] = each.groups > 0 ? each.distances / each.groups : own.farther[some[at]];
            }
        }
    }
}

void Comparer::compareOnCpu(const nearest::Comparison& comparison, std::span<nearest::Meetings> met) const {
    const auto sketchAt = [this](std::int32_t start) { return m_sketcher(m_windows.signal.sums().data(), start); };
    std::vector<nearest::Sketch> others(comparison.others.size());
    std::ranges::transform(comparison.others, others.begin(), sketchAt);
    const auto compareBlock = [&](std::int64_t first) {
        const auto count = static_cast<int>(std::min<std::int64_t>(nearest::blockSize, std::ssize(met) - first));
        nearest::Block block;
        for (int slot = 0; slot < count; ++slot) {
            block.set(slot, sketchAt(comparison.windows[first + slot]), m_sketcher.points);
        }
        std::span<const nearest::Sketch> rest = others;
        for (int group = 0; !rest.empty(); ++group) {
            const bool counts = group < comparison.countedGroups;
            const std::size_t size = counts ? std::min<std::size_t>(comparison.groupSize, rest.size()) : rest.size();
            nearest::Matches matches;
            improve(block, rest.first(size), m_sketcher.points, m_sketcher.length, matches);
            rest = rest.subspan(size);
            for (int slot = 0; slot < count; ++slot) {
                met[first + slot][0].take(matches.shape.squares[slot], matches.shape.start[slot], counts, m_sketcher);
                met[first + slot][1].take(matches.plain.squares[slot], matches.plain.start[slot], counts, m_sketcher);
            }
        }
    };
    constexpr std::int64_t pairsPerItem = 1 << 23;
    const std::int64_t perItem = (pairsPerItem / nearest::blockSize / std::ssize(others) + 1) * nearest::blockSize;
    inParallel(m_task.part(0, 0), (std::ssize(met) + perItem - 1) / perItem, 0, [&](std::int64_t item, const Task&) {
        for (std::int64_t first = item * perItem; first < std::min((item + 1) * perItem, std::ssize(met));
             first += nearest::blockSize) {
            compareBlock(first);
        }
    });
}

} // namespace refrain::anomalies
