// Takes a closer look at the screen's hits. Highway includes this file once for each instruction set.
#if defined(REFRAIN_CPU_REFINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_REFINE_INL
#undef REFRAIN_CPU_REFINE_INL
#else
#define REFRAIN_CPU_REFINE_INL
#endif

#include "kernels/cpu/Sums-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

inline constexpr hn::ScalableTag<float> f32;
using Floats = hn::Vec<hn::ScalableTag<float>>;
inline constexpr int floatLanes = static_cast<int>(hn::MaxLanes(f32));

HWY_INLINE float offsetOf(const SplitField& value, Position at, const SplitField& centre, Position core) {
    return (value.high.data[at] - centre.high.data[core]) + (value.low.data[at] - centre.low.data[core]);
}

/// offsetOf for consecutive positions and cores, one to a lane.
HWY_INLINE Floats offsetsOf(const SplitField& value, Position at, const SplitField& centre, Position core) {
    return (hn::LoadU(f32, value.high.data + at) - hn::LoadU(f32, centre.high.data + core)) +
           (hn::LoadU(f32, value.low.data + at) - hn::LoadU(f32, centre.low.data + core));
}

HWY_INLINE Floats leastEnergies(Floats norm, Floats level) {
    return norm * norm * hn::Set(f32, 0.5F - screenSlack) - level * level * hn::Set(f32, levelAllowance) -
           hn::Set(f32, sampleAllowance);
}

/// Minus half the squared distance of two cores, or a little more.
HWY_INLINE Floats plainClosenessOf(const ScreenJob& job, Position core, Position firstCore, Floats covariance) {
    const Floats apart = hn::Set(f32, job.rows.screen.coreLevel.data[core]) -
                         hn::LoadU(f32, job.columns.screen.coreLevel.data + firstCore);
    return hn::NegMulAdd(apart, apart, covariance) -
           (hn::Set(f32, job.rows.energy[core]) + hn::LoadU(f32, job.columns.energy + firstCore));
}

/// Higher for nearer cores. Adjacent diagonals often all beat the threshold; taking the best first spares the rest.
HWY_INLINE Floats promiseOf(const ScreenJob& job, Position core, Position firstCore, Floats covariance) {
    if (job.join.isPlain()) {
        return plainClosenessOf(job, core, firstCore, covariance);
    }
    return covariance / hn::MulAdd(hn::Set(f32, job.rows.radius[core]), hn::LoadU(f32, job.columns.radius + firstCore),
                                   hn::Set(f32, 1));
}

/// One row core against a vector of consecutive column cores. Pair `back` is the two windows that start `back`
/// samples before the cores.
template <int Stride>
class Refinement {
public:
    Refinement(const ScreenJob& job, Position core, Position firstCore, Workspace& workspace)
        : m_job(job), m_core(core), m_firstCore(firstCore), m_workspace(workspace) {}

    void run(Floats covariance, float cellGap = 0) {
        unsigned lanes = estimate(covariance, cellGap);
        if (lanes == 0) {
            return;
        }
        HWY_ALIGN std::array<float, floatLanes> promise;
        hn::Store(promiseOf(m_job, m_core, m_firstCore, covariance), f32, promise.data());
        while (lanes != 0) {
            int best = std::countr_zero(lanes);
            for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
                best = promise[std::countr_zero(rest)] > promise[best] ? std::countr_zero(rest) : best;
            }
            lanes ^= 1U << best;
            m_job.exact || m_job.join.isPlain() ? confirm(best) : offerEstimates(best);
        }
    }

    void prefetch() const {
        prefetchSide(m_job.rows.screen, m_job.join.rows, m_core, 1);
        prefetchSide(m_job.columns.screen, m_job.join.columns, m_firstCore, floatLanes);
    }

