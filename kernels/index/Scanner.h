// The other way from a draft to the exact profile: the scan, which screens each pair on its own. It serves windows that
// have too many dimensions for the tree, and too many spikes and steps for the sieve's cores.
#pragma once

#include "kernels/api/Profile.h"
#include "kernels/api/Range.h"

#include <functional>

namespace refrain::kernels::index {

/// It enters what it finds into the ledger of the Executor that opened it. Costs are in the units of ExecutorTraits.
class Scanner {
public:
    virtual ~Scanner() = default;

    /// Of settling every row without a hit. It takes no memory or time on the device.
    [[nodiscard]] virtual double leastCost() const = 0;

    /// Of the hits that a sample foretells, were the thresholds to stay. Infinite for a series that it cannot take.
    [[nodiscard]] virtual double sampledHitCost() = 0;

    /// As Indexer::settle.
    virtual bool settle(Range rows, double budget, const std::function<void(double)>& onShare) = 0;

    /// Its hits.
    [[nodiscard]] virtual PathCounts paths() const = 0;
};

} // namespace refrain::kernels::index
