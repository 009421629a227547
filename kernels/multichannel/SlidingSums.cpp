#include "kernels/multichannel/SlidingSums.h"

#include <cstddef>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/multichannel/SlidingSums.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <SlidingSum Kind, typename Vector>
HWY_INLINE Vector addTerm(Vector sum, Vector value, Vector origin, Vector weight) {
    const Vector gap = hn::Sub(value, Kind == SlidingSum::SquaredError ? weight : origin);
    return hn::MulAdd(gap, Kind == SlidingSum::Products ? weight : gap, sum);
}

/// Four vectors of windows at a time, to hide the latency of each sum. Returns the first window not done.
template <SlidingSum Kind, typename Tag>
std::size_t sumInFours(Tag tag, const double* values, std::span<const double> pattern, std::span<double> sums) {
    const std::size_t lanes = hn::Lanes(tag);
    std::size_t j = 0;
    for (; j + 4 * lanes <= sums.size(); j += 4 * lanes) {
        const double* x = values + j;
        auto a = hn::Zero(tag);
        auto b = a;
        auto c = a;
        auto d = a;
        for (std::size_t t = 0; t < pattern.size(); ++t) {
            const auto weight = hn::Set(tag, pattern[t]);
            a = addTerm<Kind>(a, hn::LoadU(tag, x + t), hn::LoadU(tag, x), weight);
            b = addTerm<Kind>(b, hn::LoadU(tag, x + t + lanes), hn::LoadU(tag, x + lanes), weight);
            c = addTerm<Kind>(c, hn::LoadU(tag, x + t + 2 * lanes), hn::LoadU(tag, x + 2 * lanes), weight);
            d = addTerm<Kind>(d, hn::LoadU(tag, x + t + 3 * lanes), hn::LoadU(tag, x + 3 * lanes), weight);
        }
        hn::StoreU(a, tag, &sums[j]);
        hn::StoreU(b, tag, &sums[j + lanes]);
        hn::StoreU(c, tag, &sums[j + 2 * lanes]);
        hn::StoreU(d, tag, &sums[j + 3 * lanes]);
    }
    return j;
}

template <SlidingSum Kind>
void sumWindows(const double* values, std::span<const double> pattern, std::span<double> sums) {
    const hn::CappedTag<double, 1> one;
    for (std::size_t j = sumInFours<Kind>(hn::ScalableTag<double>(), values, pattern, sums); j < sums.size(); ++j) {
        auto sum = hn::Zero(one);
        for (std::size_t t = 0; t < pattern.size(); ++t) {
            sum = addTerm<Kind>(sum, hn::Set(one, values[j + t]), hn::Set(one, values[j]), hn::Set(one, pattern[t]));
        }
        sums[j] = hn::GetLane(sum);
    }
}

void sumAnyKind(SlidingSum kind, const double* values, std::span<const double> pattern, std::span<double> sums) {
    if (kind == SlidingSum::Products) {
        sumWindows<SlidingSum::Products>(values, pattern, sums);
    } else if (kind == SlidingSum::Spread) {
        sumWindows<SlidingSum::Spread>(values, pattern, sums);
    } else {
        sumWindows<SlidingSum::SquaredError>(values, pattern, sums);
    }
}

} // namespace refrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace refrain::kernels {

HWY_EXPORT(sumAnyKind);

void slidingSums(SlidingSum kind, const double* values, std::span<const double> pattern, std::span<double> sums) {
    HWY_DYNAMIC_DISPATCH(sumAnyKind)(kind, values, pattern, sums);
}

} // namespace refrain::kernels
#endif
