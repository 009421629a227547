// Some rows made ready for an FFT scan, with the sums of their windows and bounds on the rounding of both.
#pragma once

#include "engine/series/Rows.h"

#include <unsupported/Eigen/FFT>

#include <complex>
#include <span>
#include <vector>

namespace refrain {

/// All figures are of `row * scale - centre`, so that neither an offset nor a unit costs digits.
struct Spectrum {
    double scale = 1; ///< A power of two.
    double centre = 0;
    double energy = 0;                      ///< The sum of all squares. Every error is a share of it.
    std::vector<std::complex<double>> bins; ///< A missing value counts as the one before it.
    std::vector<double> means;              ///< Of each window.
    std::vector<double> spreads;            ///< Each window's sum of squares about its mean.
    std::vector<RowRange> constant;         ///< The windows that are, unless they are missing too.
    std::vector<RowRange> missing;
};

/// For one thread.
class Transformer {
public:
    /// `size` is a power of two.
    explicit Transformer(std::int64_t size);

    /// Of at least `window` rows and at most `size`.
    void transform(std::span<const double> rows, std::int64_t window, Spectrum& spectrum);

    /// Each window's products with a pattern, summed. They last until the next call of either function.
    const double* products(const Spectrum& rows, const Spectrum& pattern);

    /// A window's spread is off by at most this times the energy.
    [[nodiscard]] double spreadRounding() const;

    /// A sum of products, with or without the means, is off by at most this times the root of both energies.
    [[nodiscard]] double productRounding() const;

private:
    Eigen::FFT<double> m_fft;
    std::vector<double> m_values;
    std::vector<std::complex<double>> m_bins;
};

} // namespace refrain
