// The CPU's screen: FP32 core covariances along diagonals, tested once every `Stride` rows.
// Highway includes this file once for each instruction set.
#if defined(REFRAIN_CPU_SCREEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_SCREEN_INL
#undef REFRAIN_CPU_SCREEN_INL
#else
#define REFRAIN_CPU_SCREEN_INL
#endif

#include "kernels/common/CellGaps.h"
#include "kernels/cpu/Limits-inl.h"
#include "kernels/cpu/Refine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

// A block of accumulators is `rowSlots` rows against the same `columnVectors` vectors of columns. The rows are a whole
// block of columns apart, so each accumulator has diagonals of its own while every load feeds several of them.
inline constexpr int rowSlots = 4;
inline constexpr int columnVectors = floatLanes == 1 ? 16 : (floatLanes == 8 ? 2 : 4);
inline constexpr int blockColumns = columnVectors * floatLanes;
inline constexpr int blockWidth = rowSlots * blockColumns;

inline constexpr int screenStagger = (rowSlots - 1) * blockColumns;
static_assert(blockColumns % 16 == 0, "Every row slot must fall on a multiple of the stride.");
static_assert(256 % blockWidth == 0, "A tile is a whole number of blocks.");

template <int Stride, Metric metric>
class BlockScreen {
public:
    BlockScreen(const ScreenJob& job, Position firstDiagonal, Workspace& workspace)
        : m_job(job), m_columnOffset(firstDiagonal + screenStagger), m_workspace(workspace) {}

    /// Returns the row at which it gave up, or `rowEnd`.
    Position run(Position rowBegin, Position rowEnd) {
        Block sums;
        start(sums, rowBegin);
        m_cellGapEnd = m_job.join.kind == ProfileKind::Summary ? rowBegin : rowEnd;
        // A burst of hits around one good match is normal, and lasts longer for long windows.
        double credit = std::max(1024.0, 6.0 * m_job.join.window) * blockWidth;
        for (Position row = rowBegin; row < rowEnd; row += Stride) {
            if (HWY_UNLIKELY(row == m_cellGapEnd)) {
                spill(sums);
                lookUpCells(row);
                reload(sums);
            }
            Floats misses[rowSlots];
            test(sums, row, misses);
            Floats allMisses = misses[0];
            REFRAIN_UNROLL
            for (int u = 1; u < rowSlots; ++u) {
                allMisses = hn::And(allMisses, misses[u]);
            }
            if (HWY_UNLIKELY(nonNegativeLanes(f32, allMisses) != 0)) {
                REFRAIN_UNROLL
                for (int u = 0; u < rowSlots; ++u) {
                    m_slotHasHit[u] = nonNegativeLanes(f32, misses[u]) != 0;
                }
                spill(sums);
                credit -= refine(row);
                if (credit + static_cast<double>(row - rowBegin) * blockWidth < 0) {
                    refineWaiting();
                    return row + Stride;
                }
                reload(sums);
            }
            advance(sums, row);
        }
        refineWaiting();
        return rowEnd;
    }

private:
    using Block = Floats[rowSlots][columnVectors];

    HWY_INLINE void spill(const Block& sums) {
        REFRAIN_UNROLL
        for (int u = 0; u < rowSlots; ++u) {
            REFRAIN_UNROLL
            for (int v = 0; v < columnVectors; ++v) {
                hn::Store(sums[u][v], f32, m_spilled[u].data() + v * floatLanes);
            }
        }
    }

    /// Tells the compiler that the sums need not survive a call in registers.
    HWY_INLINE void reload(Block& sums) const {
        REFRAIN_UNROLL
        for (int u = 0; u < rowSlots; ++u) {
            REFRAIN_UNROLL
            for (int v = 0; v < columnVectors; ++v) {
                sums[u][v] = hn::Load(f32, m_spilled[u].data() + v * floatLanes);
            }
        }
    }

    /// Takes the threshold of a Summary for the next rows.
    HWY_NOINLINE void lookUpCells(Position row) {
        constexpr int rowsAtOnce = 128;
        const Position diagonal = m_columnOffset - screenStagger;
        m_cellGapEnd = row + rowsAtOnce;
        m_cellGap = cellGapOver(m_job.join, {row - Stride + 1, m_cellGapEnd + screenStagger},
                                {diagonal, diagonal + blockWidth - 1});
    }

