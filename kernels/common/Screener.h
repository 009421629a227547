// Runs patches on an executor's screen, and says what that cost.
#pragma once

#include "kernels/common/Executor.h"
#include "kernels/common/Pace.h"

#include <vector>

namespace refrain::kernels {

struct ScreenedSlice : ScreenOutcome {
    double cost = 0; ///< In the units of ExecutorTraits, without the unfinished tiles.
};

class Screener {
public:
    Screener(Executor& executor, int window, int stride, int runLength);

    /// The most pairs that are quick to screen and whose hits should fit the queue.
    [[nodiscard]] double slicePairs() const;

    /// Corrects the forecast of hits, which otherwise follows the last slice.
    void expectRecords(double perPair) { m_recordsPerPair = perPair; }
    [[nodiscard]] double recordsPerPair() const { return m_recordsPerPair; }

    ScreenedSlice screen(const std::vector<Patch>& slice, double patience, HitHandling handling);

private:
    [[nodiscard]] double auditedBoundUse(const std::vector<Tile>& tiles, double patience);

    Executor& m_executor;
    int m_window;
    int m_stride;
    int m_runLength;
    Pace m_pace;
    double m_recordsPerPair = 1.0 / 256;
    unsigned m_followedSlices = 0;
};

} // namespace refrain::kernels
