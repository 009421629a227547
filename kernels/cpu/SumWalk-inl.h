// The CPU's diagonal kernel for sums of correlations, which meets each pair of its tile exactly once. Highway includes
// this file once for each instruction set.
#if defined(REFRAIN_CPU_SUMWALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_SUMWALK_INL
#undef REFRAIN_CPU_SUMWALK_INL
#else
#define REFRAIN_CPU_SUMWALK_INL
#endif

#include "kernels/cpu/Staging-inl.h"

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

template <typename Real>
class TileSum {
public:
    TileSum(const JoinView& join, const Tile& tile, Workspace& workspace)
        : m_join(join), m_extent(tile), m_rowCount(tile.rowEnd - tile.rowBegin), m_workspace(workspace),
          m_rows(workspace.staged<Real>()[0], m_extent.rows), m_columns(workspace.staged<Real>()[1], m_extent.columns) {
        for (int row = 0; row < m_extent.rows; ++row) {
            m_rows.set(row, sumTermsOf<Real>(join.rows, m_extent.firstRow + row));
            m_rows.weight[row] = row < m_rowCount ? m_rows.weight[row] : 0;
        }
        for (int column = 0; column < m_extent.columns; ++column) {
            m_columns.set(column, sumTermsOf<Real>(join.columns, m_extent.firstColumn + column));
        }
        if constexpr (checked) {
            constexpr int reach = groupWidth / chunkRows;
            findPeaks(workspace.rowPeaks, join.rows.magnitude + m_extent.firstRow, m_extent.rows, 0);
            findPeaks(workspace.columnPeaks, join.columns.magnitude + m_extent.firstColumn, m_extent.columns, reach);
            findPeaks(workspace.rowWeightPeaks, m_rows.weight, m_extent.rows, 0);
            findPeaks(workspace.columnWeightPeaks, m_columns.weight, m_extent.columns, reach);
        }
    }

    void run() {
        for (int offset = 0; offset < m_extent.width; offset += groupWidth) {
            start(offset);
            for (int chunk = 0; chunk < m_extent.rows; chunk += chunkRows) {
                if (admit(chunk / chunkRows, (chunk + offset) / chunkRows)) {
                    sumChunk(chunk, offset);
                } else {
                    sumChunkWithCare(chunk, offset);
                }
            }
        }
        flush(m_rows, m_extent.rows, m_join.rows, m_extent.firstRow);
        flush(m_columns, m_extent.columns, m_join.columns, m_extent.firstColumn);
    }

private:
    using Tag = hn::ScalableTag<Real>;
    using Vector = hn::Vec<Tag>;

