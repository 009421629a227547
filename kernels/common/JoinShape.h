// Which pairs a problem has, and what is kept of them.
#pragma once

#include "kernels/api/Join.h"
#include "kernels/common/JoinView.h"

namespace refrain::kernels {

struct JoinShape {
    explicit JoinShape(const JoinProblem& problem);

    [[nodiscard]] JoinExtent extent() const { return {{{0, rowCount}, diagonals}, columnCount}; }

    std::int64_t rowCount;
    std::int64_t columnCount;
    bool sameSeries;
    /// Each pair is met once, in the upper triangle, and serves both of its windows.
    bool symmetric;
    Range diagonals;
    JoinView view; ///< Without its two series.
};

/// The key that every window or cell starts from.
std::uint64_t startingKey(const JoinView& join);

} // namespace refrain::kernels
