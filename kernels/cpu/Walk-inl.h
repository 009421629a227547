// The CPU's FP64 diagonal kernel: a diagonal to a lane. Highway includes this file once for each instruction set.
#if defined(REFRAIN_CPU_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_WALK_INL
#undef REFRAIN_CPU_WALK_INL
#else
#define REFRAIN_CPU_WALK_INL
#endif

#include "kernels/cpu/Sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

class TileWalk {
public:
    static constexpr int vectors = doubleLanes >= 4 ? 4 : chunkRows / doubleLanes;
    static constexpr int groupWidth = vectors * doubleLanes;
    static_assert(groupWidth % chunkRows == 0, "Groups must line up with the blocks of column magnitudes.");

    TileWalk(const JoinView& join, const Tile& tile, std::vector<double>& scratch)
        : m_join(join), m_tile(tile), m_firstColumn(tile.rowBegin + tile.diagonalBegin),
          m_rows((tile.rowEnd - tile.rowBegin + chunkRows - 1) / chunkRows * chunkRows),
          m_width(tile.diagonalEnd - tile.diagonalBegin) {
        const int columns = m_rows + (m_width + groupWidth - 1) / groupWidth * groupWidth;
        scratch.resize(2 * static_cast<std::size_t>(m_rows + columns));
        m_rowBar = scratch.data();
        m_rowPeak = m_rowBar + m_rows;
        m_columnBar = m_rowPeak + m_rows;
        m_columnPeak = m_columnBar + columns;
        stage(join.rows, tile.rowBegin, m_rows, m_rowBar, m_rowPeak);
        stage(join.columns, m_firstColumn, columns, m_columnBar, m_columnPeak);
        for (int block = 0; block + groupWidth / chunkRows < columns / chunkRows; ++block) {
            m_columnPeak[block] =
                *std::max_element(m_columnPeak + block, m_columnPeak + block + groupWidth / chunkRows + 1);
        }
    }

    void run() {
        for (int offset = 0; offset < m_width; offset += groupWidth) {
            start(offset);
            walk(offset);
        }
    }

private:
    /// Copies the thresholds, and the largest magnitude in each chunk.
    void stage(const WindowView& view, Position first, int count, double* bar, double* peak) const {
        for (int k = 0; k < count; ++k) {
            bar[k] = covarianceBar(view, first + k, m_join.settledKey);
        }
        for (int block = 0; block < count / chunkRows; ++block) {
            const double* magnitude = view.magnitude + first + block * chunkRows;
            peak[block] = *std::max_element(magnitude, magnitude + chunkRows);
        }
    }

    /// The row's centred samples sum to 0, so the columns need no centring.
    void start(int offset) {
        const Position i = m_tile.rowBegin;
        const double* row = m_join.rows.values + i;
        const double* column = m_join.columns.values + m_firstColumn + offset;
        const Doubles unit = hn::Set(f64, m_join.columns.unit);
        Doubles origin[vectors];
        Doubles sum[vectors];
        REFRAIN_UNROLL
        for (int v = 0; v < vectors; ++v) {
            origin[v] = hn::LoadU(f64, column + v * doubleLanes) * unit;
            sum[v] = hn::Zero(f64);
        }
        for (int t = 0; t < m_join.window; ++t) {
            const Doubles centred =
                hn::Set(f64, (row[t] * m_join.rows.unit - row[0] * m_join.rows.unit) - m_join.rows.mean[i]);
            REFRAIN_UNROLL
            for (int v = 0; v < vectors; ++v) {
                sum[v] = hn::MulAdd(centred, hn::MulSub(hn::LoadU(f64, column + v * doubleLanes + t), unit, origin[v]),
                                    sum[v]);
            }
        }
        REFRAIN_UNROLL
        for (int v = 0; v < vectors; ++v) {
            hn::Store(sum[v], f64, m_upper.data() + v * doubleLanes);
        }
        for (int lane = 0; lane < groupWidth; ++lane) {
            keep(lane, Diagonal::startingAt(m_join, i, m_firstColumn + offset + lane, m_upper[lane]));
        }
    }

    void keep(int lane, const Diagonal& diagonal) {
        m_upper[lane] = diagonal.covariance + diagonal.error;
        m_error[lane] = diagonal.error;
    }

