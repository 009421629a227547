// The FP32 facts from which ChannelScreen bounds every channel's distance from below.
#pragma once

#include "kernels/multichannel/ChannelWalk.h"

namespace refrain::kernels::channels {

/// Beyond this the bound on a starting sum does not hold.
inline constexpr int longestScreenedWindow = 1 << 16;

/// All in the channel's own unit. A slack is multiplied by the other window's, and added to their covariance, which
/// therefore never falls below the true one.
enum class Bound : int {
    ValueHigh,
    ValueLow,
    MeanHigh,
    MeanLow,
    StartSlack,
    Df,
    Dg,
    StepSlack,
    Weight,
    Base,
    Bar, ///< Of one more channel than this one's number, as a sum of square roots of gaps.
    Count,
};

struct ChannelBounds {
    float* values = nullptr;
    std::int64_t pitch = 0;
    int channels = 0;
    int window = 0;
    double units[mostChannels] = {};

    /// Everything but the memory, which is to hold size() values.
    static ChannelBounds describe(const ChannelView& host);

    [[nodiscard]] REFRAIN_SHARED std::int64_t entries() const { return pitch * channels; }
    [[nodiscard]] std::int64_t size() const { return entries() * static_cast<int>(Bound::Count); }

    [[nodiscard]] REFRAIN_SHARED float* of(Bound bound, int channel) const {
        return values + (channel * static_cast<int>(Bound::Count) + static_cast<int>(bound)) * pitch;
    }

    REFRAIN_SHARED void prepare(const ChannelView& view, std::int64_t entry) const {
        const auto channel = static_cast<int>(entry / pitch);
        const std::int64_t i = entry % pitch;
        const auto fact = [&](Fact which) { return i < view.pitch ? view.of(which, channel)[i] : 0; };
        const auto set = [&](Bound bound, double value) { of(bound, channel)[i] = static_cast<float>(value); };
        const auto split = [&](Bound high, Bound low, double value) {
            set(high, value);
            set(low, value - static_cast<double>(of(high, channel)[i]));
        };
        const double value = fact(Value) * units[channel];
        const double mean = value + (fact(Mean) == 0 ? 0 : fact(Mean) * (units[channel] / fact(Scale)));
        const double norm = fact(Norm);
        split(Bound::ValueHigh, Bound::ValueLow, value);
        split(Bound::MeanHigh, Bound::MeanLow, mean);

        constexpr double coversUnderflow = 0x1p-62;
        const double sumError = (window + 8) * 0x1p-23;
        const double splitError = std::sqrt(1.0 * window) * 0x1p-45 * (std::abs(mean) + norm);
        set(Bound::StartSlack, std::sqrt(sumError) * (norm + splitError / sumError) + coversUnderflow);
        // A step rounds the covariance once, and its two products six times: as factors, alone, and in three sums.
        const double stepError = 0x1p-24 * (1.25 * squared(norm) + 7 * (squared(fact(Df)) + squared(fact(Dg))));
        set(Bound::StepSlack, std::sqrt(stepError + squared(fact(Magnitude))) + coversUnderflow);
        set(Bound::Df, fact(Df));
        set(Bound::Dg, fact(Dg));

        const bool takesPart = i < view.windows && !std::isinf(fact(Base));
        const bool isFaint = norm > 0 && norm < 0x1p-50;
        set(Bound::Weight, takesPart && !isFaint ? fact(Weight) : 0);
        set(Bound::Base, takesPart ? (isFaint ? notAsking : fact(Base) - 0x1p-21) : squared(absent));
        set(Bound::Bar, 0);
    }

    /// Refreshes one of the view's bars, and its copy here.
    REFRAIN_SHARED void refreshBar(const ChannelView& view, std::int64_t entry) const {
        view.refreshBar(entry);
        const double bar = view.bars[entry] * (1 + 0x1p-17) / std::sqrt(2.0 * window);
        of(Bound::Bar, static_cast<int>(entry / view.pitch))[entry % view.pitch] =
            static_cast<float>(smaller(bar, absent / 2));
    }

private:
    /// The distance in a channel that takes no part, which passes no bar.
    static constexpr double absent = 1e15;
};

/// A pass over all the bars gains little until they have had time to move.
class RefreshPace {
public:
    [[nodiscard]] bool isDueBefore(std::span<const Tile> next, Position windows) {
        const bool isDue = m_rowsDone >= m_dueAt;
        m_dueAt = isDue ? m_rowsDone + std::max<std::int64_t>(m_rowsDone / 16, windows / 2) : m_dueAt;
        for (const Tile& tile : next) {
            m_rowsDone += tile.rowEnd - tile.rowBegin;
        }
        return isDue;
    }

private:
    std::int64_t m_rowsDone = 0;
    std::int64_t m_dueAt = 0;
};

/// The CPU first tries to rule out this many rows at once.
inline constexpr int leapRows = 16;

/// Over the `leapRows` windows from each one, the bound that lets most pass. Each array has ChannelBounds::entries().
struct LeapBounds {
    float* bases = nullptr;
    float* slacks = nullptr;
    float* bars = nullptr;
};

/// Screens one tile on the calling thread, and walks what passes.
Rewalked screenChannelTile(const ChannelView& view, const ChannelBounds& bounds, const LeapBounds& leaps,
                           const Tile& tile);

} // namespace refrain::kernels::channels
