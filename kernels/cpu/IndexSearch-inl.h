// Compares the index's points in 16-bit integers. Highway includes this file once for each instruction set.
#if defined(REFRAIN_CPU_INDEX_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_INDEX_SEARCH_INL
#undef REFRAIN_CPU_INDEX_SEARCH_INL
#else
#define REFRAIN_CPU_INDEX_SEARCH_INL
#endif

#include "kernels/common/Interruption.h"
#include "kernels/cpu/IndexBlocks-inl.h"

#include <hwy/highway.h>

#include <memory>
#include <numeric>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

/// Takes a group of queries down the tree. Each drops out where a box is beyond its reach. A block is compared a stage
/// at a time: any first few axes give a lower bound.
template <bool Fused>
class GroupSearch {
public:
    GroupSearch(const IndexJob& job, const index::SearchBatch& batch, std::int64_t item)
        : m_job(job), m_index(job.index), m_batch(batch), m_layout(m_index.axes), m_firstTurn(batch.firstTurnOf(item)) {
        const std::int64_t first = batch.groupAt(item) * job.groupSize;
        m_count = static_cast<int>(std::min<std::int64_t>(job.groupSize, m_index.queryCount - first));
        m_home = m_index.homeOf(first + m_count / 2);
        for (int query = 0; query < m_count; ++query) {
            m_rows[query] = indexPart(m_index.queries[first + query]);
            prefetchPoint(m_index.rowPoint(m_rows[query]), m_index.axes);
            prefetch(m_index.join.rows.ledger.best + m_rows[query]);
        }
        for (int query = 0; query < (m_count + wordLanes - 1) / wordLanes * wordLanes; ++query) {
            query < m_count ? load(query) : blank(query);
        }
    }

    index::SearchTally run() {
        std::array<std::uint16_t, vectors> all{};
        std::iota(all.begin(), all.end(), 0);
        descend(m_index.levels, 0, all.data(), (m_count + wordLanes - 1) / wordLanes);
        return m_tally;
    }

private:
    static constexpr int vectors = largestIndexGroup / wordLanes;
    static constexpr int mostStages = index::mostAxes / index::boxAxes;
    static constexpr int wordsInLine = 16;
    static constexpr int stripsAtOnce = 4;
    static constexpr int queriesAtOnce = 32;
    static constexpr int mostItems = queriesAtOnce * stripsAtOnce + 1;

    void load(int query) {
        const index::Coordinate* point = m_index.rowPoint(m_rows[query]);
        for (int stage = 0, norm = 0; stage < m_layout.stages; ++stage, point += index::boxAxes) {
            std::memcpy(m_words[stage][query], point, sizeof m_words[stage][query]);
            norm += stageSquaresOf(point);
            m_limits[stage][query] = norm / 2;
        }
        for (int word = 0; word < stageWords; ++word) {
            m_heads[query / wordLanes][word][query % wordLanes] = m_words[0][query][word];
        }
        m_reaches[query] = 0;
        tighten(query);
    }

    void blank(int query) {
        for (int word = 0; word < stageWords; ++word) {
            m_heads[query / wordLanes][word][query % wordLanes] = 0;
        }
        m_reaches[query] = -2;
    }

    /// A column is in reach when q.c - c.c / 2 exceeds (q.q - reach) / 2. The reach is squared, and kept even.
    void tighten(int query) {
        const std::uint64_t key = loadShared(m_index.join.rows.ledger.best[m_rows[query]]);
        const double reach = m_index.reachOf(key);
        const int next = reach < 0 ? -2 * mostStages : 2 * static_cast<int>(reach * reach / 2 + 2);
        for (int stage = 0; stage < m_layout.stages; ++stage) {
            m_limits[stage][query] += (m_reaches[query] - next) / 2;
        }
        m_reaches[query] = next;
        m_held[query] = m_index.heldIn(key);
    }

