#include "engine/analyses/motifs/MotifSets.h"

#include "engine/analyses/motifs/Extent.h"
#include "engine/analyses/motifs/Gather.h"
#include "engine/analyses/motifs/Score.h"
#include "engine/analyses/motifs/Seeds.h"
#include "engine/profile/InParallel.h"
#include "engine/profile/search/DistanceProfile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>
#include <string_view>

namespace refrain {
namespace {

using motifs::Candidate;
using motifs::Recording;

constexpr std::int64_t longestStartingLength = 32768;

/// How many windows the seeds of one length may be compared with, over all columns.
constexpr std::int64_t windowsScanned = 3'000'000;
constexpr std::int64_t minSeedsGrown = 6;
constexpr std::int64_t maxSeedsGrown = 40;
constexpr int refiningRounds = 3;
constexpr double growingShare = 0.8; ///< Of the progress.
constexpr double minClearCorrelation = 0.5;
constexpr double minCycleCorrelation = 0.8;
constexpr std::size_t minCycles = 8;

void cover(std::vector<bool>& covered, std::span<const std::int64_t> positions, RowRange around) {
    for (const std::int64_t position : positions) {
        const RowRange rows = RowRange{position + around.begin, position + around.end}.within({0, std::ssize(covered)});
        std::fill_n(covered.begin() + rows.begin, rows.size(), true);
    }
}

/// No two seeds of one length that are grown start at one row, and a set starts with its seed.
std::string stepOf(std::string_view what, const Candidate& set) {
    return fmt::format("{} {} {}", what, set.length, set.positions.front());
}

std::vector<Candidate> grownFromSeeds(const Recording& recording, std::int64_t length, int top, const Memo& memo,
                                      const Task& task) {
    motifs::Scan scan(recording, length);
    const std::int64_t most = std::max<std::int64_t>(
        std::clamp<std::int64_t>(windowsScanned / scan.windows() /
                                     static_cast<std::int64_t>(std::min<std::size_t>(recording.columns(), 32)),
                                 minSeedsGrown, maxSeedsGrown),
        top);
    std::vector<Candidate> sets;
    std::vector<bool> tried(recording.rows());
    std::int64_t grown = 0;
    for (Candidate& seed : memo.once(fmt::format("seeds {}", length), task.stop,
                                     [&] { return motifs::seedsOf(recording, length, task); })) {
        if (tried[seed.positions.front()]) {
            continue;
        }
        task.advance(0);
        motifs::Gathered gathered = memo.once(stepOf("grown", seed), task.stop, [&] {
            seed.columns = motifs::columnsCarrying(recording, seed);
            return motifs::gather(recording, scan, seed, true);
        });
        cover(tried, seed.positions, {-length / 4, length / 4 + 1});
        cover(tried, gathered.alike, {-length / 4, length / 4 + 1});
        if (gathered.best.evidence >= motifs::clearEvidence) {
            cover(tried, gathered.best.positions, {-length / 2, length / 2 + 1});
        }
        if (!gathered.best.positions.empty()) {
            sets.push_back(std::move(gathered.best));
        }
        if (++grown == most) {
            break;
        }
    }
    return sets;
}

/// Its occurrences tell a set's extent, columns and most typical member, and those in turn its occurrences.
Candidate refined(const Recording& recording, Candidate set, bool fitsLength, const Task& task) {
    for (int round = 0; round < refiningRounds; ++round) {
        task.advance(0);
        Candidate seed = set;
        if (fitsLength) {
            motifs::fitExtent(recording, seed);
        }
        motifs::centreOnTheMostTypical(recording, seed);
        seed.columns = motifs::columnsCarrying(recording, seed);
        motifs::Scan scan(recording, seed.length);
        Candidate next = motifs::gather(recording, scan, seed, true).best;
        if (next.positions.empty()) {
            // Much of what matched was outside the rows in which the occurrences agree.
            set.score *= seed.length < set.length / 2 ? 0.1 : 1;
            break;
        }
        set = std::move(next);
    }
    return set;
}

/// A beat that comes early spoils the quiet end of the one before. Without that part, the set has both.
Candidate withCutCycles(const Recording& recording, Candidate set) {
    constexpr double minKeptVariance = 0.85;
    if (!motifs::fillsSeries(set, recording.rows()) || set.length < 24) {
        return set;
    }
    const Eigen::ArrayXd energy =
        recording.paa(set.columns.front(), {set.positions.front(), set.positions.front() + set.length})
            .array()
            .square();
    const Eigen::Index kept = 2 * energy.size() / 3;
    Eigen::Index first = 0;
    for (Eigen::Index other = 1; other + kept <= energy.size(); ++other) {
        first = energy.segment(other, kept).sum() > energy.segment(first, kept).sum() ? other : first;
    }
    if (energy.segment(first, kept).sum() < minKeptVariance * energy.sum()) {
        return set;
    }
    const Candidate seed{
        set.length * kept / energy.size(), set.columns, {set.positions.front() + set.length * first / energy.size()}};
    motifs::Scan scan(recording, seed.length);
    Candidate more = motifs::gather(recording, scan, seed, false).best;
    more.score = set.score;
    return more.positions.size() > set.positions.size() && 4 * more.positions.size() <= 5 * set.positions.size() ? more
                                                                                                                 : set;
}

/// With exact figures.
MotifSet described(const Recording& recording, const Candidate& set) {
    MotifSet motif{set.length, set.positions, 0, 0, set.evidence >= motifs::clearEvidence, set.columns};
    const auto columns = static_cast<double>(set.columns.size());
    for (const std::size_t column : set.columns) {
        const auto windowAt = [&](std::size_t at) {
            return recording.raw(column).subspan(set.positions[at], set.length);
        };
        for (std::size_t at = 1; at < set.positions.size(); ++at) {
            // A column that is missing in one occurrence counts there as unrelated.
            double distance = windowDistance(windowAt(0), windowAt(at));
            distance = std::isfinite(distance) ? distance : std::sqrt(2 * static_cast<double>(set.length));
            motif.distance += at == 1 ? distance / columns : 0;
            motif.correlation += kernels::correlationAt(distance, static_cast<double>(set.length)) / columns /
                                 static_cast<double>(set.positions.size() - 1);
        }
    }
    // One smooth cycle is like many a chance window, but chance does not fill a series with it.
    const bool isCycle = motifs::fillsSeries(set, recording.rows()) && set.positions.size() >= minCycles &&
                         motif.correlation >= minCycleCorrelation;
    motif.clear = isCycle || (motif.clear && motif.correlation >= minClearCorrelation);
    std::ranges::sort(std::span(motif.positions).first(2));
    return motif;
}

} // namespace

std::vector<std::int64_t> motifLengthsFor(std::int64_t rows) {
    std::vector<std::int64_t> lengths;
    for (std::int64_t length = rows < 1000 ? 8 : 16; length <= std::min(rows / 4, longestStartingLength); length *= 2) {
        lengths.push_back(length);
        if (length >= 64 && 6 * length <= rows) {
            lengths.push_back(length * 3 / 2);
        }
    }
    return lengths;
}

std::vector<MotifSet> findMotifSets(const std::vector<std::span<const double>>& columns, const MotifSetOptions& options,
                                    const Task& task) {
    if (columns.empty()) {
        return {};
    }
    const Recording recording(columns, options.picking);
    if (options.length) {
        checkWindow(*options.length, recording.rows());
    }
    const std::vector<std::int64_t> lengths =
        options.length ? std::vector{*options.length} : motifLengthsFor(recording.rows());
    const int top = options.picking.top;
    const Memo memo = options.memo.within(options.length ? "one length" : "any length");
    const std::int64_t values = recording.rows() * std::ssize(columns);

    std::vector<std::vector<Candidate>> found(lengths.size());
    std::vector<double> costs(lengths.size());
    std::ranges::transform(lengths, costs.begin(),
                           [](std::int64_t length) { return 1.0 / static_cast<double>(motifs::binWidthFor(length)); });
    const auto grow = [&](std::int64_t at, const Task& each) {
        found[at] = motifs::varied(grownFromSeeds(recording, lengths[at], top, memo, each), recording.rows(),
                                   options.length ? std::max(2 * top, 8) : std::max(top / 2, 4));
    };
    inParallel(task.part(0, growingShare), std::ssize(lengths), values, grow, costs);

    std::vector<Candidate> all;
    for (std::vector<Candidate>& some : found) {
        std::ranges::move(some, std::back_inserter(all));
    }
    inParallel(task.part(growingShare, 1), std::ssize(all), values, [&](std::int64_t at, const Task& each) {
        all[at] = memo.once(stepOf("refined", all[at]), each.stop,
                            [&] { return refined(recording, all[at], !options.length, each); });
    });

    all = motifs::varied(std::move(all), recording.rows(), top);
    std::vector<MotifSet> sets(all.size());
    inParallel(task.part(1, 1), std::ssize(all), values, [&](std::int64_t at, const Task&) {
        sets[at] = described(recording, options.length ? all[at] : withCutCycles(recording, all[at]));
    });
    return sets;
}

} // namespace refrain
