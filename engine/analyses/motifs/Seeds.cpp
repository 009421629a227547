#include "engine/analyses/motifs/Seeds.h"

#include "engine/analyses/motifs/Gather.h"
#include "engine/analyses/motifs/Score.h"
#include "engine/core/Errors.h"

#include <algorithm>
#include <cmath>

namespace refrain::motifs {
namespace {

constexpr std::int64_t matchedPoints = 32;

/// For the profiles of one length: all of 45,000 points. More are binned twice as widely, and if need be drafted.
constexpr double maxSeedPairs = 1e9;
constexpr std::size_t maxSeeds = 4000;

bool isAffordable(const Recording& recording, std::int64_t bins) {
    return std::pow(bins, 2) / 2 * static_cast<double>(recording.columns()) <= maxSeedPairs;
}

Profile nearestOf(const Recording& recording, std::span<const double> values, std::int64_t window, const Task& task) {
    ProfileRequest request = requestFor(values, std::nullopt, window, {}, task);
    request.job.checkpoints.reset();
    if (!isAffordable(recording, std::ssize(values))) {
        request.precision = Precision::Draft;
    }
    ProfileObserver observer;
    observer.onNotice = task.onNotice;
    observer.wantsPartialResult = false;
    ProfileResult result = computeProfile(request, observer, task.stop);
    throwIfStopped(task.stop);
    return std::move(result.profile);
}

} // namespace

std::vector<double> binnedValues(const Recording& recording, std::size_t column, std::int64_t width) {
    std::vector<double> bins(recording.rows() / width);
    for (std::int64_t bin = 0; bin < std::ssize(bins); ++bin) {
        const RowRange rows{bin * width, (bin + 1) * width};
        // A stuck run must stay exactly constant, which running sums would not keep it.
        const std::span<const double> raw = recording.raw(column).subspan(rows.begin, width);
        bins[bin] = recording.isComplete(column, rows) ? 0 : absent;
        for (const double value : raw) {
            bins[bin] += value / static_cast<double>(width);
        }
    }
    return bins;
}

std::int64_t binWidthFor(std::int64_t length) {
    return std::max<std::int64_t>(length / matchedPoints, 1);
}

std::vector<Candidate> seedsOf(const Recording& recording, std::int64_t length, const Task& task) {
    const std::int64_t width =
        binWidthFor(isAffordable(recording, recording.rows() / binWidthFor(length)) ? length : 2 * length);
    const std::int64_t points = length / width;
    std::vector<Candidate> seeds;
    for (std::size_t column = 0; column < recording.columns(); ++column) {
        if (!recording.changes(column)) {
            continue;
        }
        const Profile nearest = nearestOf(recording, binnedValues(recording, column, width), points, task);
        std::vector<double> closeness(nearest.index.size(), absent);
        for (std::int64_t at = 0; at < std::ssize(closeness); ++at) {
            if (nearest.index[at] != noNeighbour && std::abs(nearest.index[at] - at) >= points - sharedRowsOf(points) &&
                recording.hasShape(column, {at * width, at * width + length})) {
                closeness[at] = -withoutRounding(nearest.distance[at]);
            }
        }
        for (const Peak& peak : findPeaks(closeness, std::max<std::int64_t>(points / 4, 1),
                                          std::max<std::size_t>(maxSeeds / recording.columns(), 20))) {
            const RowRange own{peak.position * width, peak.position * width + length};
            const Peak match =
                Pattern(recording, {&column, 1}, own).alignedNear(nearest.index[peak.position] * width, width / 2);
            if (match.value > 0 && !recording.isDull(column, own)) {
                seeds.push_back(
                    {.length = length,
                     .columns = {column},
                     .positions = {own.begin, match.position},
                     .evidence = surpriseOf(recording.paa(column, own),
                                            recording.paa(column, {match.position, match.position + length}))});
            }
        }
    }
    std::ranges::stable_sort(seeds, std::greater(), &Candidate::evidence);
    return seeds;
}

} // namespace refrain::motifs
