// Cuts a scan into tiles, leaving out the stretches that have no Ordinary window.
//
// A tile joins a sheaf of runs with a block of columns. It starts with the first row of each run against each column of
// the block, and steps all those pairs down their diagonals to the end of the runs.
#pragma once

#include "kernels/api/Range.h"
#include "kernels/common/JoinView.h"

#include <span>
#include <vector>

namespace refrain::kernels::index {

inline constexpr int runsInSheaf = 64;
inline constexpr int columnsInBlock = 256;

/// Consecutive rows, no more than the plan's `runLength`.
struct ScanRun {
    Position begin = 0;
    Position end = 0;
};

struct ScanRequest {
    std::span<const WindowKind> rowKinds;
    std::span<const WindowKind> columnKinds;
    Exclusion exclusion;
    int runLength = 0;
    bool symmetric = false;
};

class ScanPlan {
public:
    /// For `rows`. In a symmetric join, the rows from `scannedFrom` up to these have been scanned already.
    ScanPlan(const ScanRequest& request, Range rows, std::int64_t scannedFrom);

    /// Ends each run at its cut, and starts another there, unless that is its end.
    void cutRuns(std::span<const Position> cuts);

    [[nodiscard]] std::span<const ScanRun> runs() const { return m_runs; }

    /// The first column of each, which may lie before the series.
    [[nodiscard]] std::span<const Position> blocks() const { return m_blocks; }

    /// For each sheaf, the blocks that it need not meet.
    [[nodiscard]] std::span<const Range> skipped() const { return m_skipped; }

    [[nodiscard]] std::int64_t tiles() const { return m_tiles; }

private:
    void findTiles();

    ScanRequest m_request;
    std::int64_t m_scannedFrom;
    std::vector<ScanRun> m_runs;
    std::vector<Position> m_blocks;
    std::vector<Range> m_skipped;
    std::int64_t m_tiles = 0;
};

} // namespace refrain::kernels::index