    HWY_INLINE void start(Block& sums, Position row) const {
        const ScreenView& rows = m_job.rows.screen;
        const ScreenView& columns = m_job.columns.screen;
        REFRAIN_UNROLL
        for (auto& slot : sums) {
            REFRAIN_UNROLL
            for (Floats& sum : slot) {
                sum = hn::Zero(f32);
            }
        }
        for (int t = 0; t < m_job.join.window - Stride + 1; ++t) {
            Floats centred[columnVectors];
            REFRAIN_UNROLL
            for (int v = 0; v < columnVectors; ++v) {
                const Position core = row + m_columnOffset + v * floatLanes;
                centred[v] = offsetsOf(columns.sample, core + t, columns.coreMean, core);
            }
            REFRAIN_UNROLL
            for (int u = 0; u < rowSlots; ++u) {
                const Position core = row + u * blockColumns;
                const Floats factor = hn::Set(f32, offsetOf(rows.sample, core + t, rows.coreMean, core));
                REFRAIN_UNROLL
                for (int v = 0; v < columnVectors; ++v) {
                    sums[u][v] = hn::MulAdd(factor, centred[v], sums[u][v]);
                }
            }
        }
    }

    /// The sign bit is set in the lanes that are not hits.
    [[nodiscard]] HWY_INLINE Floats missesOf(Floats sum, Position core, Position otherCore) const {
        const ScreenSide& rows = m_job.rows;
        const ScreenSide& columns = m_job.columns;
        if constexpr (metric == Metric::Plain) {
            const Floats bar = hn::Max(hn::Set(f32, rows.bar[core]), hn::LoadU(f32, columns.bar + otherCore));
            return plainClosenessOf(m_job, core, otherCore, sum) + bar;
        } else {
            const Floats reach = hn::Set(f32, rows.reach[core]);
            const Floats pull = hn::MulAdd(hn::Set(f32, m_cellGap), reach, hn::Set(f32, rows.pull[core]));
            const Floats excess =
                hn::NegMulAdd(hn::Set(f32, rows.radius[core]), hn::LoadU(f32, columns.radius + otherCore), sum);
            return hn::And(hn::MulAdd(pull, hn::LoadU(f32, columns.reach + otherCore), excess),
                           hn::MulAdd(reach, hn::LoadU(f32, columns.pull + otherCore), excess));
        }
    }

    HWY_INLINE void test(const Block& sums, Position row, Floats (&misses)[rowSlots]) const {
        REFRAIN_UNROLL
        for (int u = 0; u < rowSlots; ++u) {
            misses[u] = hn::Set(f32, -0.0F);
            REFRAIN_UNROLL
            for (int v = 0; v < columnVectors; ++v) {
                misses[u] = hn::And(
                    misses[u], missesOf(sums[u][v], row + u * blockColumns, row + m_columnOffset + v * floatLanes));
            }
        }
    }

    HWY_INLINE static void addOuterProduct(Block& sums, const float* rowTerms, const float* columnTerms) {
        Floats column[columnVectors];
        REFRAIN_UNROLL
        for (int v = 0; v < columnVectors; ++v) {
            column[v] = hn::LoadU(f32, columnTerms + v * floatLanes);
        }
        REFRAIN_UNROLL
        for (int u = 0; u < rowSlots; ++u) {
            const Floats factor = hn::Set(f32, rowTerms[u * blockColumns]);
            REFRAIN_UNROLL
            for (int v = 0; v < columnVectors; ++v) {
                sums[u][v] = hn::MulAdd(factor, column[v], sums[u][v]);
            }
        }
    }

    HWY_INLINE void advance(Block& sums, Position row) const {
        const float* rowDf = m_job.rows.df + row;
        const float* rowDg = m_job.rows.dg + row;
        const float* columnDf = m_job.columns.df + row + m_columnOffset;
        const float* columnDg = m_job.columns.dg + row + m_columnOffset;
        REFRAIN_KEEP_LOOP
        for (int k = 0; k < Stride; ++k) {
            addOuterProduct(sums, rowDf + k, columnDg + k);
            addOuterProduct(sums, rowDg + k, columnDf + k);
        }
    }

