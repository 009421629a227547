// The FP32 screen of several channels, for the CPU and the GPU. It names the stretches of diagonal that might
// improve a profile, and ChannelWalk then settles them.
#pragma once

#include "kernels/multichannel/ChannelBounds.h"

#ifdef __CUDA_ARCH__
#define REFRAIN_UNROLL_ON_GPU _Pragma("unroll")
#else
#define REFRAIN_UNROLL_ON_GPU
#endif

namespace refrain::kernels::channels {

struct NoLeap {
    REFRAIN_SHARED int operator()(Position /*row*/, Position /*rowEnd*/, const void* /*covariances*/) const {
        return 0;
    }
};

/// Takes `Lanes` diagonals of up to `Most` channels, `Rows` rows at a time. The CPU's compiler vectorises the lanes. A
/// GPU thread keeps the whole block in registers, and its first row and diagonal must be multiples of `Rows`.
template <int Most, int Rows, int Lanes>
class ChannelScreen {
public:
    REFRAIN_SHARED explicit ChannelScreen(const ChannelBounds& bounds) : m_bounds(bounds) {}

    /// Calls `report` with a Tile of one diagonal for each stretch. `leap` may rule out some rows, by a quicker test.
    /// It then advances the covariances over them, and returns how many they were.
    template <typename Report, typename Leap = NoLeap>
    REFRAIN_SHARED void run(Position rowBegin, Position rowEnd, Position firstDiagonal, const Report& report,
                            Leap leap = {}) {
        REFRAIN_UNROLL_ON_GPU
        for (int channel = 0; channel < Most; ++channel) {
            if (channel == m_bounds.channels) {
                break;
            }
            start(channel, rowBegin, rowBegin + firstDiagonal);
        }
        for (Position chunk = rowBegin; chunk < rowEnd; chunk += longestStretch) {
            const Position chunkEnd = smaller(chunk + longestStretch, rowEnd);
            Position begins[Lanes] = {};
            Position ends[Lanes] = {};
            for (Position i = chunk; i < chunkEnd; i += Rows) {
                if (const int rows = leap(i, chunkEnd, m_covariance); rows > 0) {
                    i += rows - Rows;
                    continue;
                }
                float margins[Lanes] = {};
                step(i, i + firstDiagonal, margins);
                for (int lane = 0; lane < Lanes; ++lane) {
                    begins[lane] = ends[lane] == 0 ? i : begins[lane];
                    ends[lane] = margins[lane] > 0 ? i + Rows : ends[lane];
                }
            }
            REFRAIN_UNROLL_ON_GPU
            for (int lane = 0; lane < Lanes; ++lane) {
                if (ends[lane] > 0) {
                    report(Tile{begins[lane], ends[lane], firstDiagonal + lane, firstDiagonal + lane + 1});
                }
            }
        }
    }

private:
    static constexpr int longestStretch = 64;

    /// Consecutive values of one bound. Their alignment lets a GPU load `Rows` at once.
    template <int Count>
    struct alignas(Rows * sizeof(float)) Run {
        float at[Count];
    };
    using RowRun = Run<Rows>;
    using ColumnRun = Run<Rows == 1 ? Lanes : Rows + Lanes>;

#ifdef __CUDA_ARCH__
    template <typename Values>
    [[nodiscard]] REFRAIN_SHARED Values load(Bound bound, int channel, Position first) const {
        return *reinterpret_cast<const Values*>(m_bounds.of(bound, channel) + first);
    }

    REFRAIN_SHARED static float rootOf(float value) {
        asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
        return value;
    }
    REFRAIN_SHARED static float lower(float a, float b) { return fminf(a, b); }
    REFRAIN_SHARED static float higher(float a, float b) { return fmaxf(a, b); }
#else
    struct InPlace {
        const float* at;
    };

    template <typename Values>
    [[nodiscard]] InPlace load(Bound bound, int channel, Position first) const {
        return {m_bounds.of(bound, channel) + first};
    }

    static float rootOf(float value) { return std::sqrt(value); }
    static float lower(float a, float b) { return smaller(a, b); }
    static float higher(float a, float b) { return larger(a, b); }
#endif

