// What the CPU's diagonal kernels share. Highway includes this file once for each instruction set.
#if defined(REFRAIN_CPU_STAGING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_STAGING_INL
#undef REFRAIN_CPU_STAGING_INL
#else
#define REFRAIN_CPU_STAGING_INL
#endif

#include "kernels/cpu/Sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

/// Diagonals walked together, and rows walked between checks.
inline constexpr int groupWidth = doubleLanes >= 4 ? 4 * doubleLanes : 8;
inline constexpr int chunkRows = 8;

/// The Terms of a stretch of windows, each member in its own array.
template <typename Real>
class StagedSide {
public:
    StagedSide(std::vector<Real>& storage, int count) {
        storage.resize(4 * static_cast<std::size_t>(count));
        df = storage.data();
        dg = df + count;
        weight = dg + count;
        bar = weight + count;
    }

    void set(int at, const Terms<Real>& terms) {
        df[at] = terms.df;
        dg[at] = terms.dg;
        weight[at] = terms.weight;
        bar[at] = terms.bar;
    }

    Terms<Real> operator[](int at) const { return {df[at], dg[at], weight[at], bar[at]}; }

    Real* df;
    Real* dg;
    Real* weight;
    Real* bar;
};

/// A tile, rounded up to whole chunks and groups.
struct TileExtent {
    explicit TileExtent(const Tile& tile)
        : firstRow(tile.rowBegin), firstColumn(tile.rowBegin + tile.diagonalBegin),
          rows((tile.rowEnd - tile.rowBegin + chunkRows - 1) / chunkRows * chunkRows),
          width(tile.diagonalEnd - tile.diagonalBegin),
          columns(rows + (width + groupWidth - 1) / groupWidth * groupWidth) {}

    Position firstRow;
    Position firstColumn;
    int rows;
    int width;
    int columns;
};

/// For each chunk, the largest of the values from its start to `reach` chunks past its end.
inline void findPeaks(std::vector<double>& peaks, const double* values, int count, int reach) {
    peaks.resize(static_cast<std::size_t>(count / chunkRows));
    for (std::size_t chunk = 0; chunk < peaks.size(); ++chunk) {
        peaks[chunk] = *std::max_element(values + chunk * chunkRows, values + (chunk + 1) * chunkRows);
    }
    for (auto peak = peaks.begin(); peaks.end() - peak > reach; ++peak) {
        *peak = *std::max_element(peak, peak + reach + 1);
    }
}

/// The covariances, or plain scores, of row i with a group of columns from `firstColumn`.
template <Metric metric>
void sumFirstRow(const JoinView& join, Position i, Position firstColumn, double* sums) {
    constexpr int vectors = groupWidth / doubleLanes;
    constexpr bool plain = metric == Metric::Plain;
    const double* row = (plain ? join.rows.dg : join.rows.values) + i;
    const double* column = (plain ? join.columns.dg : join.columns.values) + firstColumn;
    const Doubles unit = hn::Set(f64, join.columns.unit);
    Doubles origin[vectors];
    Doubles sum[vectors];
    REFRAIN_UNROLL
    for (int v = 0; v < vectors; ++v) {
        origin[v] = hn::LoadU(f64, column + v * doubleLanes) * unit;
        sum[v] = hn::Zero(f64);
    }
    for (int t = 0; t < join.window; ++t) {
        // A row's centred samples sum to 0, so the columns need no centring.
        const Doubles sample =
            hn::Set(f64, plain ? row[t] : (row[t] * join.rows.unit - row[0] * join.rows.unit) - join.rows.mean[i]);
        REFRAIN_UNROLL
        for (int v = 0; v < vectors; ++v) {
            const Doubles other = hn::LoadU(f64, column + v * doubleLanes + t);
            sum[v] = plain ? hn::MulAdd(sample - other, sample - other, sum[v])
                           : hn::MulAdd(sample, hn::MulSub(other, unit, origin[v]), sum[v]);
        }
    }
    REFRAIN_UNROLL
    for (int v = 0; v < vectors; ++v) {
        hn::StoreU(sum[v], f64, sums + v * doubleLanes);
    }
}

/// `stepped`, for one row and a vector of columns.
template <Metric metric, typename Real, typename Vector>
HWY_INLINE Vector steppedLanes(Vector closeness, const Terms<Real>& row, const Real* columnDf, const Real* columnDg) {
    const hn::ScalableTag<Real> tag;
    if constexpr (metric == Metric::Plain) {
        const Vector entering = hn::Set(tag, row.df) - hn::LoadU(tag, columnDf);
        const Vector leaving = hn::Set(tag, row.dg) - hn::LoadU(tag, columnDg);
        return hn::MulAdd(hn::NegMulAdd(entering, entering, closeness), hn::Set(tag, static_cast<Real>(1 - stepError)),
                          leaving * leaving);
    } else {
        return hn::MulAdd(hn::Set(tag, row.dg), hn::LoadU(tag, columnDf),
                          hn::MulAdd(hn::Set(tag, row.df), hn::LoadU(tag, columnDg), closeness));
    }
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
