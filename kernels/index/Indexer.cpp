#include "kernels/index/Indexer.h"

#include "kernels/common/Interruption.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace refrain::kernels::index {

Indexer::Indexer(std::unique_ptr<IndexExecutor> executor, const Axes& axes, Effort effort, Pace pace,
                 std::stop_token stop)
    : m_executor(std::move(executor)), m_pace(pace), m_stop(std::move(stop)) {
    const JoinView& join = m_executor->view().join;
    const int wanted = axesFor(join.window, effort == Effort::FirstGuess);
    const int count = std::min({static_cast<int>(axes.frequencies.size()), wanted, m_executor->traits().mostAxes});
    m_executor->build(axes, count, effort == Effort::FirstGuess && join.neighbours == 1);
    draftPass(0, 4);
    if (effort == Effort::Answer) {
        refineDraft();
    }
}

/// A neighbour is good for a stretch of its diagonal that grows with the window. So only some rows look for one, each
/// among as many more points, and the spread serves the rows between.
void Indexer::draftPass(double phase, int blocksPerRow) {
    const JoinView& join = m_executor->view().join;
    const int apart = std::max(1, join.window / 16);
    const int blocks = blocksPerRow * apart;
    // A part ends in a direct sum, which should not outweigh its blocks. A list needs some neighbours to spare.
    const int parts = std::max(3 * join.neighbours - 2, blocks / (blocksPerRow + join.window / 32));
    m_executor->chooseQueries({static_cast<std::int64_t>(phase * apart), join.rows.count}, apart);
    m_executor->match({parts, (blocks + parts - 1) / parts});
    m_executor->spread();
}

/// What a pass still gains is about what remains to be gained, so they go on, ever wider, until that is little.
void Indexer::refineDraft() {
    // A short series can afford to be surer.
    const std::size_t littlePercent = m_executor->view().join.rows.count < 1 << 21 ? 2 : 5;
    std::vector<double> before = m_executor->sampledDistances();
    for (const auto& [phase, blocksPerRow] : {std::pair{0.5, 6}, {0.25, 16}, {0.75, 32}, {0.125, 64}}) {
        draftPass(phase, blocksPerRow);
        const std::vector<double> after = m_executor->sampledDistances();
        const auto gained = std::inner_product(before.begin(), before.end(), after.begin(), std::size_t{0}, std::plus(),
                                               [](double was, double is) { return was > 1.1 * is ? 1U : 0U; });
        if (100 * gained <= littlePercent * after.size()) {
            return;
        }
        before = after;
    }
}

void Indexer::chooseQueries(Range rows) {
    if (std::exchange(m_queriedRows, rows) != rows) {
        m_executor->chooseQueries(rows, 1);
    }
}

Range Indexer::groups() const {
    const int size = m_executor->traits().groupSize;
    return {0, (std::int64_t{m_executor->view().queryCount} + size - 1) / size};
}

std::vector<Range> Indexer::roundsOfTurns(int firstTurns) const {
    const IndexView& index = m_executor->view();
    if (index.queryCount == 0) {
        return {};
    }
    const Range all{0, std::int64_t{1} << (index.levels - index.branchLevel())};
    // The last of several neighbours starts farther off, so its reach must be tightened sooner.
    const bool isList = index.join.neighbours > 1;
    std::vector<Range> rounds{all.within({0, firstTurns > 0 ? (isList ? 1 : firstTurns) : all.end})};
    while (rounds.back().end < all.end) {
        rounds.push_back(all.within({rounds.back().end, (isList ? 4 : 16) * rounds.back().end}));
    }
    return rounds;
}

double Indexer::searchCost(double limit) {
    chooseQueries({0, m_executor->view().join.rows.count});
    const IndexTraits& traits = m_executor->traits();
    const Range all = groups();
    const std::int64_t sampled = std::min(traits.sampledGroups, (all.end + 1) / 2);
    for (const Range turns : roundsOfTurns(8)) {
        if (turns.begin < m_sampledTurns || m_sampledCost > limit) {
            continue;
        }
        // A group takes eight turns of the round, or fewer where the sample would be over 1/32 of it.
        const std::int64_t turnsApart = std::clamp<std::int64_t>(std::max(turns.size() / 8, 32 * sampled / all.end), 1,
                                                                 std::min(turns.size(), sampled));
        const SearchBatch batch{all, turns, static_cast<int>(all.end / sampled), static_cast<int>(turnsApart), false};
        const SearchTally tally = m_executor->search(batch);
        const double weight = batch.turnsApart * static_cast<double>(all.end) / static_cast<double>(batch.groupCount());
        m_sampledCost += traits.costOf(tally) * weight;
        m_sampledTurns = turns.end;
        m_costPerTurn = m_sampledCost / static_cast<double>(all.end * turns.end);
    }
    return m_sampledCost;
}

/// Returns the groups that it took.
Range Indexer::searchSome(std::int64_t firstGroup, Range turns, double budget) {
    const IndexTraits& traits = m_executor->traits();
    const double costOfGroup = m_costPerTurn * static_cast<double>(turns.size()) + 1;
    const auto count = std::max(static_cast<std::int64_t>(m_pace.batch() / costOfGroup), traits.fewestGroups);
    const Range batch = groups().within({firstGroup, firstGroup + count});
    const double groupsBudget = budget / static_cast<double>(std::min<std::int64_t>(groups().end, 8));
    const auto mostSums = static_cast<std::uint64_t>(groupsBudget / traits.directSumCost);
    m_pace.time(costOfGroup * static_cast<double>(batch.size()), [&] {
        const SearchTally tally = m_executor->search({.groups = batch, .turns = turns, .mostDirectSums = mostSums});
        m_spent += traits.costOf(tally);
        m_isCutShort = tally.isCutShort;
        m_directSums += static_cast<std::int64_t>(tally.directSums);
    });
    return batch;
}

bool Indexer::settle(Range rows, double budget, const std::function<void(double)>& onShare) {
    chooseQueries(rows);
    const std::vector<Range> rounds = roundsOfTurns(m_executor->traits().firstTurns);
    for (const Range turns : rounds) {
        for (Range batch; batch.end < groups().end;) {
            if (throwIfStopped(m_stop); m_spent > budget) {
                return false;
            }
            if (batch = searchSome(batch.end, turns, budget); m_isCutShort) {
                return false;
            }
            const double ofRound = static_cast<double>(batch.end) / static_cast<double>(groups().end);
            onShare((static_cast<double>(turns.begin) + ofRound * static_cast<double>(turns.size())) /
                    static_cast<double>(rounds.back().end));
        }
        if (turns.begin == 0 && rounds.size() > 1) {
            m_executor->spread();
        }
    }
    return true;
}

} // namespace refrain::kernels::index
