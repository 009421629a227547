#include "kernels/multichannel/ChannelScreen.h"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/multichannel/CpuChannels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::channels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Flattened, so that the shared walk is compiled for this instruction set.
HWY_FLATTEN void walkLanes(const ChannelView& view, const Tile& tile) {
    constexpr int lanes = 32;
    for (Position diagonal = tile.diagonalBegin; diagonal < tile.diagonalEnd; diagonal += lanes) {
        ChannelWalk<lanes>(view).run(tile.rowBegin, tile.rowEnd, diagonal);
    }
}

/// Rules out `leapRows` rows of a tile at once. On each diagonal, a channel's closest pair in those rows stands for all
/// of them, which spares the roots and the sorting of the rest.
class Leap {
public:
    Leap(const ChannelBounds& bounds, const LeapBounds& leaps, Position diagonal)
        : m_bounds(bounds), m_leaps(leaps), m_diagonal(diagonal), m_patience(bounds.window >= 3 * leapRows ? 3 : 0) {}

    int operator()(Position i, Position rowEnd, float (*covariances)[tileWidth]) {
        if (i % leapRows != 0 || i + leapRows > rowEnd || m_patience <= 0) {
            return 0;
        }
        HWY_ALIGN float sorted[mostChannels][tileWidth];
        HWY_ALIGN float after[mostChannels][tileWidth];
        for (int channel = 0; channel < m_bounds.channels; ++channel) {
            for (std::size_t lane = 0; lane < tileWidth; lane += 4 * hn::Lanes(m_tag)) {
                measure(channel, i, i + m_diagonal + static_cast<std::int64_t>(lane), covariances[channel] + lane,
                        after[channel] + lane, sorted[channel] + lane);
            }
        }
        if (mightImprove(i, sorted)) {
            --m_patience;
            return 0;
        }
        m_patience += 2;
        for (int channel = 0; channel < m_bounds.channels; ++channel) {
            for (std::size_t lane = 0; lane < tileWidth; lane += hn::Lanes(m_tag)) {
                hn::StoreU(hn::Load(m_tag, after[channel] + lane), m_tag, covariances[channel] + lane);
            }
        }
        return leapRows;
    }

private:
    using Tag = hn::CappedTag<float, tileWidth / 4>;
    using Vector = hn::Vec<Tag>;

    /// Four vectors of diagonals at a time, to hide the latency of each covariance.
    void measure(int channel, std::int64_t i, std::int64_t j, const float* before, float* after,
                 float* distances) const {
        const float* weight = m_bounds.of(Bound::Weight, channel);
        const float* df = m_bounds.of(Bound::Df, channel);
        const float* dg = m_bounds.of(Bound::Dg, channel);
        const float* slacks = m_leaps.slacks + channel * m_bounds.pitch;
        const float* bases = m_leaps.bases + channel * m_bounds.pitch;
        const std::size_t lanes = hn::Lanes(m_tag);
        Vector most[4];
        Vector slack[4];
        Vector best[4];
        for (std::size_t part = 0; part < 4; ++part) {
            most[part] = hn::LoadU(m_tag, before + part * lanes);
            slack[part] = hn::Mul(hn::Set(m_tag, slacks[i]), hn::LoadU(m_tag, slacks + j + part * lanes));
            best[part] = hn::Zero(m_tag);
        }
        HWY_UNROLL(1)
        for (std::int64_t r = 0; r < leapRows; ++r) {
            for (std::size_t part = 0; part < 4; ++part) {
                const std::size_t c = j + r + part * lanes;
                const Vector weighted = hn::Mul(most[part], hn::Set(m_tag, weight[i + r]));
                best[part] = hn::Max(best[part], hn::Mul(weighted, hn::LoadU(m_tag, weight + c)));
                const Vector half = hn::MulAdd(hn::Set(m_tag, df[i + r]), hn::LoadU(m_tag, dg + c), slack[part]);
                most[part] = hn::Add(most[part], hn::MulAdd(hn::Set(m_tag, dg[i + r]), hn::LoadU(m_tag, df + c), half));
            }
        }
        for (std::size_t part = 0; part < 4; ++part) {
            const Vector base = hn::Add(hn::Set(m_tag, bases[i]), hn::LoadU(m_tag, bases + j + part * lanes));
            hn::Store(hn::Sqrt(hn::ZeroIfNegative(hn::Sub(base, best[part]))), m_tag, distances + part * lanes);
            hn::Store(most[part], m_tag, after + part * lanes);
        }
    }

    bool mightImprove(std::int64_t i, float (*distances)[tileWidth]) const {
        Vector margin = hn::Zero(m_tag);
        for (std::size_t lane = 0; lane < tileWidth; lane += hn::Lanes(m_tag)) {
            Vector sum = hn::Zero(m_tag);
            for (int k = 0; k < m_bounds.channels; ++k) {
                Vector least = hn::Load(m_tag, distances[k] + lane);
                for (int other = k + 1; other < m_bounds.channels; ++other) {
                    const Vector next = hn::Load(m_tag, distances[other] + lane);
                    hn::Store(hn::Max(least, next), m_tag, distances[other] + lane);
                    least = hn::Min(least, next);
                }
                sum = hn::Add(sum, least);
                const float* bars = m_leaps.bars + k * m_bounds.pitch + i;
                const Vector bar = hn::Max(hn::Set(m_tag, *bars), hn::LoadU(m_tag, bars + m_diagonal + lane));
                margin = hn::Max(margin, hn::Sub(bar, sum));
            }
        }
        return !hn::AllFalse(m_tag, hn::Gt(margin, hn::Zero(m_tag)));
    }

    const ChannelBounds& m_bounds;
    const LeapBounds& m_leaps;
    std::int64_t m_diagonal;
    int m_patience; ///< A tile gives up leaps when most of them fail, as they do with short windows.
    Tag m_tag;
};

HWY_FLATTEN Rewalked screenLanes(const ChannelView& view, const ChannelBounds& bounds, const LeapBounds& leaps,
                                 const Tile& tile) {
    Rewalked rewalked;
    ChannelScreen<mostChannels, 1, tileWidth>(bounds).run(
        tile.rowBegin, tile.rowEnd, tile.diagonalBegin,
        [&](const Tile& stretch) {
            ChannelWalk<1>(view).run(stretch.rowBegin, stretch.rowEnd, stretch.diagonalBegin);
            rewalked = {rewalked.stretches + 1, rewalked.pairs + stretch.rowEnd - stretch.rowBegin};
        },
        Leap(bounds, leaps, tile.diagonalBegin));
    return rewalked;
}

} // namespace refrain::kernels::channels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace refrain::kernels::channels {

HWY_EXPORT(walkLanes);
HWY_EXPORT(screenLanes);

void walkChannelTile(const ChannelView& view, const Tile& tile) {
    HWY_DYNAMIC_DISPATCH(walkLanes)(view, tile);
}

Rewalked screenChannelTile(const ChannelView& view, const ChannelBounds& bounds, const LeapBounds& leaps,
                           const Tile& tile) {
    return HWY_DYNAMIC_DISPATCH(screenLanes)(view, bounds, leaps, tile);
}

} // namespace refrain::kernels::channels
#endif
