#include "kernels/index/Axes.h"

#include "kernels/index/IndexView.h"

#include <unsupported/Eigen/FFT>

#include <algorithm>
#include <bit>
#include <complex>
#include <numeric>

namespace refrain::kernels::index {
namespace {

/// The mean share of a sampled stretch's shape at each frequency. A mirrored stretch's Fourier transform is its cosine
/// transform.
std::vector<double> meanSpectrum(const SeriesSurvey& survey, int length) {
    const std::int64_t windows = std::ssize(survey.kinds());
    const std::int64_t samples = std::min(windows, std::clamp<std::int64_t>(16384 / length, 16, 256));
    Eigen::FFT<double> transform({}, Eigen::FFT<double>::HalfSpectrum);
    std::vector<double> mirrored(2 * static_cast<std::size_t>(length));
    std::vector<std::complex<double>> spectrum;
    std::vector<double> shares(length);
    for (std::int64_t sample = 0; sample < samples; ++sample) {
        const auto stretch = survey.values().subspan((2 * sample + 1) * windows / (2 * samples), length);
        const auto [low, high] = std::ranges::minmax(stretch);
        const double range = high / 2 - low / 2;
        for (int t = 0; t < length && range > 0; ++t) {
            mirrored[t] = mirrored[2 * length - 1 - t] = (stretch[t] / 2 - low / 2) / range;
        }
        if (range > 0) {
            transform.fwd(spectrum, mirrored);
            const double energy = std::transform_reduce(spectrum.begin() + 1, spectrum.end(), 0.0, std::plus(),
                                                        [](std::complex<double> term) { return std::norm(term); });
            for (int frequency = 1; frequency < length; ++frequency) {
                shares[frequency] += std::norm(spectrum[frequency]) / energy;
            }
        }
    }
    return shares;
}

/// Clipping only brings windows closer, and spares the points' precision for the bulk of the samples.
void chooseClipping(Axes& axes, const SeriesSurvey& survey) {
    const std::span<const double> values = survey.values();
    std::vector<double> samples;
    for (std::size_t t = 0; t < values.size(); t += values.size() / 2048 + 1) {
        samples.push_back(values[t] / 2);
    }
    std::ranges::sort(samples);
    std::size_t left = samples.size() / 1000;
    left = samples[left] < samples[samples.size() - 1 - left] ? left : 0;
    const double low = samples[left];
    const double high = samples[samples.size() - 1 - left];
    axes.centre = low + high;
    const double spread = high > low ? high - low : 1 / survey.unit();
    axes.spread = std::clamp(std::max(spread, 0x1p-60 * std::abs(axes.centre)), 0x1p-1000, 0x1p1000);
}

} // namespace

Axes chooseAxes(const SeriesSurvey& survey, int window, Metric metric) {
    const auto length = static_cast<int>(std::bit_floor(static_cast<unsigned>(window)));
    const std::vector<double> spectrum = meanSpectrum(survey, length);
    const auto shareAt = [&](std::int64_t frequency) {
        return spectrum[std::clamp<std::int64_t>((frequency * length + window / 2) / window, 1, length - 1)];
    };
    Axes axes;
    axes.frequencies.resize(window - 1);
    std::iota(axes.frequencies.begin(), axes.frequencies.end(), 1);
    std::ranges::stable_sort(axes.frequencies, std::greater(), shareAt);
    const double all =
        std::transform_reduce(axes.frequencies.begin(), axes.frequencies.end(), 0.0, std::plus(), shareAt);
    if (metric == Metric::Plain) {
        axes.frequencies.insert(axes.frequencies.begin(), 0);
        chooseClipping(axes, survey);
    }
    axes.frequencies.resize(std::min<std::size_t>(axes.frequencies.size(), mostAxes));
    double sum = 0;
    for (const int frequency : axes.frequencies) {
        sum += frequency > 0 ? shareAt(frequency) : 0;
        axes.shares.push_back(all > 0 ? sum / all : 1);
    }
    return axes;
}

} // namespace refrain::kernels::index