    /// Returns what it cost.
    HWY_NOINLINE double refine(Position row) {
        const std::int64_t hitsBefore = m_workspace.hits;
        const std::int64_t sumsBefore = m_workspace.directSums;
        refineWaiting();
        for (int u = 0; u < rowSlots; ++u) {
            for (int v = 0; v < columnVectors && m_slotHasHit[u]; ++v) {
                const Position core = row + u * blockColumns;
                const Position otherCore = row + m_columnOffset + v * floatLanes;
                const Floats sum = hn::Load(f32, m_spilled[u].data() + v * floatLanes);
                if (nonNegativeLanes(f32, missesOf(sum, core, otherCore)) != 0) {
                    ++m_workspace.hits;

                    Refinement<Stride>(m_job, core, otherCore, m_workspace).prefetch();
                    WaitingHit& hit = m_hits[m_waiting++];
                    hn::Store(sum, f32, hit.covariances.data());
                    hit.promise = hn::GetLane(hn::MaxOfLanes(f32, promiseOf(m_job, core, otherCore, sum)));
                    hit.core = core;
                    hit.otherCore = otherCore;
                    hit.cellGap = m_cellGap;
                }
            }
        }
        if (m_job.join.kind == ProfileKind::Summary && m_workspace.directSums > sumsBefore) {
            m_cellGapEnd = row + Stride;
        }
        return m_job.hitCost * static_cast<double>(m_workspace.hits - hitsBefore) +
               m_job.directSumCost * static_cast<double>(m_workspace.directSums - sumsBefore);
    }

    HWY_NOINLINE void refineWaiting() {
        while (m_waiting > 0) {
            WaitingHit& best =
                *std::ranges::max_element(m_hits.begin(), m_hits.begin() + m_waiting, {}, &WaitingHit::promise);
            const WaitingHit hit = std::exchange(best, m_hits[--m_waiting]);
            Refinement<Stride>(m_job, hit.core, hit.otherCore, m_workspace)
                .run(hn::Load(f32, hit.covariances.data()), hit.cellGap);
        }
    }

    /// The hits of one row wait for those of the next, while what it will read is fetched.
    struct WaitingHit {
        HWY_ALIGN std::array<float, floatLanes> covariances;
        float promise;
        float cellGap;
        Position core;
        Position otherCore;
    };

    std::array<WaitingHit, rowSlots * columnVectors> m_hits{};
    int m_waiting = 0;
    HWY_ALIGN std::array<std::array<float, blockColumns>, rowSlots> m_spilled{};
    std::array<bool, rowSlots> m_slotHasHit{};
    const ScreenJob& m_job;
    Position m_columnOffset;
    float m_cellGap = 0;
    Position m_cellGapEnd = 0; ///< The row at which it must be looked up again.
    Workspace& m_workspace;
};

template <int Stride>
void screenBlocks(const ScreenJob& job, const Tile& tile, Workspace& workspace) {
    for (Position diagonal = tile.diagonalBegin; diagonal < tile.diagonalEnd; diagonal += blockWidth) {
        const Position reached =
            job.join.isPlain()
                ? BlockScreen<Stride, Metric::Plain>(job, diagonal, workspace).run(tile.rowBegin, tile.rowEnd)
                : BlockScreen<Stride, Metric::Normalised>(job, diagonal, workspace).run(tile.rowBegin, tile.rowEnd);
        if (reached < tile.rowEnd) {
            workspace.unfinished.push_back(
                {reached, tile.rowEnd, diagonal, std::min(diagonal + blockWidth, tile.diagonalEnd)});
        }
    }
}

template <std::size_t Listed = 0>
void screenTile(const ScreenJob& job, const Tile& tile, Workspace& workspace) {
    if (job.stride == screenStrides[Listed]) {
        screenBlocks<screenStrides[Listed]>(job, tile, workspace);
    } else if constexpr (Listed + 1 < screenStrides.size()) {
        screenTile<Listed + 1>(job, tile, workspace);
    }
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