    REFRAIN_SHARED void start(int channel, Position i, Position j) {
        const float rowHigh = m_bounds.of(Bound::MeanHigh, channel)[i];
        const float rowLow = m_bounds.of(Bound::MeanLow, channel)[i];
        const auto meanHigh = load<Run<Lanes>>(Bound::MeanHigh, channel, j);
        const auto meanLow = load<Run<Lanes>>(Bound::MeanLow, channel, j);
        float sums[Lanes] = {};
        for (int t = 0; t < m_bounds.window; t += Rows) {
            const auto rowsHigh = load<RowRun>(Bound::ValueHigh, channel, i + t);
            const auto rowsLow = load<RowRun>(Bound::ValueLow, channel, i + t);
            const auto high = load<ColumnRun>(Bound::ValueHigh, channel, j + t);
            const auto low = load<ColumnRun>(Bound::ValueLow, channel, j + t);
            for (int r = 0; r < Rows; ++r) {
                const float row = t + r < m_bounds.window ? (rowsHigh.at[r] - rowHigh) + (rowsLow.at[r] - rowLow) : 0;
                for (int lane = 0; lane < Lanes; ++lane) {
                    sums[lane] +=
                        row * ((high.at[r + lane] - meanHigh.at[lane]) + (low.at[r + lane] - meanLow.at[lane]));
                }
            }
        }
        const float* slack = m_bounds.of(Bound::StartSlack, channel);
        for (int lane = 0; lane < Lanes; ++lane) {
            m_covariance[channel][lane] = sums[lane] + slack[i] * slack[j + lane];
        }
    }

    /// Raises a lane's margin above 0 if one of its pairs might improve either window, over any number of channels.
    REFRAIN_SHARED void step(Position i, Position j, float (&margins)[Lanes]) {
        float sorted[Most][Rows][Lanes];
        REFRAIN_UNROLL_ON_GPU
        for (int channel = 0; channel < Most; ++channel) {
            if (channel == m_bounds.channels) {
                break;
            }
            measureAndAdvance(channel, i, j, sorted[channel]);
            REFRAIN_UNROLL_ON_GPU
            for (int at = channel; at > 0; --at) {
                order(sorted[at - 1], sorted[at]);
            }
        }
        float sums[Rows][Lanes] = {};
        REFRAIN_UNROLL_ON_GPU
        for (int k = 0; k < Most; ++k) {
            if (k == m_bounds.channels) {
                break;
            }
            const auto rowBars = load<RowRun>(Bound::Bar, k, i);
            const auto bars = load<ColumnRun>(Bound::Bar, k, j);
            for (int r = 0; r < Rows; ++r) {
                for (int lane = 0; lane < Lanes; ++lane) {
                    sums[r][lane] += sorted[k][r][lane];
                    margins[lane] = higher(margins[lane], higher(rowBars.at[r], bars.at[r + lane]) - sums[r][lane]);
                }
            }
        }
    }

    REFRAIN_SHARED static void order(float (&lows)[Rows][Lanes], float (&highs)[Rows][Lanes]) {
        for (int r = 0; r < Rows; ++r) {
            for (int lane = 0; lane < Lanes; ++lane) {
                const float one = lows[r][lane];
                const float other = highs[r][lane];
                lows[r][lane] = lower(one, other);
                highs[r][lane] = higher(one, other);
            }
        }
    }

    REFRAIN_SHARED void measureAndAdvance(int channel, Position i, Position j, float (&distances)[Rows][Lanes]) {
        const auto rowWeight = load<RowRun>(Bound::Weight, channel, i);
        const auto rowBase = load<RowRun>(Bound::Base, channel, i);
        const auto rowDf = load<RowRun>(Bound::Df, channel, i);
        const auto rowDg = load<RowRun>(Bound::Dg, channel, i);
        const auto rowSlack = load<RowRun>(Bound::StepSlack, channel, i);
        const auto weight = load<ColumnRun>(Bound::Weight, channel, j);
        const auto base = load<ColumnRun>(Bound::Base, channel, j);
        const auto df = load<ColumnRun>(Bound::Df, channel, j);
        const auto dg = load<ColumnRun>(Bound::Dg, channel, j);
        const auto slack = load<ColumnRun>(Bound::StepSlack, channel, j);
        for (int r = 0; r < Rows; ++r) {
            for (int lane = 0; lane < Lanes; ++lane) {
                const int c = r + lane;
                const float most = m_covariance[channel][lane];
                const float gap = (rowBase.at[r] + base.at[c]) - most * rowWeight.at[r] * weight.at[c];
                distances[r][lane] = rootOf(higher(gap, 0));
                m_covariance[channel][lane] =
                    most + (rowDf.at[r] * dg.at[c] + rowDg.at[r] * df.at[c] + rowSlack.at[r] * slack.at[c]);
            }
        }
    }

    const ChannelBounds& m_bounds;
    float m_covariance[Most][Lanes];
};

} // namespace refrain::kernels::channels
