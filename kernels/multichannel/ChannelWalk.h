// The walk along diagonals of every channel at once, for the CPU and the GPU.
//
// It carries lower bounds on the distances. A pair that might matter is entered only once each channel's distance is
// proven or measured, and measuring restarts that channel's covariance.
#pragma once

#include "kernels/common/Keys.h"
#include "kernels/common/Tiling.h"
#include "kernels/multichannel/ChannelProfile.h"

#include <optional>

namespace refrain::kernels::channels {

/// The diagonals of a tile. Every array has this much padding after each channel.
inline constexpr int tileWidth = 64;

/// The facts about a window of one channel.
enum Fact : int {
    Value, ///< Its first sample. A missing one repeats the one before.
    Scale, ///< With the next two, what NormalisedWindow needs.
    Mean,
    InverseNorm,
    Norm,   ///< This and the rest are in the channel's own unit.
    Weight, ///< With Base: the gap of two windows is base + base' - covariance * weight * weight'.
    Base,   ///< 0.5; 0 if constant, infinite if it takes no part, and negative if only a direct sum will do.
    Df,
    Dg,
    Magnitude, ///< A step adds at most the product of two of these to the error.
    FactCount,
};

/// Of `term(t)` for t below `count`. The CPU keeps several partial sums, which its compiler vectorises.
template <typename Term>
REFRAIN_SHARED double sumOf(int count, const Term& term) {
    double sum = 0;
#ifdef __CUDA_ARCH__
    int t = 0;
#else
    std::int64_t t = 0;
    constexpr int width = 16;
    double parts[width] = {};
    for (; t + width <= count; t += width) {
        for (std::int64_t part = 0; part < width; ++part) {
            parts[part] += term(t + part);
        }
    }
    for (int part = 0; part < width && t > 0; ++part) {
        sum += parts[part];
    }
#endif
    for (; t < count; ++t) {
        sum += term(t);
    }
    return sum;
}

struct ChannelView {
    const double* facts = nullptr;
    std::uint64_t* keys = nullptr; ///< For each number of channels, one a window.
    double* bars = nullptr;        ///< The sum of distances that beats each key, as of the last refresh.
    std::int64_t pitch = 0;
    Position windows = 0;
    int channels = 0;
    int window = 0;

    [[nodiscard]] REFRAIN_SHARED const double* of(Fact fact, int channel) const {
        return facts + (std::int64_t{channel} * FactCount + fact) * pitch;
    }
    [[nodiscard]] REFRAIN_SHARED double keyStep() const { return 2 * std::sqrt(1.0 * window) / keyRange; }
    [[nodiscard]] REFRAIN_SHARED std::int64_t entries() const { return pitch * channels; }

    /// A little under the key, or every tie would be looked at again.
    REFRAIN_SHARED void refreshBar(std::int64_t entry) const {
        const std::int64_t count = entry / pitch + 1;
        const double distance = distancePart(keys[entry]) * keyStep() - 1e-6;
        bars[entry] = keys[entry] == emptyKey ? 1e300 : distance * static_cast<double>(count);
    }

    [[nodiscard]] REFRAIN_SHARED double measuredGap(int channel, Position i, Position j) const {
        const double* values = of(Value, channel);
        const double* scale = of(Scale, channel);
        const double* mean = of(Mean, channel);
        const double* inverse = of(InverseNorm, channel);
        const double rowOrigin = values[i] * scale[i];
        const double columnOrigin = values[j] * scale[j];
        const auto squaredGap = [&](auto t) {
            return squared(((values[i + t] * scale[i] - rowOrigin) - mean[i]) * inverse[i] -
                           ((values[j + t] * scale[j] - columnOrigin) - mean[j]) * inverse[j]);
        };
        return sumOf(window, squaredGap) / 2;
    }
};

/// Keeps each lane's first `count` + 1 values in rising order.
template <int Lanes>
REFRAIN_SHARED void insertSorted(double (*sorted)[Lanes], int count) {
    for (int at = count; at > 0; --at) {
        for (int lane = 0; lane < Lanes; ++lane) {
            const double low = sorted[at - 1][lane];
            const double high = sorted[at][lane];
            sorted[at - 1][lane] = smaller(low, high);
            sorted[at][lane] = larger(low, high);
        }
    }
}

/// The loops over lanes are written for the compiler to vectorise. A GPU thread has one lane.
template <int Lanes>
class ChannelWalk {
public:
    REFRAIN_SHARED explicit ChannelWalk(const ChannelView& view) : m_view(view) {}

