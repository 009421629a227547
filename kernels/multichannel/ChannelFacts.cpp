#include "kernels/multichannel/ChannelFacts.h"

#include "kernels/common/Interruption.h"
#include "kernels/multichannel/ChannelBounds.h"

#include <algorithm>
#include <limits>

namespace refrain::kernels::channels {
namespace {

constexpr double takesNoPart = std::numeric_limits<double>::infinity();

/// Below this, in the channel's unit, products of norms could underflow.
constexpr double leastWalkedNorm = 1e-100;

/// A power of two that brings the spread of `values` near 1.
double scaleOf(std::span<const double> values) {
    const auto [low, high] = std::ranges::minmax(values);
    const double spread = std::min(high - low, std::numeric_limits<double>::max());
    return std::ldexp(1.0, std::clamp(-std::ilogb(spread > 0 ? spread : std::max(std::abs(high), 1.0)), -1020, 1000));
}

class ChannelMeasurer {
public:
    ChannelMeasurer(double* facts, std::int64_t pitch, std::span<const double> samples, const ChannelProblem& problem)
        : m_facts(facts), m_pitch(pitch), m_window(static_cast<int>(problem.window)),
          m_constantBase(problem.comparesConstantWindows ? 0 : takesNoPart) {
        const std::int64_t windows = std::ssize(samples) - m_window + 1;
        const auto present = std::ranges::find_if(samples, [](double value) { return std::isfinite(value); });
        double previous = present == samples.end() ? 0 : *present;
        std::int64_t firstComplete = 0;
        std::fill_n(of(Base), pitch, takesNoPart);
        for (std::int64_t t = 0; t < std::ssize(samples); ++t) {
            firstComplete = std::isfinite(samples[t]) ? firstComplete : t + 1;
            previous = of(Value)[t] = std::isfinite(samples[t]) ? samples[t] : previous;
            if (const std::int64_t i = t + 1 - m_window; i >= firstComplete && i < windows) {
                of(Base)[i] = 0.5;
            }
        }
        m_unit = scaleOf({of(Value), samples.size()});
    }

    void measureWindow(std::int64_t i) const {
        const std::span<const double> values(of(Value) + i, m_window);
        const double scale = of(Scale)[i] = scaleOf(values);
        const Moments moments = momentsOf(values.data(), m_window, scale);
        const double residue =
            sumOf(m_window, [&](auto t) { return (values[t] * scale - values[0] * scale) - moments.mean; });
        of(Mean)[i] = moments.mean + residue / m_window;
        const bool constant = moments.squares == 0;
        const double norm = of(Norm)[i] = constant ? 0 : std::sqrt(moments.squares) * (m_unit / scale);
        of(InverseNorm)[i] = constant ? 0 : 1 / std::sqrt(moments.squares);
        of(Weight)[i] = norm < leastWalkedNorm ? 0 : 1 / norm;
        if (of(Base)[i] != takesNoPart && norm < leastWalkedNorm) {
            of(Base)[i] = constant ? m_constantBase : -4;
        }
    }

    /// From window i to the next.
    void measureStep(std::int64_t i) const {
        const auto inUnit = [this](std::int64_t t) { return of(Value)[t] * m_unit; };
        const auto meanAt = [this](std::int64_t at) {
            return of(Mean)[at] == 0 ? 0 : of(Mean)[at] * (m_unit / of(Scale)[at]);
        };
        of(Df)[i] = (inUnit(i + m_window) - inUnit(i)) / 2;
        of(Dg)[i] = (inUnit(i + m_window) - inUnit(i + 1)) - meanAt(i + 1) - meanAt(i);
        of(Magnitude)[i] = 0x1p-23 * (of(Norm)[i] + of(Norm)[i + 1]); // Squared, 128 units of rounding.
    }

private:
    [[nodiscard]] double* of(Fact fact) const { return m_facts + fact * m_pitch; }

    double* m_facts;
    std::int64_t m_pitch;
    int m_window;
    double m_constantBase;
    double m_unit = 1;
};

} // namespace

std::vector<double> measureChannels(const ChannelProblem& problem, std::int64_t pitch, cpu::ThreadPool& pool,
                                    const std::stop_token& stop) {
    constexpr std::int64_t part = 256;
    std::vector<double> facts(problem.channels.size() * FactCount * pitch);
    double* own = facts.data();
    for (const std::span<const double> samples : problem.channels) {
        const ChannelMeasurer measurer(own, pitch, samples, problem);
        const std::int64_t windows = std::ssize(samples) - problem.window + 1;
        pool.run(windows / part + 1, [&](std::int64_t item, int /*thread*/) {
            throwIfStopped(stop);
            for (std::int64_t i = item * part; i < std::min((item + 1) * part, windows); ++i) {
                measurer.measureWindow(i);
            }
        });
        for (std::int64_t i = 0; i + 1 < windows; ++i) {
            measurer.measureStep(i);
        }
        own += FactCount * pitch;
    }
    return facts;
}

ChannelBounds ChannelBounds::describe(const ChannelView& host) {
    ChannelBounds bounds{
        .pitch = (host.pitch / tileWidth + 2) * tileWidth, .channels = host.channels, .window = host.window};
    for (int channel = 0; channel < host.channels; ++channel) {
        bounds.units[channel] =
            scaleOf({host.of(Value, channel), static_cast<std::size_t>(host.windows) + host.window - 1});
    }
    return bounds;
}

} // namespace refrain::kernels::channels
