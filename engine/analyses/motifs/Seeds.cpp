#include "engine/analyses/motifs/Seeds.h"

#include "engine/analyses/motifs/Gather.h"
#include "engine/analyses/motifs/Score.h"
#include "engine/profile/search/Neighbours.h"

#include <algorithm>

namespace refrain::motifs {
namespace {

constexpr std::int64_t matchedPoints = 32;

/// For the profiles of one length: all of 45,000 points. More are matched in blocks.
constexpr double maxSeedPairs = 1e9;
constexpr std::size_t maxSeeds = 4000;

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
    const std::int64_t width = binWidthFor(length);
    const std::int64_t points = length / width;
    std::vector<Candidate> seeds;
    for (std::size_t column = 0; column < recording.columns(); ++column) {
        if (!recording.changes(column)) {
            continue;
        }
        const Profile nearest = nearestWithin(binnedValues(recording, column, width), points, Metric::Normalised,
                                              maxSeedPairs / static_cast<double>(recording.columns()), task);
        std::vector<double> closeness(nearest.index.size(), absent);
        for (std::int64_t at = 0; at < std::ssize(closeness); ++at) {
            if (std::abs(nearest.index[at] - at) >= points - sharedRowsOf(points) &&
                recording.hasShape(column, {at * width, at * width + length})) {
                closeness[at] = -nearest.distance[at];
            }
        }
        std::vector<Peak> peaks = findPeaks(closeness, std::max<std::int64_t>(points / 4, 1));
        peaks.resize(std::min(peaks.size(), std::max<std::size_t>(maxSeeds / recording.columns(), 20)));
        for (const Peak& peak : peaks) {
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