    REFRAIN_SHARED void run(Position rowBegin, Position rowEnd, Position firstDiagonal) {
        rowEnd = smaller(rowEnd, m_view.windows - firstDiagonal);
        for (int channel = 0; channel < m_view.channels && rowBegin < rowEnd; ++channel) {
            start(channel, rowBegin, rowBegin + firstDiagonal);
        }
        for (Position i = rowBegin; i < rowEnd; ++i) {
            const Position j = i + firstDiagonal;
            double margins[Lanes];
            screen(i, j, margins);
            for (int lane = 0; lane < Lanes; ++lane) {
                if (margins[lane] > 0) {
                    settle(lane, i, j + lane);
                }
            }
            advance(i, j);
        }
    }

private:
    [[nodiscard]] REFRAIN_SHARED double startError(int channel, Position i, Position j) const {
        const double* norm = m_view.of(Norm, channel);
        return (m_view.window + 64) * 0x1p-51 * norm[i] * norm[j];
    }

    REFRAIN_SHARED void start(int channel, Position i, Position j) {
        const double* values = m_view.of(Value, channel);
        const double* scale = m_view.of(Scale, channel);
        const double* inverse = m_view.of(InverseNorm, channel);
        const double* norm = m_view.of(Norm, channel);
        const double* mean = m_view.of(Mean, channel);
        const auto centred = [&](Position at, auto t) {
            return (values[at + t] * scale[at] - values[at] * scale[at]) - mean[at];
        };
        double sums[Lanes] = {};
        if constexpr (Lanes == 1) {
            sums[0] = sumOf(m_view.window, [&](auto t) { return centred(i, t) * centred(j, t); });
        } else {
            for (int t = 0; t < m_view.window; ++t) {
                const double row = centred(i, t);
                for (int lane = 0; lane < Lanes; ++lane) {
                    sums[lane] += row * centred(j + lane, t);
                }
            }
        }
        for (int lane = 0; lane < Lanes; ++lane) {
            m_covariance[channel][lane] = sums[lane] * inverse[i] * inverse[j + lane] * norm[i] * norm[j + lane];
            m_error[channel][lane] = startError(channel, i, j + lane);
        }
    }

    /// A margin is positive when the pair might improve either window, over any number of channels.
    REFRAIN_SHARED void screen(Position i, Position j, double (&margins)[Lanes]) const {
        double sorted[mostChannels][Lanes];
        for (int channel = 0; channel < m_view.channels; ++channel) {
            const double* weight = m_view.of(Weight, channel);
            const double* base = m_view.of(Base, channel);
            for (int lane = 0; lane < Lanes; ++lane) {
                const double most = (m_covariance[channel][lane] + m_error[channel][lane]) * weight[i];
                const double gap = (base[i] + base[j + lane]) - most * weight[j + lane];
                sorted[channel][lane] = std::sqrt(2.0 * m_view.window * larger(gap, 0.0));
            }
            insertSorted<Lanes>(sorted, channel);
        }
        double sums[Lanes] = {};
        for (double& margin : margins) {
            margin = 0;
        }
        for (int k = 0; k < m_view.channels; ++k) {
            const double* bars = m_view.bars + k * m_view.pitch;
            for (int lane = 0; lane < Lanes; ++lane) {
                sums[lane] += sorted[k][lane];
                margins[lane] = larger(margins[lane], larger(bars[i], bars[j + lane]) - sums[lane]);
            }
        }
    }

