// Drops the segments that a closer look rules out, before they are followed.
//
// The neighbours in clean periodic data are nearer than the screen can resolve, so it lists many diagonals that are not
// near enough. The bound of a core holds for any stride, and a short core in FP64 stands for many rows.
#pragma once

#include "kernels/cuda/SieveLayout.cuh"
#include "kernels/cuda/Warp.cuh"

namespace refrain::kernels::cuda {

/// One item is a window, so a warp is one WindowPeaks. The range must be whole warps.
struct StorePeaks {
    JoinView join;
    WindowPeaks* peaks;

    __device__ void operator()(std::int64_t i) const {
        static_assert(WindowPeaks::windows == warpLanes);
        const WindowView& side = join.rows;
        const bool asks = side.norm[i] > 0 && side.ledger.best != nullptr;
        const double score = asks ? scoreToBeat(join, loadShared(side.ledger.best[i])) : 0;
        const auto peakOf = [](double value) { return Ceiling::of(larger(value, 0.0)).peak<warpLanes>().value(); };
        const WindowPeaks own{peakOf(score), peakOf(side.norm[i])};
        if (threadIdx.x % warpLanes == 0) {
            peaks[i / WindowPeaks::windows] = own;
        }
    }
};

/// Within the series.
__device__ __forceinline__ Segment clipped(const JoinView& join, Segment segment) {
    const int before = max(0, -min(segment.row, segment.column));
    segment = {segment.row + before, segment.column + before, segment.length - before};
    segment.length = min(segment.length, min(join.rows.count - segment.row, join.columns.count - segment.column));
    return segment;
}

/// A team of lanes takes a segment. Its pairs with extreme windows are not the screen's, and may be lost.
class SegmentCuller {
public:
    static constexpr int teamLanes = 8;

    __device__ explicit SegmentCuller(const SieveJob& job)
        : m_job(job), m_team(((1U << teamLanes) - 1) << threadIdx.x / teamLanes * teamLanes),
          m_length(job.join.window / 3) {}

    [[nodiscard]] __device__ bool rulesOut(Segment segment) const {
        const int rows = m_job.join.window - m_length + 1;
        for (int at = 0; at < segment.length; at += rows) {
            if (!rulesOut(segment.row + at, segment.column + at, min(rows, segment.length - at))) {
                return false;
            }
        }
        return true;
    }

private:
    static __device__ WindowPeaks peaksOver(const WindowPeaks* peaks, Position first, int count) {
        WindowPeaks most{};
        for (int at = first / WindowPeaks::windows; at <= (first + count - 1) / WindowPeaks::windows; ++at) {
            most = {larger(most.score, peaks[at].score), larger(most.norm, peaks[at].norm)};
        }
        return most;
    }

    [[nodiscard]] __device__ double sum(double value) const { return teamSum<teamLanes>(value, m_team); }

    /// The `rows` pairs from (i, j) on all hold the cores at their last.
    [[nodiscard]] __device__ bool rulesOut(Position i, Position j, int rows) const {
        const JoinView& join = m_job.join;
        const WindowPeaks row = peaksOver(m_job.rowPeaks, i, rows);
        const WindowPeaks column = peaksOver(m_job.columnPeaks, j, rows);
        const double asked = larger(row.score, column.score);
        const int lane = threadIdx.x % teamLanes;
        if (join.isPlain()) {
            double score = 0;
            for (int t = rows - 1 + lane; t < rows - 1 + m_length; t += teamLanes) {
                score += squared(join.rows.dg[i + t] - join.columns.dg[j + t]);
            }
            return sum(score) * (1 - join.sumError()) > asked;
        }
        const double* a = join.rows.values + i + rows - 1;
        const double* b = join.columns.values + j + rows - 1;
        const double2 origin{a[0] * join.rows.unit, b[0] * join.columns.unit};
        double2 sums{};
        double2 squares{};
        double products = 0;
#pragma unroll 4
        for (int t = lane; t < m_length; t += teamLanes) {
            const double2 value{__ldg(a + t) * join.rows.unit - origin.x, __ldg(b + t) * join.columns.unit - origin.y};
            sums = {sums.x + value.x, sums.y + value.y};
            squares = {squares.x + squared(value.x), squares.y + squared(value.y)};
            products += value.x * value.y;
        }
        sums = {sum(sums.x), sum(sums.y)};
        squares = {sum(squares.x), sum(squares.y)};
        const auto leastNorm = [&](double total, double own) {
            return std::sqrt(larger(own * (1 - join.sumError()) - squared(total) / m_length, 0.0));
        };
        const double covariance =
            sum(products) - sums.x * sums.y / m_length + join.sumError() * std::sqrt(squares.x) * std::sqrt(squares.y);
        return leastNorm(sums.x, squares.x) * leastNorm(sums.y, squares.y) - covariance >
               asked * row.norm * column.norm + 0x1p-900;
    }

    const SieveJob& m_job;
    unsigned m_team;
    int m_length;
};

} // namespace refrain::kernels::cuda