    [[nodiscard]] bool isInBatch(int level, int node) const {
        const int above = level - m_index.branchLevel();
        const std::int64_t turn = std::int64_t{node ^ (m_home >> level)} << above;
        return turn < m_batch.turns.end && turn + (1 << above) > m_batch.turns.begin &&
               (above > 0 || (turn - m_firstTurn) % m_batch.turnsApart == 0);
    }

    /// `active` lists the vectors of queries of which some reach the node's parent.
    void descend(int level, int node, const std::uint16_t* active, int count) {
        if (node >= m_index.nodesAt(level) || (level >= m_index.branchLevel() && !isInBatch(level, node))) {
            return;
        }
        if (level == m_index.branchLevel()) {
            throwIfStopped(m_job.stop);
        }
        if (m_tally.directSums > m_batch.mostDirectSums) {
            m_tally.isCutShort = true;
            return;
        }
        const index::Box& box = m_index.boxes[m_index.placeOf(level, node)];
        for (int below = 0; level > 1 && below < 4; ++below) {
            prefetch(m_index.boxes + m_index.placeOf(level - 2, 4 * node + below));
        }
        Ints low[stageWords];
        Ints high[stageWords];
        REFRAIN_UNROLL
        for (int word = 0; word < stageWords; ++word) {
            low[word] = hn::Set(i32, wordAt(box.low + 2 * word));
            high[word] = hn::Set(i32, wordAt(box.high + 2 * word));
        }
        for (int word = 0; level == 0 && word < stripsAtOnce * Stage::size; word += wordsInLine) {
            prefetch(firstStripOf(node) + word / Stage::size * m_layout.stripWords + word % Stage::size);
        }
        std::uint16_t kept[vectors + 1];
        unsigned masks[vectors + 1];
        int keptCount = 0;
        for (int at = 0; at < count; ++at) {
            Ints gap = hn::Zero(i32);
            REFRAIN_UNROLL
            for (int word = 0; word < stageWords; ++word) {
                const Ints beyond = outside(hn::Load(i32, m_heads[active[at]][word]), low[word], high[word]);
                gap = accumulate<Fused>(gap, beyond, beyond);
            }
            masks[keptCount] = lanesOf(hn::Lt(gap, hn::Load(i32, m_reaches + active[at] * wordLanes)));
            kept[keptCount] = active[at];
            keptCount += masks[keptCount] != 0 ? 1 : 0;
        }
        m_tally.boxTests += level <= m_index.branchLevel() ? count * wordLanes : 0;
        if (keptCount > 0 && level == 0) {
            scanLeaf(node, kept, masks, keptCount);
        } else if (keptCount > 0) {
            const int nearer = 2 * node + (m_home >> (level - 1) & 1);
            descend(level - 1, nearer, kept, keptCount);
            descend(level - 1, nearer ^ 1, kept, keptCount);
        }
    }

    [[nodiscard]] const std::int32_t* firstStripOf(std::int64_t leaf) const {
        return m_job.blocks + (leaf << m_index.leafBits) / wordLanes * m_layout.stripWords;
    }

    void scanLeaf(int leaf, const std::uint16_t* active, const unsigned* masks, int count) {
        std::int32_t queries[largestIndexGroup + wordLanes];
        int queryCount = 0;
        for (int at = 0; at < count; ++at) {
            queryCount += listLanes(masks[at], active[at] * wordLanes, queries + queryCount);
        }
        const int blocks = (1 << m_index.leafBits) / index::blockPoints;
        m_tally.blockLoads += blocks;
        m_tally.scans += blocks * queryCount;
        for (int strip = 0; strip < (1 << m_index.leafBits) / wordLanes; strip += stripsAtOnce) {
            for (int first = 0; first < queryCount; first += queriesAtOnce) {
                scan(firstStripOf(leaf) + strip * m_layout.stripWords, queries + first,
                     std::min(queriesAtOnce, queryCount - first));
            }
        }
    }

