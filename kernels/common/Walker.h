// Runs patches on an executor's diagonal kernel, in batches short enough to stop between.
#pragma once

#include "kernels/common/Executor.h"
#include "kernels/common/Pace.h"

#include <stop_token>
#include <vector>

namespace refrain::kernels {

class Walker {
public:
    /// `checked` is false for a single-precision kernel.
    Walker(Executor& executor, const JoinShape& shape, bool checked, std::stop_token stop);

    /// Returns the pairs in the patches.
    std::int64_t walk(const std::vector<Patch>& patches, Orientation orientation);

    [[nodiscard]] double batchPairs() const { return m_pace.batch(); }

private:
    Executor& m_executor;
    const JoinShape& m_shape;
    int m_tallest;
    std::stop_token m_stop;
    Pace m_pace;
    std::vector<Tile> m_tiles;
};

} // namespace refrain::kernels
