#include "kernels/discords/SegmentGaps.h"

#include <cstddef>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/discords/SegmentGaps.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::discords::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, groupSize / 4>;

/// One vector of windows.
class GapSum {
public:
    HWY_INLINE GapSum(const SegmentGapJob& job, std::size_t first)
        : m_gain(hn::LoadU(Tag(), job.gain + first)),
          m_offset(hn::Mul(hn::LoadU(Tag(), job.level + first), hn::Set(Tag(), job.levelWeight))),
          m_squares(hn::Zero(Tag())) {}

    HWY_INLINE void add(const float* sums, float wanted) {
        const auto gap = hn::Sub(hn::MulSub(hn::LoadU(Tag(), sums), m_gain, m_offset), hn::Set(Tag(), wanted));
        m_squares = hn::MulAdd(gap, gap, m_squares);
    }

    HWY_INLINE void store(const SegmentGapJob& job, std::size_t first, float* gaps) const {
        const Tag tag;
        const auto slack = hn::MulAdd(hn::Abs(hn::LoadU(tag, job.level + first)), hn::Set(tag, job.levelSlack),
                                      hn::Set(tag, job.slack));
        const auto gap = hn::MulSub(hn::Sqrt(m_squares), hn::Set(tag, job.shrink), slack);
        const auto positive = hn::IfThenElseZero(hn::Gt(gap, hn::Zero(tag)), gap);
        hn::StoreU(hn::Min(positive, hn::Set(tag, largestGap)), tag, gaps + first);
    }

private:
    hn::Vec<Tag> m_gain;
    hn::Vec<Tag> m_offset;
    hn::Vec<Tag> m_squares;
};

/// Four vectors at a time, to hide the latency of each sum.
void sumSegmentGaps(const SegmentGapJob& job, std::span<float> gaps) {
    const std::size_t lanes = hn::Lanes(Tag());
    for (std::size_t j = 0; j < gaps.size(); j += 4 * lanes) {
        GapSum a(job, j);
        GapSum b(job, j + lanes);
        GapSum c(job, j + 2 * lanes);
        GapSum d(job, j + 3 * lanes);
        const float* sums = job.sums + j;
        for (const float wanted : job.pattern) {
            a.add(sums, wanted);
            b.add(sums + lanes, wanted);
            c.add(sums + 2 * lanes, wanted);
            d.add(sums + 3 * lanes, wanted);
            sums += job.stride;
        }
        a.store(job, j, gaps.data());
        b.store(job, j + lanes, gaps.data());
        c.store(job, j + 2 * lanes, gaps.data());
        d.store(job, j + 3 * lanes, gaps.data());
    }
}

} // namespace refrain::kernels::discords::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace refrain::kernels::discords {

HWY_EXPORT(sumSegmentGaps);

void segmentGaps(const SegmentGapJob& job, std::span<float> gaps) {
    HWY_DYNAMIC_DISPATCH(sumSegmentGaps)(job, gaps);
}

} // namespace refrain::kernels::discords
#endif
