// The draft's match on the CPU: each query takes the nearest point of some blocks around its home. Highway includes
// this file once for each instruction set.
#if defined(REFRAIN_CPU_INDEX_MATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_INDEX_MATCH_INL
#undef REFRAIN_CPU_INDEX_MATCH_INL
#else
#define REFRAIN_CPU_INDEX_MATCH_INL
#endif

#include "kernels/cpu/IndexBlocks-inl.h"

#include <hwy/highway.h>

#include <limits>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

/// So many queries share the home of their middle one, and each load of a strip.
inline constexpr int matchedAtOnce = 4;
using MatchedWindows = std::array<Position, matchedAtOnce>;

/// For each row, the allowed column of the blocks whose point is nearest, or -1.
template <bool Fused>
MatchedWindows nearestIn(const IndexJob& job, const MatchedWindows& rows, Range blocks) {
    constexpr int stripsInBlock = index::blockPoints / wordLanes;
    const StripLayout layout(job.index.axes);
    std::int32_t queries[matchedAtOnce][index::mostAxes / 2];
    Ints best[matchedAtOnce];
    Ints nearest[matchedAtOnce];
    for (int at = 0; at < matchedAtOnce; ++at) {
        std::memcpy(queries[at], job.index.rowPoint(rows[at]), job.index.axes * sizeof(index::Coordinate));
        best[at] = hn::Set(i32, std::numeric_limits<std::int32_t>::min());
        nearest[at] = hn::Set(i32, -1);
    }
    for (std::int64_t strip = blocks.begin * stripsInBlock; strip < blocks.end * stripsInBlock; strip += 2) {
        const std::int32_t* words = job.blocks + (strip - job.firstBlock * stripsInBlock) * layout.stripWords;
        Ints scores[matchedAtOnce][2];
        REFRAIN_UNROLL
        for (auto& pair : scores) {
            pair[0] = pair[1] = hn::Zero(i32);
        }
        for (int stage = 0; stage < layout.stages; ++stage, words += Stage::size) {
            const Stage even(words);
            const Stage odd(words + layout.stripWords);
            REFRAIN_UNROLL
            for (int at = 0; at < matchedAtOnce; ++at) {
                scores[at][0] += even.scoreOf<Fused>(queries[at] + stage * stageWords);
                scores[at][1] += odd.scoreOf<Fused>(queries[at] + stage * stageWords);
            }
        }
        REFRAIN_UNROLL
        for (int item = 0; item < 2 * matchedAtOnce; ++item) {
            const int at = item / 2;
            const Ints columns = hn::Load(i32, words + item % 2 * layout.stripWords);
            const IntMask better = hn::And(hn::Gt(scores[at][item % 2], best[at]),
                                           allowedLanes(job.index.join.exclusion, rows[at], columns));
            best[at] = hn::IfThenElse(better, scores[at][item % 2], best[at]);
            nearest[at] = hn::IfThenElse(better, columns, nearest[at]);
        }
    }
    MatchedWindows found{};
    for (int at = 0; at < matchedAtOnce; ++at) {
        const IntMask isBest = hn::Eq(best[at], hn::MaxOfLanes(i32, best[at]));
        found[at] = hn::GetLane(hn::MaxOfLanes(i32, hn::IfThenElse(isBest, nearest[at], hn::Set(i32, -1))));
    }
    return found;
}

inline void prefetchWindow(const WindowView& side, Position i, int window) {
    for (const double* array : {side.values, side.scale, side.mean, side.inverseNorm}) {
        prefetch(array != nullptr ? array + i : side.values);
    }
    for (int t = 8; t < std::min(window, 128); t += 8) {
        prefetch(side.values + i + t);
    }
    if (side.ledger.best != nullptr) {
        prefetch(side.ledger.best + i);
    }
}

/// Each pair is measured a step later, when its windows have reached the cache.
template <bool Fused>
void matchQueries(const IndexJob& job, index::Matching matching, Range queries) {
    const index::IndexView& index = job.index;
    const JoinView& join = index.join;
    const auto within = [&](std::int64_t query) { return std::min(query, queries.end - 1); };
    MatchedWindows waitingRows{};
    MatchedWindows waitingColumns{};
    waitingColumns.fill(-1);
    const auto measureWaiting = [&]() HWY_ATTR {
        for (int at = 0; at < matchedAtOnce; ++at) {
            if (const Position i = waitingRows[at], j = waitingColumns[at]; j >= 0) {
                offerMeasured(join, i, j, sumGap({join.rows, i}, {join.columns, j}, join.window));
            }
        }
    };
    for (std::int64_t first = queries.begin; first < queries.end; first += matchedAtOnce) {
        MatchedWindows rows{};
        for (int at = 0; at < matchedAtOnce; ++at) {
            rows[at] = indexPart(index.queries[within(first + at)]);
            prefetchWindow(join.rows, rows[at], join.window);
            prefetchPoint(index.rowPoint(indexPart(index.queries[within(first + matchedAtOnce + at)])), index.axes);
        }
        const int home = index.homeOf(within(first + matchedAtOnce / 2));
        for (int part = 0; part < matching.parts; ++part) {
            const MatchedWindows columns = nearestIn<Fused>(job, rows, matching.blocksOf(index, home, part));
            measureWaiting();
            for (const Position j : columns) {
                prefetchWindow(join.columns, j, join.window);
            }
            waitingRows = rows;
            waitingColumns = columns;
        }
    }
    measureWaiting();
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