    /// An item is a query with a strip. The lists of those still in reach are written without a branch.
    void scan(const std::int32_t* strips, const std::int32_t* queries, int queryCount) {
        HWY_ALIGN std::int32_t scores[mostItems][wordLanes];
        unsigned items[mostItems];
        int count = 0;
        const std::ptrdiff_t stripWords = m_layout.stripWords;
        const auto keep = [&](Ints score, Ints limit, unsigned item) HWY_ATTR {
            hn::Store(score, i32, scores[count]);
            items[count] = item;
            count += hn::AllFalse(i32, hn::Gt(score, limit)) ? 0 : 1;
        };
        for (int strip = 0; strip < stripsAtOnce; strip += 2) {
            const Stage even(strips + strip * stripWords);
            const Stage odd(strips + (strip + 1) * stripWords);
            for (int at = 0; at < queryCount; ++at) {
                const int query = queries[at];
                const Ints limit = hn::Set(i32, m_limits[0][query]);
                const Ints evenScore = even.scoreOf<Fused>(m_words[0][query]);
                const Ints oddScore = odd.scoreOf<Fused>(m_words[0][query]);
                keep(evenScore, limit, query * stripsAtOnce + strip);
                keep(oddScore, limit, query * stripsAtOnce + strip + 1);
            }
        }
        for (int stage = 1; stage < m_layout.stages && count > 0; ++stage) {
            m_tally.laterStages += count;
            const int waiting = std::exchange(count, 0);
            for (int at = 0; at < waiting; ++at) {
                const unsigned query = items[at] / stripsAtOnce;
                const Stage next(strips + items[at] % stripsAtOnce * stripWords + stage * Stage::size);
                keep(hn::Load(i32, scores[at]) + next.scoreOf<Fused>(m_words[stage][query]),
                     hn::Set(i32, m_limits[stage][query]), items[at]);
            }
        }
        for (int at = 0; at < count; ++at) {
            measure(static_cast<int>(items[at] / stripsAtOnce), scores[at],
                    strips + (items[at] % stripsAtOnce + 1) * stripWords - wordLanes);
        }
    }

    void measure(int query, const std::int32_t* scores, const std::int32_t* columns) {
        const JoinView& join = m_index.join;
        const std::int32_t& limit = m_limits[m_layout.stages - 1][query];
        const Position i = m_rows[query];
        const Ints positions = hn::Load(i32, columns);
        unsigned lanes = lanesOf(hn::And(
            hn::Gt(hn::Load(i32, scores), hn::Set(i32, limit)),
            hn::AndNot(hn::Eq(positions, hn::Set(i32, m_held[query])), allowedLanes(join.exclusion, i, positions))));
        m_tally.directSums += m_batch.measures ? 0 : std::popcount(lanes);
        for (; m_batch.measures && lanes != 0; lanes &= lanes - 1) {
            if (const int lane = std::countr_zero(lanes); scores[lane] > limit) {
                offerMeasured(join, i, columns[lane],
                              sumGap({join.rows, i}, {join.columns, columns[lane]}, join.window));
                ++m_tally.directSums;
                tighten(query);
            }
        }
    }

    const IndexJob& m_job;
    const index::IndexView& m_index;
    const index::SearchBatch& m_batch;
    StripLayout m_layout;
    int m_firstTurn;
    int m_count = 0;
    int m_home = 0;
    index::SearchTally m_tally;
    HWY_ALIGN std::int32_t m_heads[vectors][stageWords][wordLanes];
    HWY_ALIGN std::int32_t m_reaches[largestIndexGroup];
    /// The few spare rows keep the stages from sharing sets of the cache.
    HWY_ALIGN std::int32_t m_words[mostStages][largestIndexGroup + 8][stageWords];
    std::int32_t m_limits[mostStages][largestIndexGroup];
    Position m_rows[largestIndexGroup];
    Position m_held[largestIndexGroup];
};

template <bool Fused>
index::SearchTally searchGroup(const IndexJob& job, const index::SearchBatch& batch, std::int64_t item) {
    return std::make_unique<GroupSearch<Fused>>(job, batch, item)->run();
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
