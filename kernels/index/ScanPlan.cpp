#include "kernels/index/ScanPlan.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

namespace refrain::kernels::index {
namespace {

/// The starts of the fewest stretches of `length` that hold every Ordinary window of `range`, and the `lead` positions
/// before each.
std::vector<Position> cover(std::span<const WindowKind> kinds, Range range, int length, int lead) {
    std::vector<Position> starts;
    for (std::int64_t next = range.begin - lead; next < range.end; next += length) {
        const auto rest = kinds.first(range.end).subspan(std::max(next, range.begin));
        const void* found = std::memchr(rest.data(), static_cast<int>(WindowKind::Ordinary), rest.size());
        if (found == nullptr) {
            break;
        }
        next = std::max<std::int64_t>(next, static_cast<const WindowKind*>(found) - kinds.data() - lead);
        starts.push_back(static_cast<Position>(next));
    }
    return starts;
}

} // namespace

ScanPlan::ScanPlan(const ScanRequest& request, Range rows, std::int64_t scannedFrom)
    : m_request(request), m_scannedFrom(scannedFrom),
      m_blocks(
          cover(request.columnKinds, {0, std::ssize(request.columnKinds)}, columnsInBlock, request.runLength - 1)) {
    for (const Position begin : cover(request.rowKinds, rows, request.runLength, 0)) {
        m_runs.push_back({begin, begin + request.runLength});
    }
    findTiles();
}

void ScanPlan::cutRuns(std::span<const Position> cuts) {
    const std::vector<ScanRun> whole = std::exchange(m_runs, {});
    for (std::size_t run = 0; run < whole.size(); ++run) {
        m_runs.push_back({whole[run].begin, cuts[run]});
        if (cuts[run] < whole[run].end) {
            m_runs.push_back({cuts[run], whole[run].end});
        }
    }
    findTiles();
}

void ScanPlan::findTiles() {
    const auto blocksBefore = [this](std::int64_t column) {
        return std::ranges::lower_bound(m_blocks, column, std::less()) - m_blocks.begin();
    };
    // A pair below the diagonal is met the other way round, if its column is a row that is scanned.
    const std::int64_t firstMirrored = m_scannedFrom > 0 ? m_scannedFrom : -m_request.runLength;
    m_skipped.clear();
    m_tiles = 0;
    for (std::size_t run = 0; run < m_runs.size(); run += runsInSheaf) {
        const std::int64_t firstRow = m_runs[run].begin;
        const std::int64_t lastRow = m_runs[std::min(run + runsInSheaf, m_runs.size()) - 1].begin;
        m_skipped.push_back({blocksBefore(m_request.symmetric ? firstMirrored : lastRow + m_request.exclusion.low),
                             blocksBefore(firstRow + m_request.exclusion.high - columnsInBlock + 2)});
        m_tiles += std::ssize(m_blocks) - m_skipped.back().size();
    }
}

} // namespace refrain::kernels::index
