#include "engine/analyses/motifs/MotifSets.h"

#include "engine/analyses/motifs/Cycles.h"
#include "engine/analyses/motifs/Extent.h"
#include "engine/analyses/motifs/Gather.h"
#include "engine/analyses/motifs/Occurrences.h"
#include "engine/analyses/motifs/Score.h"
#include "engine/analyses/motifs/Seeds.h"
#include "engine/profile/InParallel.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/Warp.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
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
/// Refining a set takes a few passes over the series, so in a very long one only the best are refined.
constexpr std::int64_t rowsRefined = 300'000'000;
constexpr std::int64_t longDraft = 1 << 18;
/// Of the progress.
constexpr double draftingShare = 0.5;
constexpr double growingShare = 0.8;
constexpr double minClearCorrelation = 0.5;
constexpr double minRegatheredContrast = 1.5;
constexpr double minCycleCorrelation = 0.8;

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

std::vector<Candidate> grownFrom(std::vector<Candidate> seeds, const Recording& recording, std::int64_t length, int top,
                                 const Memo& memo, const Task& task) {
    motifs::Scan scan(recording, length);
    const std::int64_t most = std::max<std::int64_t>(
        std::clamp<std::int64_t>(windowsScanned / scan.windows() /
                                     static_cast<std::int64_t>(std::min<std::size_t>(recording.columns(), 32)),
                                 minSeedsGrown, maxSeedsGrown),
        top);
    std::vector<Candidate> sets;
    std::vector<bool> tried(recording.rows());
    std::int64_t grown = 0;
    for (Candidate& seed : seeds) {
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
    std::optional<motifs::Scan> scan;
    for (int round = 0; round < refiningRounds; ++round) {
        task.advance(0);
        Candidate seed = set;
        if (fitsLength) {
            motifs::fitExtent(recording, seed);
        }
        motifs::centreOnTheMostTypical(recording, seed);
        seed.columns = motifs::columnsCarrying(recording, seed);
        if (!scan || scan->length() != seed.length) {
            scan.emplace(recording, seed.length);
        }
        Candidate next = motifs::gather(recording, *scan, seed, true).best;
        if (next.positions.empty()) {
            // Much of what matched was outside the rows in which the occurrences agree.
            set.score *= seed.length < set.length / 2 ? 0.1 : 1;
            break;
        }
        const bool isSettled =
            next.length == set.length && next.positions == set.positions && next.columns == set.columns;
        set = std::move(next);
        if (isSettled) {
            break;
        }
    }
    return set;
}

/// Idle rows help the search, by telling a shape from its look-alikes, but they hide the occurrences that others follow
/// closely. So the set keeps its score without them, and takes in those occurrences.
Candidate trimmed(const Recording& recording, Candidate set) {
    const std::int64_t length = set.length;
    motifs::trimIdleEnds(recording, set);
    if (10 * set.length < 9 * length) {
        Candidate seed = set;
        motifs::centreOnTheMostTypical(recording, seed);
        motifs::Scan scan(recording, set.length);
        Candidate more = motifs::gather(recording, scan, seed, false).best;
        if (more.positions.size() >= set.positions.size() && more.contrast >= minRegatheredContrast) {
            more.score = std::max(more.score, set.score);
            more.evidence = std::max(more.evidence, set.evidence);
            return more;
        }
    }
    return set;
}

/// With exact figures.
MotifSet described(const Recording& recording, const Candidate& set, std::span<const RowRange> occurrences) {
    MotifSet motif{
        .length = set.length, .positions = {}, .clear = set.evidence >= motifs::clearEvidence, .columns = set.columns};
    const auto columns = static_cast<double>(set.columns.size());
    std::vector<std::pair<double, RowRange>> measured{{0, occurrences.front()}};
    for (const RowRange rows : occurrences.subspan(1)) {
        measured.emplace_back(0, rows);
        for (const std::size_t column : set.columns) {
            const std::span<const double> values = recording.raw(column);
            // A column that is missing in one occurrence counts there as unrelated.
            double distance = windowDistance(values.subspan(occurrences.front().begin, set.length),
                                             resampled(values.subspan(rows.begin, rows.size()), set.length));
            distance = std::isfinite(distance) ? distance : std::sqrt(2 * static_cast<double>(set.length));
            measured.back().first += distance / columns;
            motif.correlation += kernels::correlationAt(distance, static_cast<double>(set.length)) / columns /
                                 static_cast<double>(occurrences.size() - 1);
        }
    }
    std::ranges::sort(std::span(measured).subspan(1), {},
                      [](const auto& each) { return std::pair(each.first, each.second.begin); });
    motif.distance = measured[1].first;
    std::ranges::sort(std::span(measured).first(2), {}, [](const auto& each) { return each.second.begin; });
    for (const auto& [distance, rows] : measured) {
        motif.positions.push_back(rows.begin);
        motif.lengths.push_back(rows.size());
        motif.distances.push_back(distance);
    }
    // One smooth cycle is like many a chance window, but chance does not fill a series with it.
    const bool isCycle = motifs::fillsSeries(set, recording.rows()) && set.positions.size() >= motifs::minCycles &&
                         motif.correlation >= minCycleCorrelation;
    motif.clear = isCycle || (motif.clear && motif.correlation >= minClearCorrelation);
    return motif;
}

/// Leaves out each set that is mostly a better one at another speed.
std::vector<MotifSet> withOccurrences(const Recording& recording, std::vector<Candidate> best, bool stretches,
                                      const Task& task) {
    std::vector<std::vector<RowRange>> occurrences(best.size());
    std::vector<MotifSet> sets(best.size());
    inParallel(task, std::ssize(best), recording.rows(), [&](std::int64_t at, const Task&) {
        motifs::centreOnTheMostTypical(recording, best[at]);
        occurrences[at] = stretches ? motifs::occurrencesOf(recording, best[at], task.stop) : best[at].windows();
        sets[at] = described(recording, best[at], occurrences[at]);
    });
    std::vector<MotifSet> kept;
    std::vector<bool> found(recording.rows());
    for (std::size_t at = 0; at < best.size(); ++at) {
        std::int64_t known = 0;
        for (const RowRange rows : best[at].windows()) {
            known += std::count(found.begin() + rows.begin, found.begin() + rows.end, true);
        }
        if (2 * known < std::ssize(best[at].positions) * best[at].length) {
            kept.push_back(std::move(sets[at]));
            for (const RowRange rows : std::span(occurrences[at]).subspan(best[at].positions.size())) {
                std::fill_n(found.begin() + rows.begin, rows.size(), true);
            }
        }
    }
    return kept;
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
    const auto seedsAt = [&](std::int64_t at, const Task& each) {
        return memo.once(fmt::format("seeds {}", lengths[at]), each.stop,
                         [&] { return motifs::seedsOf(recording, lengths[at], each); });
    };
    // A long draft fills the device by itself, and takes much of its memory.
    std::int64_t alone = 0;
    for (; alone < std::ssize(lengths) && recording.rows() / motifs::binWidthFor(lengths[alone]) > longDraft; ++alone) {
        task.advance(draftingShare * std::reduce(costs.begin(), costs.begin() + alone) /
                     std::reduce(costs.begin(), costs.end()));
        found[alone] = seedsAt(alone, task);
    }
    // A longer list needs more sets of each length. The usual lengths of list share theirs, and so their first entry.
    const auto grow = [&](std::int64_t at, const Task& each) {
        found[at] = motifs::varied(
            grownFrom(at < alone ? std::move(found[at]) : seedsAt(at, each), recording, lengths[at], top, memo, each),
            recording.rows(), options.length ? std::max(2 * top, 8) : (top < 10 ? 4 : top));
    };
    inParallel(task.part(alone > 0 ? draftingShare : 0, growingShare), std::ssize(lengths), values, grow, costs);

    std::vector<Candidate> all;
    for (std::vector<Candidate>& some : found) {
        std::ranges::move(some, std::back_inserter(all));
    }
    if (const std::int64_t most = rowsRefined / recording.rows() + top; most < std::ssize(all)) {
        std::ranges::stable_sort(all, std::greater(), &Candidate::score);
        all.resize(most);
    }
    inParallel(task.part(growingShare, 1), std::ssize(all), values, [&](std::int64_t at, const Task& each) {
        all[at] = memo.once(stepOf("refined", all[at]), each.stop, [&] {
            const Candidate set = refined(recording, all[at], !options.length, each);
            return options.length ? set : trimmed(recording, set);
        });
    });

    if (!options.length) {
        all = motifs::besideTheCycle(recording, std::move(all));
    }
    return withOccurrences(recording, motifs::varied(std::move(all), recording.rows(), top), !options.length,
                           task.part(1, 1));
}

} // namespace refrain
