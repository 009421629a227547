#include "tests/support/AwkwardSeries.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace refrain::test {

std::int64_t SeriesMaker::between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(m_random() % static_cast<std::uint64_t>(high - low + 1));
}

double SeriesMaker::noise() {
    double sum = 0;
    for (int term = 0; term < 3; ++term) {
        sum += static_cast<double>(m_random() >> 11U) * 0x1p-52 - 1;
    }
    return sum;
}

std::vector<double> SeriesMaker::make(Shape shape, std::int64_t length) {
    std::vector<double> series(length);
    const std::int64_t period = between(20, 300);
    double level = 0;
    for (std::int64_t t = 0; t < length; ++t) {
        const double sine = std::sin(2 * std::numbers::pi * static_cast<double>(t) /
                                     (static_cast<double>(period) + std::numbers::inv_pi));
        level += noise();
        switch (shape) {
        case Shape::Walk:
            series[t] = level;
            break;
        case Shape::Noise:
            series[t] = noise();
            break;
        case Shape::NoisySine:
            series[t] = sine + 0.001 * noise();
            break;
        case Shape::CleanSine:
            series[t] = sine;
            break;
        case Shape::Bursts:
            series[t] = noise() * std::exp(5 * std::sin(static_cast<double>(t) / static_cast<double>(2 * period)));
            break;
        case Shape::SmallIntegers:
            series[t] = static_cast<double>(between(0, 2));
            break;
        case Shape::Repeats:
            series[t] = t < period ? level : series[t - period];
            break;
        case Shape::Ramp:
            series[t] = 1000 * static_cast<double>(t) + std::round(level);
            break;
        case Shape::SparseEvents:
            series[t] = between(0, period / 4) == 0 ? std::exp(3 * noise()) : 0;
            break;
        }
    }
    return series;
}

std::span<double> SeriesMaker::stretchOf(std::span<double> series, std::int64_t longest) {
    const std::int64_t length = between(1, std::min(longest, std::ssize(series)));
    return series.subspan(between(0, std::ssize(series) - length), length);
}

void SeriesMaker::damage(std::span<double> series, Damage kind, std::int64_t window) {
    using Limits = std::numeric_limits<double>;
    const auto tenTo = [this](int low, int high) { return std::pow(10.0, static_cast<double>(between(low, high))); };
    const auto transform = [](std::span<double> stretch, double factor, double offset) {
        std::ranges::transform(stretch, stretch.begin(), [=](double value) { return value * factor + offset; });
    };
    const bool wholeSeries = kind == Damage::Offset || kind == Damage::Rescale;
    for (std::int64_t times = wholeSeries ? 1 : between(1, 4); times > 0; --times) {
        switch (kind) {
        case Damage::Spikes:
            stretchOf(series, 1)[0] = tenTo(1, 37);
            break;
        case Damage::Gaps: {
            const std::array missing{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()};
            const double value = missing[between(0, 2)];
            std::ranges::fill(stretchOf(series, times % 2 == 0 ? 3 * window : 1), value);
            break;
        }
        case Damage::FlatStretches: {
            const std::span<double> stretch = stretchOf(series, 3 * window);
            std::ranges::fill(stretch, double{stretch[0]});
            break;
        }
        case Damage::Offset:
            transform(series, 1, tenTo(6, 15));
            break;
        case Damage::LevelSteps:
            transform(series.subspan(between(0, std::ssize(series) - 1)), 1, tenTo(1, 9));
            break;
        case Damage::QuietStretch: {
            const double factor = tenTo(-9, -1);
            transform(stretchOf(series, 10 * window), factor, 0);
            break;
        }
        case Damage::RangeEnds: {
            const double factor = between(0, 1) == 0 ? tenTo(-320, -290) : tenTo(120, 290);
            transform(stretchOf(series, 3 * window), factor, 0);
            stretchOf(series, 1)[0] = times % 2 == 0 ? Limits::max() : Limits::lowest();
            break;
        }
        case Damage::Rescale:
            transform(series, tenTo(-310, 280), 0);
            break;
        case Damage::PlantedCopies: {
            const std::span<double> source = stretchOf(series, 2 * window);
            const std::vector<double> copy(source.begin(), source.end());
            const double blur = tenTo(-9, -3);
            std::ranges::transform(copy, series.begin() + between(0, std::ssize(series) - std::ssize(copy)),
                                   [&](double value) { return value * (1 + blur * noise()); });
            break;
        }
        }
    }
}

std::vector<double> SeriesMaker::anything(std::int64_t length, std::int64_t window) {
    std::vector<double> series = make(static_cast<Shape>(between(0, shapeCount - 1)), length);
    for (std::int64_t kinds = between(0, 3); kinds > 0; --kinds) {
        damage(series, static_cast<Damage>(between(0, damageCount - 1)), window);
    }
    return series;
}

} // namespace refrain::test
