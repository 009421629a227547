// What a device does for the Indexer, which decides what is searched and when.
#pragma once

#include "kernels/index/Axes.h"
#include "kernels/index/IndexView.h"

#include <vector>

namespace refrain::kernels::index {

/// Shapes, and costs in the units of ExecutorTraits.
struct IndexTraits {
    int mostAxes = 0;
    int groupSize = 0;             ///< The queries that go down the tree together.
    std::int64_t fewestGroups = 1; ///< In a batch.
    std::int64_t sampledGroups = 32;
    int firstTurns = 0; ///< Searched before a group's reach is tightened; 0 where that goes on all along.
    double boxCost = 0;
    double blockCost = 0;
    double scanCost = 0;
    double laterStageCost = 0;
    double directSumCost = 0;

    [[nodiscard]] double costOf(const SearchTally& tally) const {
        return boxCost * static_cast<double>(tally.boxTests) + blockCost * static_cast<double>(tally.blockLoads) +
               scanCost * static_cast<double>(tally.scans) + laterStageCost * static_cast<double>(tally.laterStages) +
               directSumCost * static_cast<double>(tally.directSums);
    }
};

/// It enters what it finds into the ledger of the Executor that opened it. Every call may throw Interrupted.
class IndexExecutor {
public:
    virtual ~IndexExecutor() = default;

    [[nodiscard]] virtual const IndexTraits& traits() const = 0;
    [[nodiscard]] virtual const IndexView& view() const = 0;

    /// Projects on the first `count` of the axes, and builds the tree. See Copies.h for the rest.
    virtual void build(const Axes& axes, int count, bool dropsCopies) = 0;

    /// The queries become every `apart`th of `rows`, except those that ask for nothing.
    virtual void chooseQueries(Range rows, int apart) = 0;

    virtual void match(Matching matching) = 0;
    virtual void spread() = 0;

    /// How near the neighbours so far of some rows are: the same rows each time.
    virtual std::vector<double> sampledDistances() = 0;

    virtual SearchTally search(const SearchBatch& batch) = 0;
};

} // namespace refrain::kernels::index
