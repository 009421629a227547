// The least-squares line through points that are given one at a time. The sums are updated as in Welford,
// "Note on a method for calculating corrected sums of squares and products" (1962), so an offset costs no digits.
#pragma once

#include "kernels/api/Range.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace refrain {

class LineFit {
public:
    LineFit() = default;

    /// Through every `stride`-th of `values` within `rows`, with the row as the time.
    LineFit(std::span<const double> values, kernels::Range rows, std::int64_t stride = 1) {
        for (std::int64_t row = rows.begin; row < rows.end; row += stride) {
            add(static_cast<double>(row), values[row]);
        }
    }

    /// Passes over a value that is not finite.
    void add(double time, double value) {
        if (std::isfinite(value)) {
            const double timeStep = time - m_time;
            const double valueStep = value - m_mean;
            m_time += timeStep / ++m_count;
            m_mean += valueStep / m_count;
            m_times += timeStep * (time - m_time);
            m_products += timeStep * (value - m_mean);
            m_squares += valueStep * (value - m_mean);
        }
    }

    /// Takes in all the points of another, as in Chan, Golub and LeVeque (1979).
    void add(const LineFit& other) {
        if (other.m_count > 0) {
            const double timeStep = other.m_time - m_time;
            const double valueStep = other.m_mean - m_mean;
            const double share = other.m_count / (m_count + other.m_count);
            const double weight = m_count * share;
            m_count += other.m_count;
            m_time += timeStep * share;
            m_mean += valueStep * share;
            m_times += other.m_times + weight * timeStep * timeStep;
            m_products += other.m_products + weight * timeStep * valueStep;
            m_squares += other.m_squares + weight * valueStep * valueStep;
        }
    }

    [[nodiscard]] double count() const { return m_count; }
    [[nodiscard]] double mean() const { return m_mean; }
    [[nodiscard]] double slope() const { return m_times > 0 ? m_products / m_times : 0; }
    [[nodiscard]] double at(double time) const { return m_mean + slope() * (time - m_time); }
    /// About the mean.
    [[nodiscard]] double squares() const { return m_squares; }
    [[nodiscard]] double residualSquares() const { return std::max(m_squares - slope() * m_products, 0.0); }
    /// Of the values about the line.
    [[nodiscard]] double deviation() const { return std::sqrt(residualSquares() / std::max(m_count, 1.0)); }

private:
    double m_count = 0;
    double m_time = 0;
    double m_mean = 0;
    double m_times = 0;
    double m_products = 0;
    double m_squares = 0;
};

} // namespace refrain