    void walk(int offset) {
        const double* rowDf = m_join.rows.df + m_tile.rowBegin;
        const double* rowDg = m_join.rows.dg + m_tile.rowBegin;
        const double* rowInverse = m_join.rows.inverseNorm + m_tile.rowBegin;
        const double* columnDf = m_join.columns.df + m_firstColumn + offset;
        const double* columnDg = m_join.columns.dg + m_firstColumn + offset;
        const double* columnInverse = m_join.columns.inverseNorm + m_firstColumn + offset;
        const double* columnBar = m_columnBar + offset;
        const std::uint64_t inTile = (std::uint64_t{1} << std::min(groupWidth, m_width - offset)) - 1;
        for (int chunk = 0; chunk < m_rows; chunk += chunkRows) {
            const Doubles growth = hn::Set(f64, chunkRows * stepError * m_rowPeak[chunk / chunkRows] *
                                                    m_columnPeak[(chunk + offset) / chunkRows]);
            Doubles upper[vectors];
            Doubles misses[vectors];
            REFRAIN_UNROLL
            for (int v = 0; v < vectors; ++v) {
                upper[v] = hn::Load(f64, m_upper.data() + v * doubleLanes) + growth;
                misses[v] = hn::Set(f64, -0.0);
            }
            for (int row = chunk; row < chunk + chunkRows; ++row) {
                REFRAIN_UNROLL
                for (int v = 0; v < vectors; ++v) {
                    const int column = row + v * doubleLanes;
                    const Doubles forRow =
                        hn::MulSub(upper[v], hn::LoadU(f64, columnInverse + column), hn::Set(f64, m_rowBar[row]));
                    const Doubles forColumn =
                        hn::MulSub(upper[v], hn::Set(f64, rowInverse[row]), hn::LoadU(f64, columnBar + column));
                    misses[v] = hn::And(misses[v], hn::And(forRow, forColumn));
                    upper[v] = hn::MulAdd(hn::Set(f64, rowDf[row]), hn::LoadU(f64, columnDg + column), upper[v]);
                    upper[v] = hn::MulAdd(hn::Set(f64, rowDg[row]), hn::LoadU(f64, columnDf + column), upper[v]);
                }
            }
            std::uint64_t hits = 0;
            REFRAIN_UNROLL
            for (int v = 0; v < vectors; ++v) {
                const int lane = v * doubleLanes;
                const Doubles error = hn::Load(f64, m_error.data() + lane);
                hits |= std::uint64_t{nonNegativeLanes(f64, misses[v])} << lane;
                hn::Store(hn::Load(f64, m_upper.data() + lane) - error, f64, m_covarianceBefore.data() + lane);
                hn::Store(error, f64, m_errorBefore.data() + lane);
                hn::Store(upper[v], f64, m_upper.data() + lane);
                hn::Store(error + growth, f64, m_error.data() + lane);
            }
            for (hits &= inTile; hits != 0; hits &= hits - 1) {
                replay(chunk, offset, std::countr_zero(hits));
            }
        }
    }

    HWY_NOINLINE void replay(int chunk, int offset, int lane) {
        Diagonal diagonal{m_covarianceBefore[lane], m_errorBefore[lane]};
        for (int row = chunk; row < chunk + chunkRows; ++row) {
            const int column = row + offset + lane;
            const Position i = m_tile.rowBegin + row;
            const Position j = m_firstColumn + column;
            const double upper = diagonal.covariance + diagonal.error;
            if (upper * m_join.columns.inverseNorm[j] >= m_rowBar[row] ||
                upper * m_join.rows.inverseNorm[i] >= m_columnBar[column]) {
                if (diagonal.visit(m_join, i, j) == Verdict::Unproven) {
                    diagonal.confirm(m_join, i, j, sumGap({m_join.rows, i}, {m_join.columns, j}, m_join.window));
                }
                m_rowBar[row] = covarianceBar(m_join.rows, i, m_join.settledKey);
                m_columnBar[column] = covarianceBar(m_join.columns, j, m_join.settledKey);
            }
            diagonal.advance(m_join, i, j);
        }
        keep(lane, diagonal);
    }

    using Lanes = std::array<double, groupWidth>;

    HWY_ALIGN Lanes m_upper{}; ///< Covariance plus error: never below the true covariance.
    HWY_ALIGN Lanes m_error{};
    HWY_ALIGN Lanes m_covarianceBefore{};
    HWY_ALIGN Lanes m_errorBefore{};
    JoinView m_join;
    Tile m_tile;
    Position m_firstColumn;
    int m_rows;
    int m_width;
    double* m_rowBar = nullptr;
    double* m_rowPeak = nullptr;
    double* m_columnBar = nullptr;
    double* m_columnPeak = nullptr;
};

inline void walkTile(const JoinView& join, const Tile& tile, Workspace& workspace) {
    TileWalk(join, tile, workspace.scratch).run();
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
