// The CPU's diagonal kernel for nearest pairs: a diagonal to a lane. Highway includes this file once for each
// instruction set.
#if defined(REFRAIN_CPU_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_WALK_INL
#undef REFRAIN_CPU_WALK_INL
#else
#define REFRAIN_CPU_WALK_INL
#endif

#include "kernels/cpu/Staging-inl.h"

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

template <typename Real, Metric metric>
class TileWalk {
public:
    TileWalk(const JoinView& join, const Tile& tile, Workspace& workspace)
        : m_join(join), m_tile(tile), m_extent(tile), m_workspace(workspace),
          m_rows(workspace.staged<Real>()[0], m_extent.rows), m_columns(workspace.staged<Real>()[1], m_extent.columns) {
        for (int row = 0; row < m_extent.rows; ++row) {
            stageRow(row);
        }
        for (int column = 0; column < m_extent.columns; ++column) {
            stageColumn(column);
        }
        if constexpr (tracksError) {
            findPeaks(workspace.rowPeaks, join.rows.magnitude + m_extent.firstRow, m_extent.rows, 0);
            findPeaks(workspace.columnPeaks, join.columns.magnitude + m_extent.firstColumn, m_extent.columns,
                      groupWidth / chunkRows);
        }
    }

    void run() {
        for (int offset = 0; offset < m_extent.width; offset += groupWidth) {
            std::array<double, groupWidth> sums{};
            sumFirstRow<metric>(m_join, m_extent.firstRow, m_extent.firstColumn + offset, sums.data());
            for (int lane = 0; lane < groupWidth; ++lane) {
                keep(lane,
                     Diagonal::startingAt(m_join, m_extent.firstRow, m_extent.firstColumn + offset + lane, sums[lane]));
            }
            walk(offset);
        }
    }

private:
    using Tag = hn::ScalableTag<Real>;
    using Vector = hn::Vec<Tag>;
    using Lanes = std::array<Real, groupWidth>;

    static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));
    static constexpr int vectors = groupWidth / lanes;
    static constexpr bool checked = std::is_same_v<Real, double>;
    /// A plain score carries its allowance for rounding, but not the size of it.
    static constexpr bool tracksError = checked && metric == Metric::Normalised;

    void stageRow(int row) {
        const Position i = m_extent.firstRow + row;
        m_rows.set(row, termsOf<Real>(m_join, m_join.rows, i, i + m_tile.diagonalBegin, i + m_tile.diagonalEnd - 1));
    }

    void stageColumn(int column) {
        const Position j = m_extent.firstColumn + column;
        const Position i = m_extent.firstRow + column;
        m_columns.set(column, termsOf<Real>(m_join, m_join.columns, j, i - m_extent.width + 1, i));
    }

    void keep(int lane, const Diagonal& diagonal) {
        m_upper[lane] = static_cast<Real>(diagonal.upper);
        m_error[lane] = static_cast<Real>(tracksError ? diagonal.error : (checked ? unknownError : 0));
    }

    void walk(int offset) {
        const Tag tag;
        const StagedSide<Real> rows = m_rows;
        const StagedSide<Real> columns = m_columns;
        const std::uint64_t inTile = (std::uint64_t{1} << std::min(groupWidth, m_extent.width - offset)) - 1;
        for (int chunk = 0; chunk < m_extent.rows; chunk += chunkRows) {
            const Vector growth = hn::Set(
                tag, static_cast<Real>(tracksError ? chunkRows * stepError * m_workspace.rowPeaks[chunk / chunkRows] *
                                                         m_workspace.columnPeaks[(chunk + offset) / chunkRows]
                                                   : 0));
            Vector upper[vectors];
            Vector misses[vectors];
            REFRAIN_UNROLL
            for (int v = 0; v < vectors; ++v) {
                upper[v] = hn::Load(tag, m_upper.data() + v * lanes) + growth;
                misses[v] = hn::Set(tag, Real{-0.0});
            }
            for (int at = chunk; at < chunk + chunkRows; ++at) {
                const Terms<Real> row = rows[at];
                REFRAIN_UNROLL
                for (int v = 0; v < vectors; ++v) {
                    const std::ptrdiff_t column = std::ptrdiff_t{at} + offset + v * lanes;
                    const Vector forRow =
                        hn::MulSub(upper[v], hn::LoadU(tag, columns.weight + column), hn::Set(tag, row.bar));
                    const Vector forColumn =
                        hn::MulSub(upper[v], hn::Set(tag, row.weight), hn::LoadU(tag, columns.bar + column));
                    misses[v] = hn::And(misses[v], hn::And(forRow, forColumn));
                    upper[v] = steppedLanes<metric>(upper[v], row, columns.df + column, columns.dg + column);
                }
            }
            std::uint64_t hits = 0;
            REFRAIN_UNROLL
            for (int v = 0; v < vectors; ++v) {
                const int lane = v * lanes;
                const Vector error = hn::Load(tag, m_error.data() + lane);
                hits |= std::uint64_t{nonNegativeLanes(tag, misses[v])} << lane;
                hn::Store(hn::Load(tag, m_upper.data() + lane), tag, m_upperBefore.data() + lane);
                hn::Store(error, tag, m_errorBefore.data() + lane);
                hn::Store(upper[v], tag, m_upper.data() + lane);
                hn::Store(error + growth, tag, m_error.data() + lane);
            }
            for (hits &= inTile; hits != 0; hits &= hits - 1) {
                replay(chunk, offset, std::countr_zero(hits));
            }
        }
    }

    /// Walks one diagonal's chunk again, a pair at a time.
    HWY_NOINLINE void replay(int chunk, int offset, int lane) {
        Diagonal diagonal{m_upperBefore[lane], m_errorBefore[lane]};
        for (int row = chunk; row < chunk + chunkRows; ++row) {
            const int column = row + offset + lane;
            const Position i = m_extent.firstRow + row;
            const Position j = m_extent.firstColumn + column;
            if (mightMatter(diagonal.upper, m_rows[row], m_columns[column]) && m_join.isComparable(i, j)) {
                if (diagonal.visit(m_join, i, j) == Verdict::Unproven) {
                    diagonal.confirm(m_join, i, j, sumGap({m_join.rows, i}, {m_join.columns, j}, m_join.window));
                }
                stageRow(row);
                stageColumn(column);
            }
            diagonal.advance<metric>(m_rows[row], m_columns[column],
                                     tracksError ? m_join.rows.magnitude[i] * m_join.columns.magnitude[j] : 0);
        }
        keep(lane, diagonal);
    }

    HWY_ALIGN Lanes m_upper{};
    HWY_ALIGN Lanes m_error{};
    HWY_ALIGN Lanes m_upperBefore{};
    HWY_ALIGN Lanes m_errorBefore{};
    const JoinView& m_join;
    Tile m_tile;
    TileExtent m_extent;
    Workspace& m_workspace;
    StagedSide<Real> m_rows;
    StagedSide<Real> m_columns;
};

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