private:
    HWY_INLINE void prefetchSide(const ScreenView& view, const WindowView& windows, Position core, int lanes) const {
        const auto fetch = [lanes](const auto* last) {
            for (int back = 0; back < Stride + lanes; back += 64 / sizeof *last) {
                hwy::Prefetch(last + lanes - 1 - back);
            }
            hwy::Prefetch(last - Stride + 1);
        };
        for (const Field& field : {view.sample.high, view.sample.low, view.windowMean.high, view.windowMean.low,
                                   view.windowNorm, view.windowGap}) {
            fetch(field.data + core);
        }
        for (const Field& field : {view.sample.high, view.sample.low}) {
            fetch(field.data + core + m_job.join.window - 1);
        }
        for (const Field& field : {view.coreMean.high, view.coreMean.low, view.coreBound}) {
            hwy::Prefetch(field.data + core);
            hwy::Prefetch(field.data + core + lanes - 1);
        }
        if (view.windowLevel.data != nullptr) {
            fetch(view.windowLevel.data + core);
        }
        if (windows.ledger.best != nullptr && m_job.join.kind != ProfileKind::Summary) {
            fetch(windows.ledger.best + core);
        }
    }

    /// Adds the samples on either side of the cores, and returns the lanes with a pair still in contention.
    unsigned estimate(Floats covariance, float cellGap) {
        const ScreenView& rows = m_job.rows.screen;
        const ScreenView& columns = m_job.columns.screen;
        const int window = m_job.join.window;
        Floats after[Stride];
        after[Stride - 1] = hn::MulAdd(hn::Set(f32, rows.coreBound.data[m_core]),
                                       hn::LoadU(f32, columns.coreBound.data + m_firstCore), covariance);
        REFRAIN_UNROLL
        for (int back = Stride - 2; back >= 0; --back) {
            after[back] = addProduct(window - 1 - back, after[back + 1]);
        }
        Floats before = hn::Zero(f32);
        unsigned anyPair = 0;
        REFRAIN_UNROLL
        for (int back = 0; back < Stride; ++back) {
            const Position i = m_core - back;
            const Position j = m_firstCore - back;
            before = back == 0 ? before : addProduct(-back, before);
            const float rowShift = static_cast<float>(window) * offsetOf(rows.windowMean, i, rows.coreMean, m_core);
            const Floats upper =
                hn::NegMulAdd(hn::Set(f32, rowShift), offsetsOf(columns.windowMean, j, columns.coreMean, m_firstCore),
                              after[back] + before);
            const Floats norms = hn::Set(f32, rows.windowNorm.data[i]) * hn::LoadU(f32, columns.windowNorm.data + j);
            const Floats gap =
                hn::Max(hn::Set(f32, rows.windowGap.data[i] + cellGap),
                        hn::Min(hn::LoadU(f32, columns.windowGap.data + j), hn::Set(f32, columns.gapCeiling)));
            const Floats margin =
                m_job.join.isPlain() ? plainMargin(i, j, upper, gap) : hn::MulAdd(gap, norms, upper - norms);
            m_contenders[back] =
                nonNegativeLanes(f32, hn::IfThenElse(hn::Gt(norms, hn::Zero(f32)), margin, hn::Set(f32, -1)));
            hn::Store(upper, f32, m_upper[back].data());
            anyPair |= m_contenders[back];
        }
        return anyPair;
    }

    /// Negative where PlainEstimate::mayBeat is false.
    [[nodiscard]] HWY_INLINE Floats plainMargin(Position i, Position j, Floats upper, Floats bar) const {
        const ScreenView& rows = m_job.rows.screen;
        const ScreenView& columns = m_job.columns.screen;
        const Floats level = hn::LoadU(f32, columns.windowLevel.data + j);
        const Floats apart = hn::Set(f32, rows.windowLevel.data[i]) - level;
        const Floats energies = hn::Set(f32, leastEnergy(rows.windowNorm.data[i], rows.windowLevel.data[i])) +
                                leastEnergies(hn::LoadU(f32, columns.windowNorm.data + j), level);
        return hn::Min(bar, bar - hn::MulAdd(apart, apart, energies - upper));
    }

    [[nodiscard]] PlainEstimate plainEstimateOf(int back, int lane) const {
        const ScreenView& rows = m_job.rows.screen;
        const ScreenView& columns = m_job.columns.screen;
        const Position i = m_core - back;
        const Position j = m_firstCore + lane - back;
        const auto bound = static_cast<float>(boundOf(lane));
        return {m_upper[back][lane] - bound, bound, rows.windowNorm[i], rows.windowLevel[i], columns.windowNorm[j],
                columns.windowLevel[j]};
    }

    HWY_INLINE Floats addProduct(int offset, Floats sum) const {
        const ScreenView& rows = m_job.rows.screen;
        const ScreenView& columns = m_job.columns.screen;
        return hn::MulAdd(hn::Set(f32, offsetOf(rows.sample, m_core + offset, rows.coreMean, m_core)),
                          offsetsOf(columns.sample, m_firstCore + offset, columns.coreMean, m_firstCore), sum);
    }

    [[nodiscard]] double normsOf(int back, int lane) const {
        return static_cast<double>(m_job.rows.screen.windowNorm.data[m_core - back]) *
               m_job.columns.screen.windowNorm.data[m_firstCore + lane - back];
    }

    /// The screen's thresholds are those of the last refresh; the pair may have been beaten since.
    [[nodiscard]] bool stillContends(int back, int lane) const {
        const JoinView& join = m_job.join;
        const Position i = m_core - back;
        const Position j = m_firstCore + lane - back;
        const double asked = scoreAskedOf(join, i, j);
        return join.exclusion.allows(i, j) &&
               (join.isPlain() ? plainEstimateOf(back, lane).mayBeat(plainBar(m_job.rows.screen, asked))
                               : m_upper[back][lane] >= (1 - asked - screenSlack) * normsOf(back, lane));
    }

    [[nodiscard]] double boundOf(int lane) const {
        return static_cast<double>(m_job.rows.screen.coreBound.data[m_core]) *
               m_job.columns.screen.coreBound.data[m_firstCore + lane];
    }

    void offerEstimates(int lane) {
        for (int back = 0; back < Stride; ++back) {
            if (((m_contenders[back] >> lane) & 1U) != 0 && stillContends(back, lane)) {
                const double gap = 1 - (m_upper[back][lane] - boundOf(lane)) / normsOf(back, lane);
                offer(m_job.join, m_core - back, m_firstCore + lane - back, encodeGap(gap));
            }
        }
    }

    /// One FP64 sum over the cores serves all of their pairs.
    void confirm(int lane) {
        unsigned pairs = 0;
        for (int back = 0; back < Stride; ++back) {
            pairs |= ((m_contenders[back] >> lane) & 1U) != 0 && stillContends(back, lane) ? 1U << back : 0;
        }
        if (pairs == 0) {
            return;
        }
        ++m_workspace.directSums;
        const JoinView& join = m_job.join;
        const Position otherCore = m_firstCore + lane;
        const bool plain = join.isPlain();
        const double* row = (plain ? join.rows.dg : join.rows.values) + m_core;
        const double* column = (plain ? join.columns.dg : join.columns.values) + otherCore;
        const auto productAt = [&](int t) {
            return plain ? squared(row[t] - column[t])
                         : (row[t] * join.rows.unit - row[0] * join.rows.unit) *
                               (column[t] * join.columns.unit - column[0] * join.columns.unit);
        };
        const int length = join.window - Stride + 1;
        std::array<double, Stride> products{};
        products[Stride - 1] = plain ? sumSquaredDifferences(row, column, length)
                                     : sumProducts(row, join.rows.unit, column, join.columns.unit, length);
        for (int back = Stride - 2; back >= 0; --back) {
            products[back] = products[back + 1] + productAt(join.window - 1 - back);
        }
        double before = 0;
        for (int back = 0; (pairs >> back) != 0; ++back) {
            before += back > 0 ? productAt(-back) : 0;
            if (((pairs >> back) & 1U) != 0) {
                plain ? settlePlain(back, lane, products[back] + before) : settle(back, lane, products[back] + before);
            }
        }
    }

    void settlePlain(int back, int lane, double score) {
        const JoinView& join = m_job.join;
        const Position i = m_core - back;
        const Position j = m_firstCore + lane - back;
        if (considerSum(join, i, j, score) == Verdict::Unproven) {
            offerMeasured(join, i, j, sumGap({join.rows, i}, {join.columns, j}, join.window));
        }
        const auto exact = static_cast<float>(screenedScore(m_job.rows.screen, score));
        m_workspace.worstBoundUse =
            larger<double>(m_workspace.worstBoundUse, plainEstimateOf(back, lane).boundUse(exact));
    }

    void settle(int back, int lane, double products) {
        const JoinView& join = m_job.join;
        const Position otherCore = m_firstCore + lane;
        const Position i = m_core - back;
        const Position j = otherCore - back;
        const BoundedGap exact = gapOverCores(join, i, j, m_core, otherCore, products);
        if (consider(join, i, j, exact.least(), exact.error) == Verdict::Unproven) {
            offer(join, i, j, encodeGap(sumGap({join.rows, i}, {join.columns, j}, join.window)));
        }
        const double bound = boundOf(lane);
        m_workspace.worstBoundUse = larger(
            m_workspace.worstBoundUse, boundUse(m_upper[back][lane] - bound, bound, normsOf(back, lane), exact.gap));
    }

    HWY_ALIGN std::array<std::array<float, floatLanes>, Stride> m_upper; ///< Never below the pair's covariance.
    std::array<unsigned, Stride> m_contenders;
    const ScreenJob& m_job;
    Position m_core;
    Position m_firstCore;
    Workspace& m_workspace;
};

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
