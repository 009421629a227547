// Turns windows into points, by sliding a cosine transform along the series. No distance grows.
#pragma once

#include "kernels/index/IndexView.h"

namespace refrain::kernels::index {

/// For each axis, in arrays of `mostAxes`. An axis that the windows lack is all zeros.
///
/// With w = pi * frequency / window, the sum S of y[t] e^(iwt) over a window becomes
/// (S - leaving + sign * entering) e^(-iw) over the next, and the coordinate is the real part of S e^(iw/2), weighted.
struct Oscillators {
    double cosine[mostAxes];
    double sine[mostAxes];
    double sign[mostAxes];
    double realWeight[mostAxes];
    double imaginaryWeight[mostAxes];
};

/// One item is `Lanes` axes of a stretch of windows.
template <int Lanes>
class Projection {
public:
    WindowView side;
    int window = 0;
    int axes = 0;
    int stretchRows = 0;
    double centre = 0; ///< As in Axes.
    double spread = 1;
    const Oscillators* oscillators = nullptr;
    Coordinate* points = nullptr;

    [[nodiscard]] std::int64_t items() const {
        return (std::int64_t{side.count} + stretchRows - 1) / stretchRows * (axes / Lanes);
    }

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const int firstAxis = static_cast<int>(item % (axes / Lanes)) * Lanes;
        const std::int64_t begin = item / (axes / Lanes) * stretchRows;
        const auto end = static_cast<Position>(smaller<std::int64_t>(begin + stretchRows, side.count));
        const bool isPlain = side.metric == Metric::Plain;
        const double root = std::sqrt(static_cast<double>(window));
        const double plainScale = std::ldexp(1.0, -std::ilogb(spread));
        const double plainWeight = 1 / (spread * plainScale * root);
        // A step adds at most 16 roundings of the mass to a sum, and 1/32 of a coordinate's unit is allowed.
        const double mostError = root / (32 * 16 * unitRoundoff * sphereRadius * std::sqrt(2.0));
        Sums sums(*oscillators, firstAxis);
        Samples samples;
        for (auto i = static_cast<Position>(begin); i < end; ++i) {
            if (side.kinds[i] == WindowKind::Ordinary) {
                const double weight = isPlain ? plainWeight : side.inverseNorm[i];
                // A spike that has left the window would leave its rounding behind.
                const bool isSound = sums.steps * sums.mass * weight <= mostError;
                if (samples.scale == 0 || !(isPlain || (isSound && samples.scale == side.scale[i]))) {
                    samples = isPlain ? Samples{plainScale, centre * plainScale, 0, spread * plainScale}
                                      : Samples{side.scale[i], side.values[i] * side.scale[i], side.mean[i]};
                    sums.clear();
                    for (int t = 0; t < window; ++t) {
                        sums.step(0, samples.of(side.values[i + t]));
                    }
                }
                sums.store(weight * sphereRadius, points + std::int64_t{i} * axes + firstAxis);
            }
            sums.step(samples.of(side.values[i]), samples.of(side.values[i + window]));
        }
    }

private:
    struct Samples {
        double scale = 0; ///< A power of two.
        double origin = 0;
        double mean = 0;
        double limit = 0x1p900;

        [[nodiscard]] REFRAIN_SHARED double of(double value) const {
            return smaller(larger((value * scale - origin) - mean, -limit), limit);
        }
    };

    struct Sums {
        double cosine[Lanes];
        double sine[Lanes];
        double sign[Lanes];
        double realWeight[Lanes];
        double imaginaryWeight[Lanes];
        double real[Lanes] = {};
        double imaginary[Lanes] = {};
        double mass = 0; ///< Of every sample since the start, so at least the size of any sum.
        double steps = 0;

        REFRAIN_SHARED Sums(const Oscillators& all, int first) {
            for (int lane = 0; lane < Lanes; ++lane) {
                cosine[lane] = all.cosine[first + lane];
                sine[lane] = all.sine[first + lane];
                sign[lane] = all.sign[first + lane];
                realWeight[lane] = all.realWeight[first + lane];
                imaginaryWeight[lane] = all.imaginaryWeight[first + lane];
            }
        }

        REFRAIN_SHARED void clear() {
            for (int lane = 0; lane < Lanes; ++lane) {
                real[lane] = imaginary[lane] = 0;
            }
            mass = steps = 0;
        }

        REFRAIN_SHARED void step(double leaving, double entering) {
            REFRAIN_IN_VECTORS
            for (int lane = 0; lane < Lanes; ++lane) {
                const double moved = real[lane] + (sign[lane] * entering - leaving);
                real[lane] = moved * cosine[lane] + imaginary[lane] * sine[lane];
                imaginary[lane] = imaginary[lane] * cosine[lane] - moved * sine[lane];
            }
            mass += std::fabs(entering);
            steps += 1;
        }

        REFRAIN_SHARED void store(double weight, Coordinate* point) const {
            constexpr int offset = 1 << 15; // Makes truncation round to the nearest.
            REFRAIN_IN_VECTORS
            for (int lane = 0; lane < Lanes; ++lane) {
                const double value = real[lane] * realWeight[lane] + imaginary[lane] * imaginaryWeight[lane];
                point[lane] = static_cast<Coordinate>(static_cast<int>(value * weight + (offset + 0.5)) - offset);
            }
        }
    };
};

} // namespace refrain::kernels::index
