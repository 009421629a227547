#include "engine/analyses/motifs/Cycles.h"

#include "engine/analyses/motifs/Extent.h"
#include "engine/analyses/motifs/Score.h"

#include <algorithm>

namespace refrain::motifs {
namespace {

/// With the pauses between them, which vary, and with the parts of a cycle that something else cuts short.
std::vector<bool> rowsInCycles(const Recording& recording, const Candidate& cycle) {
    constexpr std::int64_t parts = 4;
    constexpr double minCorrelation = 0.8;
    const std::int64_t part = cycle.length / parts;
    std::vector<bool> covered(recording.rows());
    const auto coverPartly = [&](std::int64_t start, bool isFromEnd) {
        for (std::int64_t length = (parts - 1) * part; length >= shortestWindow; length -= part) {
            const std::int64_t offset = isFromEnd ? cycle.length - length : 0;
            const std::int64_t typical = cycle.positions.front() + offset;
            const Peak match =
                Pattern(recording, cycle.columns, {typical, typical + length}).alignedNear(start + offset, part / 4);
            if (match.value >= minCorrelation) {
                std::fill_n(covered.begin() + match.position, length, true);
                return;
            }
        }
    };
    std::vector<std::int64_t> starts = cycle.positions;
    std::ranges::sort(starts);
    for (std::size_t at = 0; at < starts.size(); ++at) {
        const bool isLast = at + 1 == starts.size();
        const bool goesOn = !isLast && 2 * (starts[at + 1] - starts[at]) < 3 * cycle.length;
        std::fill_n(covered.begin() + starts[at], goesOn ? starts[at + 1] - starts[at] : cycle.length, true);
        if (!goesOn && !isLast) {
            coverPartly(starts[at] + cycle.length, false);
            coverPartly(starts[at + 1] - cycle.length, true);
        }
    }
    return covered;
}

/// The offsets at which most of the set's occurrences lie in no cycle.
RowRange ownPartOf(const Candidate& set, const std::vector<bool>& covered) {
    std::vector<double> lead(set.length);
    for (const std::int64_t position : set.positions) {
        for (std::int64_t at = 0; at < set.length; ++at) {
            lead[at] += covered[position + at] ? -1 : 1;
        }
    }
    return richestRange(lead);
}

} // namespace

std::vector<Candidate> besideTheCycle(const Recording& recording, std::vector<Candidate> sets) {
    std::ranges::stable_sort(sets, std::greater(), &Candidate::score);
    const auto found = std::ranges::find_if(sets, [&](const Candidate& set) {
        return set.positions.size() >= minCycles && fillsSeries(set, recording.rows()) &&
               2 * set.score >= sets.front().score;
    });
    if (found == sets.end()) {
        return sets;
    }
    const std::int64_t cycle = found->length;
    const std::vector<bool> covered = rowsInCycles(recording, *found);
    for (Candidate& set : sets) {
        const RowRange own = 2 * set.length > 3 * cycle ? ownPartOf(set, covered) : RowRange{0, set.length};
        if (4 * own.size() < std::min(cycle, set.length)) {
            set.positions.clear();
        } else if (4 * own.size() < 3 * set.length) {
            set.length = own.size();
            std::ranges::transform(set.positions, set.positions.begin(),
                                   [&](std::int64_t row) { return row + own.begin; });
            trimIdleEnds(recording, set);
            weigh(recording, set);
        }
    }
    std::erase_if(sets, [](const Candidate& set) { return set.positions.empty(); });
    return sets;
}

} // namespace refrain::motifs
