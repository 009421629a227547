#include "engine/profile/search/Spectrum.h"

#include "engine/stats/Shape.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace refrain {
namespace {

constexpr double unitRoundoff = std::numeric_limits<double>::epsilon() / 2;

/// It keeps what rounding lost: Sum2 of Ogita, Rump and Oishi, "Accurate Sum and Dot Product" (2005).
class RunningSum {
public:
    void add(double term) {
        const double sum = m_sum + term;
        const double taken = sum - m_sum;
        m_lost += (m_sum - (sum - taken)) + (term - taken);
        m_sum = sum;
    }

    [[nodiscard]] double total() const { return m_sum + m_lost; }

private:
    double m_sum = 0;
    double m_lost = 0;
};

void extendRanges(std::vector<RowRange>& ranges, RowRange more) {
    if (ranges.empty() || ranges.back().end < more.begin) {
        ranges.push_back(more);
    }
    ranges.back().end = more.end;
}

/// Copies the rows without their missing values, and notes the windows that have no shape.
void copyFilled(std::span<const double> rows, std::int64_t window, double* filled, Spectrum& spectrum) {
    spectrum.constant.clear();
    spectrum.missing.clear();
    const auto first = std::ranges::find_if(rows, [](double value) { return std::isfinite(value); });
    double last = first == rows.end() ? 0 : *first;
    std::int64_t equal = 0;
    for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
        if (!std::isfinite(rows[row])) {
            extendRanges(spectrum.missing,
                         RowRange{row - window + 1, row + 1}.within({0, std::ssize(rows) - window + 1}));
        } else {
            equal = equal * static_cast<std::int64_t>(rows[row] == last) + 1;
            last = rows[row];
            if (equal >= window) {
                extendRanges(spectrum.constant, {row - window + 1, row - window + 2});
            }
        }
        filled[row] = last;
    }
}

void sumWindows(std::span<const double> values, std::size_t window, Spectrum& spectrum) {
    spectrum.means.resize(values.size() - window + 1);
    spectrum.spreads.resize(spectrum.means.size());
    double* const means = spectrum.means.data();
    double* const spreads = spectrum.spreads.data();
    const double share = 1 / static_cast<double>(window);
    RunningSum sum;
    RunningSum squares;
    const auto add = [&](double value, double sign) {
        sum.add(sign * value);
        squares.add(sign * value * value);
    };
    for (const double value : values.first(window - 1)) {
        add(value, 1);
    }
    for (std::size_t at = 0; at + window <= values.size(); ++at) {
        add(values[at + window - 1], 1);
        const double mean = sum.total() * share;
        means[at] = mean;
        spreads[at] = squares.total() - sum.total() * mean;
        add(values[at], -1);
    }
}

} // namespace

Transformer::Transformer(std::int64_t size) : m_values(size), m_bins(size / 2 + 1) {
    m_fft.SetFlag(Eigen::FFT<double>::HalfSpectrum);
    m_fft.SetFlag(Eigen::FFT<double>::Unscaled);
}

void Transformer::transform(std::span<const double> rows, std::int64_t window, Spectrum& spectrum) {
    copyFilled(rows, window, m_values.data(), spectrum);
    std::fill(m_values.begin() + std::ssize(rows), m_values.end(), 0.0);
    Eigen::Map<Eigen::ArrayXd> values(m_values.data(), std::ssize(rows));
    spectrum.scale = unitScale(values.abs().maxCoeff());
    const double first = values[0] * spectrum.scale;
    spectrum.centre = first + (values * spectrum.scale - first).mean();
    values = values * spectrum.scale - spectrum.centre;
    spectrum.energy = values.square().sum();
    sumWindows(std::span(m_values).first(rows.size()), window, spectrum);
    spectrum.bins.resize(m_bins.size());
    m_fft.fwd(spectrum.bins.data(), m_values.data(), std::ssize(m_values));
}

const double* Transformer::products(const Spectrum& rows, const Spectrum& pattern) {
    const double share = 1 / static_cast<double>(m_values.size());
    std::ranges::transform(rows.bins, pattern.bins, m_bins.begin(),
                           [share](const auto& a, const auto& b) { return a * std::conj(b) * share; });
    m_fft.inv(m_values.data(), m_bins.data(), std::ssize(m_values));
    return m_values.data();
}

/// Sixteen roundings cover the centring, the squares and the mean. The other term is what Sum2 itself can lose.
double Transformer::spreadRounding() const {
    const auto size = static_cast<double>(m_values.size());
    return (16 + 128 * size * size * unitRoundoff) * unitRoundoff;
}

/// After Percival, "Rapid multiplication modulo the sum and difference of highly composite numbers" (2003): each level
/// of the three transforms costs an addition, a complex product (√5 roundings) and a root of unity. Two more levels
/// allow for the step from complex to real values.
double Transformer::productRounding() const {
    return 16 * (std::log2(static_cast<double>(m_values.size())) + 2) * unitRoundoff + spreadRounding();
}

} // namespace refrain