    static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));
    static constexpr int vectors = groupWidth / lanes;
    static constexpr bool checked = std::is_same_v<Real, double>;

    void start(int offset) {
        std::array<double, groupWidth> sums{};
        sumFirstRow<Metric::Normalised>(m_join, m_extent.firstRow, m_extent.firstColumn + offset, sums.data());
        m_diagonals = std::min(groupWidth, m_extent.width - offset);
        m_covariance.fill(std::numeric_limits<Real>::quiet_NaN()); // Which exceeds no threshold.
        m_worstError = m_grown = 0;
        for (int lane = 0; lane < m_diagonals; ++lane) {
            keep(lane,
                 Diagonal::startingAt(m_join, m_extent.firstRow, m_extent.firstColumn + offset + lane, sums[lane]));
        }
    }

    void keep(int lane, const Diagonal& diagonal) {
        m_covariance[lane] = static_cast<Real>(diagonal.upper - diagonal.error);
        m_error[lane] = diagonal.error;
        m_worstError = std::max(m_worstError, diagonal.error);
    }

    /// Whether every correlation of the chunk will be accurate enough. If so, its errors are counted.
    bool admit(int rowChunk, int columnChunk) {
        if constexpr (checked) {
            const double grown =
                m_grown + chunkRows * stepError * m_workspace.rowPeaks[rowChunk] * m_workspace.columnPeaks[columnChunk];
            const double weights = m_workspace.rowWeightPeaks[rowChunk] * m_workspace.columnWeightPeaks[columnChunk];
            if (!((m_worstError + grown) * weights <= summedCorrelationError)) {
                return false;
            }
            m_grown = grown;
        }
        return true;
    }

    /// The sums gather in the `bar` of each staged window.
    void sumChunk(int chunk, int offset) {
        const Tag tag;
        const Vector threshold = hn::Set(tag, static_cast<Real>(m_join.threshold));
        const StagedSide<Real> rows = m_rows;
        const StagedSide<Real> columns = m_columns;
        Vector covariance[vectors];
        REFRAIN_UNROLL
        for (int v = 0; v < vectors; ++v) {
            covariance[v] = hn::Load(tag, m_covariance.data() + v * lanes);
        }
        for (int at = chunk; at < chunk + chunkRows; ++at) {
            const Terms<Real> row = rows[at];
            Vector rowSum = hn::Zero(tag);
            REFRAIN_UNROLL
            for (int v = 0; v < vectors; ++v) {
                const std::ptrdiff_t column = std::ptrdiff_t{at} + offset + v * lanes;
                const Vector correlation =
                    covariance[v] * (hn::Set(tag, row.weight) * hn::LoadU(tag, columns.weight + column));
                const Vector counted = hn::IfThenElseZero(hn::Gt(correlation, threshold), correlation);
                rowSum += counted;
                hn::StoreU(hn::LoadU(tag, columns.bar + column) + counted, tag, columns.bar + column);
                covariance[v] =
                    steppedLanes<Metric::Normalised>(covariance[v], row, columns.df + column, columns.dg + column);
            }
            rows.bar[at] += hn::GetLane(hn::SumOfLanes(tag, rowSum));
        }
        REFRAIN_UNROLL
        for (int v = 0; v < vectors; ++v) {
            hn::Store(covariance[v], tag, m_covariance.data() + v * lanes);
        }
    }

    HWY_NOINLINE void sumChunkWithCare(int chunk, int offset) {
        m_worstError = 0;
        for (int lane = 0; lane < m_diagonals; ++lane) {
            const double error = m_error[lane] + m_grown;
            Diagonal diagonal{m_covariance[lane] + error, error};
            for (int row = chunk; row < chunk + chunkRows; ++row) {
                const int column = row + offset + lane;
                const Position i = m_extent.firstRow + row;
                const Position j = m_extent.firstColumn + column;
                if (row < m_rowCount && m_join.isComparable(i, j)) {
                    double correlation = diagonal.correlation(m_join, i, j);
                    if (std::isnan(correlation)) {
                        const double gap = sumGap({m_join.rows, i}, {m_join.columns, j}, m_join.window);
                        diagonal = Diagonal::measuredAt(m_join, i, j, gap);
                        correlation = 1 - gap;
                    }
                    const auto counted = static_cast<Real>(correlation > m_join.threshold ? correlation : 0);
                    m_rows.bar[row] += counted;
                    m_columns.bar[column] += counted;
                }
                diagonal.advance<Metric::Normalised>(m_rows[row], m_columns[column],
                                                     m_join.rows.magnitude[i] * m_join.columns.magnitude[j]);
            }
            keep(lane, diagonal);
        }
        m_grown = 0;
    }

    static void flush(const StagedSide<Real>& staged, int count, const WindowView& side, Position first) {
        for (int at = 0; at < count && side.ledger.sums != nullptr; ++at) {
            if (staged.bar[at] != 0) {
                addShared(side.ledger.sums[first + at], staged.bar[at]);
            }
        }
    }

    HWY_ALIGN std::array<Real, groupWidth> m_covariance{};
    std::array<double, groupWidth> m_error{}; ///< Less `m_grown`, which all of the group's diagonals share.
    double m_worstError = 0;
    double m_grown = 0;
    int m_diagonals = 0;
    const JoinView& m_join;
    TileExtent m_extent;
    int m_rowCount;
    Workspace& m_workspace;
    StagedSide<Real> m_rows;
    StagedSide<Real> m_columns;
};

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
