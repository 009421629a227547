#include "engine/analyses/motifs/Gather.h"

#include "engine/analyses/motifs/Score.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace refrain::motifs {
namespace {

constexpr double minMatchCorrelation = 0.3;
constexpr double alikeCorrelation = 0.9;
constexpr std::size_t matchesPerStray = 256;

struct Ranking {
    std::vector<Peak> matches; ///< The pattern first.
    double rival = minMatchCorrelation;
};

bool hasWithin(const std::set<std::int64_t>& positions, std::int64_t position, std::int64_t reach) {
    const auto next = positions.upper_bound(position - reach);
    return next != positions.end() && *next < position + reach;
}

/// The matches that are better than any window that overlaps one of them. A pattern that is a ramp, or several cycles,
/// matches itself shifted, and so has none.
Ranking rankMatches(const Recording& recording, const Scan& scan, std::span<const float> sums, const Candidate& seed) {
    const std::int64_t origin = seed.positions.front();
    const std::int64_t shared = sharedRowsOf(seed.length);
    const Pattern pattern(recording, seed.columns, {origin, origin + seed.length});
    Ranking ranking{{{origin, 1}}};
    ranking.rival = std::max(
        {ranking.rival, pattern.correlationAt(origin - shared - 1), pattern.correlationAt(origin + shared + 1)});

    std::vector<std::pair<float, std::int64_t>> heap;
    const auto least = static_cast<float>(0.85 * ranking.rival * static_cast<double>(seed.columns.size()));
    for (std::int64_t at = 0; at < std::ssize(sums); ++at) {
        if (isPeakAbove(sums, at, least)) {
            heap.emplace_back(sums[at], -at * scan.step());
        }
    }
    std::ranges::make_heap(heap);
    for (std::set taken{origin}; !heap.empty(); heap.pop_back()) {
        std::ranges::pop_heap(heap);
        if (hasWithin(taken, -heap.back().second, shared + 1)) {
            continue;
        }
        const Peak match = pattern.alignedNear(-heap.back().second, scan.step() / 2);
        if (hasWithin(taken, match.position, seed.length - shared)) {
            ranking.rival = std::max(ranking.rival, match.value);
            break;
        }
        taken.insert(match.position);
        ranking.matches.push_back(match);
    }
    std::ranges::stable_sort(std::span(ranking.matches).subspan(1), std::greater(), &Peak::value);
    std::erase_if(ranking.matches,
                  [&](const Peak& match) { return match.position != origin && match.value <= ranking.rival; });
    return ranking;
}

/// Among hundreds of occurrences a few are always poor, and would bridge any gap. So a gap may have such strays in it.
Candidate cutAtWidestGap(const Ranking& ranking, Candidate set) {
    const auto gapAfter = [&](std::size_t count, std::size_t strays) {
        return contrastOf(ranking.matches[count - 1 - strays].value,
                          count < ranking.matches.size() ? ranking.matches[count].value : ranking.rival);
    };
    std::size_t widest = 0;
    double best = 0;
    for (std::size_t count = 2; count <= ranking.matches.size(); ++count) {
        const double contrast = gapAfter(count, count / matchesPerStray);
        if (const double gain = contrast * std::sqrt(static_cast<double>(count - 1)); gain > best) {
            best = gain;
            widest = count;
            set.contrast = contrast;
        }
    }
    std::size_t bestCount = widest;
    for (std::size_t count = widest - widest / matchesPerStray; count < widest; ++count) {
        bestCount = gapAfter(count, 0) > gapAfter(bestCount, 0) ? count : bestCount;
    }
    set.positions.resize(bestCount);
    std::ranges::transform(std::span(ranking.matches).first(bestCount), set.positions.begin(), &Peak::position);
    return set;
}

} // namespace

Gathered gather(const Recording& recording, Scan& scan, const Candidate& seed, bool choosesColumns) {
    Gathered gathered;
    std::vector<float> sums(scan.windows());
    Candidate narrowed{seed.length, {}, {seed.positions.front()}};
    for (const std::size_t column : seed.columns) {
        scan.add(column, {seed.positions.front(), seed.positions.front() + seed.length}, sums);
        narrowed.columns.push_back(column);
        const std::size_t count = narrowed.columns.size();
        if (count < seed.columns.size() && !(choosesColumns && std::has_single_bit(count))) {
            continue;
        }
        Candidate set = cutAtWidestGap(rankMatches(recording, scan, sums, narrowed), narrowed);
        if (!set.positions.empty() && weigh(recording, set) > gathered.best.score) {
            gathered.best = std::move(set);
        }
    }
    const auto least = static_cast<float>(alikeCorrelation * static_cast<double>(seed.columns.size()));
    for (std::int64_t at = 0; at < std::ssize(sums); ++at) {
        if (isPeakAbove(sums, at, least)) {
            gathered.alike.push_back(at * scan.step());
        }
    }
    return gathered;
}

} // namespace refrain::motifs