    REFRAIN_SHARED void advance(Position i, Position j) {
        for (int channel = 0; channel < m_view.channels; ++channel) {
            const double* df = m_view.of(Df, channel);
            const double* dg = m_view.of(Dg, channel);
            const double* magnitude = m_view.of(Magnitude, channel);
            for (int lane = 0; lane < Lanes; ++lane) {
                m_covariance[channel][lane] += df[i] * dg[j + lane] + dg[i] * df[j + lane];
                m_error[channel][lane] += magnitude[i] * magnitude[j + lane];
            }
        }
    }

    [[nodiscard]] REFRAIN_SHARED double provenDistance(int channel, int lane, Position i, Position j) {
        const double bases = m_view.of(Base, channel)[i] + m_view.of(Base, channel)[j];
        const double weights = m_view.of(Weight, channel)[i] * m_view.of(Weight, channel)[j];
        const double error = m_error[channel][lane] * weights;
        double gap = bases - m_covariance[channel][lane] * weights;
        // A distance is off by at most error * sqrt(2 * window / gap).
        if (bases < 0 || !(error < 1) || 2.0 * m_view.window * squared(error) > squared(1e-6) * gap) {
            const double measured = m_view.measuredGap(channel, i, j);
            m_covariance[channel][lane] = (1 - measured) * m_view.of(Norm, channel)[i] * m_view.of(Norm, channel)[j];
            m_error[channel][lane] = startError(channel, i, j);
            gap = std::isinf(bases) ? bases : measured;
        }
        return std::sqrt(2.0 * m_view.window * gap);
    }

    REFRAIN_SHARED void settle(int lane, Position i, Position j) {
        double sorted[mostChannels][1];
        for (int channel = 0; channel < m_view.channels; ++channel) {
            sorted[channel][0] = provenDistance(channel, lane, i, j);
            insertSorted<1>(sorted, channel);
        }
        double sum = 0;
        for (int k = 0; k < m_view.channels && !std::isinf(sorted[k][0]); ++k) {
            sum += sorted[k][0];
            const auto steps = static_cast<std::uint32_t>(smaller(sum / (k + 1) / m_view.keyStep(), keyRange));
            lowerShared(m_view.keys[k * m_view.pitch + i], makeKey(steps, j));
            lowerShared(m_view.keys[k * m_view.pitch + j], makeKey(steps, i));
        }
    }

    ChannelView m_view;
    double m_covariance[mostChannels][Lanes];
    double m_error[mostChannels][Lanes];
};

/// What passed a screen.
struct Rewalked {
    std::int64_t stretches = 0;
    std::int64_t pairs = 0;
};

/// Runs tiles on one device. It is opened with a view of host memory, whose keys collect() fills.
class ChannelBackend {
public:
    virtual ~ChannelBackend() = default;

    /// Refreshes the bars first, if they have had time to move.
    virtual void walk(std::span<const Tile> tiles) = 0;
    /// The same, but walks only what passes an FP32 screen. Absent when the tiles must be walked after all. Their first
    /// rows and diagonals are multiples of tileWidth.
    virtual std::optional<Rewalked> screen(std::span<const Tile> /*tiles*/) { return std::nullopt; }
    virtual void collect() = 0;
    [[nodiscard]] virtual std::size_t parallelTiles() const = 0;
    /// As in Device.
    [[nodiscard]] virtual bool needsShortLaunches() const { return false; }
};

std::unique_ptr<ChannelBackend> openGpuChannels(const ChannelView& host, const Device& device);

/// One tile on the calling thread, in the widest vectors that the processor has.
void walkChannelTile(const ChannelView& view, const Tile& tile);

} // namespace refrain::kernels::channels
