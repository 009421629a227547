// Runs an index: builds it, drafts every row's neighbours, foresees the cost of the exact search, and searches.
#pragma once

#include "kernels/api/Profile.h"
#include "kernels/common/Pace.h"
#include "kernels/index/IndexExecutor.h"

#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

namespace refrain::kernels::index {

/// How hard a draft tries.
enum class Effort {
    FirstGuess, ///< An exact method follows.
    Answer,
};

class Indexer {
public:
    Indexer(std::unique_ptr<IndexExecutor> executor, const Axes& axes, Effort effort, Pace pace, std::stop_token stop);

    /// Of settling every row, from a sample, in the units of ExecutorTraits. The sample pauses once it is past
    /// `limit`, and goes on at the next call.
    [[nodiscard]] double searchCost(double limit);

    /// Gives the rows their exact neighbours, and tells the share done now and then. Gives up, and returns false, once
    /// all its searches have cost more than `budget`.
    bool settle(Range rows, double budget, const std::function<void(double)>& onShare);

    [[nodiscard]] PathCounts paths() const { return {.directSums = m_directSums}; }

private:
    void draftPass(double phase, int blocksPerRow);
    void refineDraft();
    void chooseQueries(Range rows);
    [[nodiscard]] Range groups() const;
    [[nodiscard]] std::vector<Range> roundsOfTurns(int firstTurns) const;
    Range searchSome(std::int64_t firstGroup, Range turns, double budget);

    std::unique_ptr<IndexExecutor> m_executor;
    Pace m_pace; ///< In the costs that the sample foresees.
    std::stop_token m_stop;
    Range m_queriedRows;
    double m_costPerTurn = 0; ///< Of one group.
    double m_sampledCost = 0;
    std::int64_t m_sampledTurns = 0;
    double m_spent = 0;
    bool m_isCutShort = false;
    std::int64_t m_directSums = 0;
};

} // namespace refrain::kernels::index
