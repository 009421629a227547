// FP64 sums over whole windows. Highway includes this file once for each instruction set.
#if defined(REFRAIN_CPU_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_SUMS_INL
#undef REFRAIN_CPU_SUMS_INL
#else
#define REFRAIN_CPU_SUMS_INL
#endif

#include "kernels/cpu/SimdKernels.h"

#include <hwy/highway.h>

#ifdef _MSC_VER
#define REFRAIN_UNROLL
#define REFRAIN_KEEP_LOOP
#else
// Arrays of vectors stay in registers only when the loops over them are fully unrolled.
#define REFRAIN_UNROLL _Pragma("GCC unroll 16")
#define REFRAIN_KEEP_LOOP _Pragma("GCC unroll 1")
#endif

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<double> f64;
using Doubles = hn::Vec<hn::ScalableTag<double>>;
inline constexpr int doubleLanes = static_cast<int>(hn::MaxLanes(f64));

/// One bit a lane, set where the sign bit is clear.
template <typename Tag>
HWY_INLINE unsigned nonNegativeLanes(Tag /*tag*/, hn::Vec<Tag> vector) {
    const hn::RebindToSigned<Tag> integers;
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(integers, hn::Gt(hn::BitCast(integers, vector), hn::Set(integers, -1)), bits.data());
    return bits[0] | (static_cast<unsigned>(bits[1]) << 8U);
}

/// momentsOf for `count` consecutive windows, one to a lane.
inline void windowMoments(const double* values, int length, double scale, int count, double* mean, double* squares) {
    constexpr int vectors = 4;
    const Doubles factor = hn::Set(f64, scale);
    int i = 0;
    for (; i + vectors * doubleLanes <= count; i += vectors * doubleLanes) {
        Doubles origin[vectors];
        Doubles centre[vectors];
        Doubles sum[vectors];
        REFRAIN_UNROLL
        for (int v = 0; v < vectors; ++v) {
            origin[v] = hn::LoadU(f64, values + i + v * doubleLanes) * factor;
            centre[v] = sum[v] = hn::Zero(f64);
        }
        for (int t = 0; t < length; ++t) {
            REFRAIN_UNROLL
            for (int v = 0; v < vectors; ++v) {
                centre[v] += hn::MulSub(hn::LoadU(f64, values + i + v * doubleLanes + t), factor, origin[v]);
            }
        }
        REFRAIN_UNROLL
        for (Doubles& total : centre) {
            total /= hn::Set(f64, length);
        }
        for (int t = 0; t < length; ++t) {
            REFRAIN_UNROLL
            for (int v = 0; v < vectors; ++v) {
                const Doubles centred =
                    hn::MulSub(hn::LoadU(f64, values + i + v * doubleLanes + t), factor, origin[v]) - centre[v];
                sum[v] = hn::MulAdd(centred, centred, sum[v]);
            }
        }
        REFRAIN_UNROLL
        for (int v = 0; v < vectors; ++v) {
            hn::StoreU(centre[v], f64, mean + i + v * doubleLanes);
            hn::StoreU(sum[v], f64, squares + i + v * doubleLanes);
        }
    }
    for (; i < count; ++i) {
        const Moments moments = momentsOf(values + i, length, scale);
        mean[i] = moments.mean;
        squares[i] = moments.squares;
    }
}

/// Samples t .. t + lanes - 1, measured from the first of `values`.
HWY_INLINE Doubles fromFirst(const double* values, int t, double scale) {
    return hn::MulSub(hn::LoadU(f64, values + t), hn::Set(f64, scale), hn::Set(f64, values[0] * scale));
}

HWY_INLINE Doubles firstLanes(int count, Doubles vector) {
    return hn::IfThenElseZero(hn::FirstN(f64, static_cast<std::size_t>(count)), vector);
}

HWY_INLINE Doubles differenceAt(const NormalisedWindow& a, const NormalisedWindow& b, int t) {
    const auto centred = [t](const NormalisedWindow& window) HWY_ATTR {
        return hn::MulSub(hn::LoadU(f64, window.values + t), hn::Set(f64, window.scale), hn::Set(f64, window.origin)) -
               hn::Set(f64, window.mean);
    };
    return centred(a) * hn::Set(f64, a.inverseNorm) - centred(b) * hn::Set(f64, b.inverseNorm);
}

/// directGap in vectors.
inline double sumGap(const NormalisedWindow& a, const NormalisedWindow& b, int window) {
    Doubles sum = hn::Zero(f64);
    int t = 0;
    for (; t + doubleLanes <= window; t += doubleLanes) {
        const Doubles difference = differenceAt(a, b, t);
        sum = hn::MulAdd(difference, difference, sum);
    }
    const Doubles rest = t < window ? firstLanes(window - t, differenceAt(a, b, t)) : hn::Zero(f64);
    return hn::GetLane(hn::SumOfLanes(f64, hn::MulAdd(rest, rest, sum))) / 2;
}

inline double sumSquaredDifferences(const double* a, const double* b, int length) {
    Doubles sum = hn::Zero(f64);
    int t = 0;
    for (; t + doubleLanes <= length; t += doubleLanes) {
        const Doubles difference = hn::LoadU(f64, a + t) - hn::LoadU(f64, b + t);
        sum = hn::MulAdd(difference, difference, sum);
    }
    const Doubles rest = firstLanes(length - t, hn::LoadU(f64, a + t) - hn::LoadU(f64, b + t));
    return hn::GetLane(hn::SumOfLanes(f64, hn::MulAdd(rest, rest, sum)));
}

/// The sum of products of two stretches, each measured from its first sample.
inline double sumProducts(const double* a, double unitA, const double* b, double unitB, int length) {
    Doubles even = hn::Zero(f64);
    Doubles odd = hn::Zero(f64);
    int t = 0;
    for (; t + 2 * doubleLanes <= length; t += 2 * doubleLanes) {
        even = hn::MulAdd(fromFirst(a, t, unitA), fromFirst(b, t, unitB), even);
        odd = hn::MulAdd(fromFirst(a, t + doubleLanes, unitA), fromFirst(b, t + doubleLanes, unitB), odd);
    }
    for (; t < length; t += doubleLanes) {
        even += firstLanes(length - t, fromFirst(a, t, unitA) * fromFirst(b, t, unitB));
    }
    return hn::GetLane(hn::SumOfLanes(f64, even + odd));
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
