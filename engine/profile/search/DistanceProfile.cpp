#include "engine/profile/search/DistanceProfile.h"

#include "engine/core/Errors.h"
#include "engine/profile/search/FftScan.h"
#include "engine/stats/Runs.h"
#include "engine/stats/Shape.h"
#include "kernels/cpu/ThreadPool.h"
#include "kernels/multichannel/SlidingSums.h"

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace refrain {
namespace {

constexpr double unreachable = std::numeric_limits<double>::infinity();

double largestFinite(std::span<const double> values) {
    double largest = 0;
    for (const double value : values) {
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    }
    return largest;
}

bool isComplete(std::span<const double> values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

double plainDistance(std::span<const double> a, std::span<const double> b) {
    double largest = 0;
    for (std::size_t t = 0; t < a.size(); ++t) {
        largest = std::max(largest, std::abs(a[t] - b[t]));
    }
    const double scale = unitScale(largest);
    double squares = 0;
    for (std::size_t t = 0; t < a.size(); ++t) {
        const double gap = (a[t] - b[t]) * scale;
        squares += gap * gap;
    }
    return std::sqrt(squares) / scale;
}

/// Counted from the first value, so that a constant window has exactly its value.
double meanOfWindow(std::span<const double> values) {
    const double sum = std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                             [&](double value) { return value - values[0]; });
    return values[0] + sum / static_cast<double>(values.size());
}

/// A few evenly spaced points of a pattern. Normalising a window maps x to ax + b with a >= 0, so the residual of the
/// best such fit on these points bounds the squared distance from below, without the window's mean or deviation.
class Sketch {
public:
    Sketch(std::span<const double> shape, std::size_t points) : m_step(shape.size() / points), m_values(points) {
        double sum = 0;
        for (std::size_t i = 0; i < points; ++i) {
            m_values[i] = shape[i * m_step];
            sum += m_values[i];
        }
        for (double& value : m_values) {
            value -= sum / static_cast<double>(points);
            m_squares += value * value;
        }
    }

    [[nodiscard]] std::int64_t points() const { return std::ssize(m_values); }

    [[nodiscard]] bool provesFurtherThan(std::span<const double> window, double squaredDistance) const {
        double sum = 0;
        double squares = 0;
        double products = 0;
        for (std::size_t i = 1; i < m_values.size(); ++i) {
            const double value = window[i * m_step] - window[0];
            sum += value;
            squares += value * value;
            products += value * m_values[i];
        }
        squares -= sum * sum / static_cast<double>(m_values.size());
        if (!(squares > 1e-250 && squares < 1e250)) {
            return false; // Flat, missing or beyond what these plain sums can hold.
        }
        const double explained = products > 0 ? products * products / squares : 0.0;
        return m_squares * (1 - 1e-9) - explained > squaredDistance;
    }

private:
    std::size_t m_step;
    std::vector<double> m_values;
    double m_squares = 0;
};

} // namespace

double windowDistance(std::span<const double> a, std::span<const double> b, Metric metric) {
    if (metric == Metric::Plain) {
        return isComplete(a) && isComplete(b) ? plainDistance(a, b) : unreachable;
    }
    std::vector<double> first;
    std::vector<double> second;
    return normaliseWindow(a, first) && normaliseWindow(b, second) ? plainDistance(first, second) : unreachable;
}

double centredSquares(std::span<const double> values) {
    // One pass will do, since measuring from the first value leaves little to cancel.
    using Sums = Eigen::Array<double, 8, 1>;
    const auto steps = Eigen::Map<const Eigen::ArrayXd>(values.data(), std::ssize(values)) - values[0];
    const Eigen::Index rest = steps.size() % Sums::SizeAtCompileTime;
    Sums sums = Sums::Zero();
    Sums squares = Sums::Zero();
    for (Eigen::Index at = rest; at < steps.size(); at += Sums::SizeAtCompileTime) {
        const Sums some = steps.segment<Sums::SizeAtCompileTime>(at);
        sums += some;
        squares += some.square();
    }
    const double sum = sums.sum() + steps.head(rest).sum();
    return squares.sum() + steps.head(rest).square().sum() - sum * sum / static_cast<double>(values.size());
}

double centredDistance(std::span<const double> a, std::span<const double> b) {
    const double offset = meanOfWindow(a) - meanOfWindow(b);
    return std::sqrt(
        std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                              [offset](double x, double y) { return (x - y - offset) * (x - y - offset); }));
}

Neighbour nearestCentred(std::span<const double> series, std::span<const double> squares,
                         std::span<const double> pattern, double enough) {
    const double own = centredSquares(pattern);
    std::vector<double> centred(pattern.size());
    std::ranges::transform(pattern, centred.begin(),
                           [mean = meanOfWindow(pattern)](double value) { return value - mean; });
    // Not quite 0 after rounding, which counts beside a large level.
    const double residue = std::accumulate(centred.begin(), centred.end(), 0.0);
    Neighbour best;
    double least = HUGE_VAL;
    std::array<double, 4096> products;
    std::int64_t block = 256;
    for (std::int64_t end = std::ssize(squares); std::isfinite(own) && end > 0 && best.distance > enough;) {
        const std::int64_t begin = std::max<std::int64_t>(end - block, 0);
        const std::span<double> sums = std::span(products).first(end - begin);
        kernels::slidingSums(kernels::SlidingSum::Products, &series[begin], centred, sums);
        for (std::int64_t at = begin; at < end; ++at) {
            sums[at - begin] = own + squares[at] - 2 * (sums[at - begin] - residue * series[at]);
        }
        // Searching is faster than a running minimum, in which each step waits for the last.
        const std::int64_t before = best.position;
        const auto isNearer = [&least](double squared) { return squared < least; };
        for (auto at = std::find_if(sums.begin(), sums.end(), isNearer); at != sums.end();
             at = std::find_if(at, sums.end(), isNearer)) {
            least = *at;
            best.position = begin + (at - sums.begin());
        }
        if (best.position != before) {
            best.distance = centredDistance(pattern, series.subspan(best.position, pattern.size()));
        }
        end = begin;
        block = std::min(2 * block, std::ssize(products));
    }
    return best;
}

DistanceProfile::DistanceProfile(std::span<const double> series, std::int64_t window, Metric metric, const Task& task)
    : m_series(series), m_window(window), m_metric(metric), m_stop(task.stop), m_threads(task.threadCount()) {
    checkWindow(window, std::ssize(series));
}

DistanceProfile::~DistanceProfile() = default;

kernels::cpu::ThreadPool& DistanceProfile::pool() {
    if (!m_pool) {
        m_pool = std::make_unique<kernels::cpu::ThreadPool>(m_threads);
    }
    return *m_pool;
}

void DistanceProfile::prepare() {
    if (!m_scaled.empty()) {
        return;
    }
    m_scale = unitScale(largestFinite(m_series));
    m_scaled.resize(m_series.size());
    std::ranges::transform(m_series, m_scaled.begin(), [scale = m_scale](double value) {
        return std::isfinite(value) ? value * scale : std::numeric_limits<double>::quiet_NaN();
    });
    if (m_metric == Metric::Normalised) {
        measureWindows();
    }
}

void DistanceProfile::inBlocks(const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::int64_t block = 2048;
    pool().run((windows() + block - 1) / block, [&](std::int64_t item, int /*thread*/) {
        throwIfStopped(m_stop);
        work(static_cast<std::size_t>(item * block),
             static_cast<std::size_t>(std::min(block, windows() - item * block)));
    });
}

void DistanceProfile::measureWindows() {
    const auto length = static_cast<double>(m_window);
    const std::vector<double> ones(static_cast<std::size_t>(m_window), 1.0);
    m_inverseDeviation.resize(static_cast<std::size_t>(windows()));
    inBlocks([&](std::size_t first, std::size_t count) {
        std::vector<double> sums(count);
        std::vector<double> squares(count);
        kernels::slidingSums(kernels::SlidingSum::Products, &m_scaled[first], ones, sums);
        kernels::slidingSums(kernels::SlidingSum::Spread, &m_scaled[first], ones, squares);
        for (std::size_t j = 0; j < count; ++j) {
            const double spread = squares[j] - sums[j] * sums[j] / length;
            double inverse = std::sqrt(length / spread);
            if (spread < minTrustedSquares) {
                inverse = isConstant(windowAt(static_cast<std::int64_t>(first + j))) ? 0 : -1;
            }
            m_inverseDeviation[first + j] = inverse;
        }
    });
}

void DistanceProfile::scan(std::span<const double> pattern, std::vector<double>& distances) {
    distances.resize(static_cast<std::size_t>(windows()));
    if (!isComplete(pattern)) {
        std::ranges::fill(distances, unreachable);
    } else if (FftScan::suits(m_window, m_metric)) {
        if (!m_fft) {
            m_fft = std::make_unique<FftScan>(m_series, m_window, m_metric, pool(), m_stop);
        }
        m_fft->scan(pattern, distances);
    } else {
        prepare();
        m_metric == Metric::Plain ? scanPlain(pattern, distances) : scanShapes(pattern, distances);
    }
}

void DistanceProfile::scanPlain(std::span<const double> pattern, std::span<double> distances) {
    std::vector<double> scaled(pattern.begin(), pattern.end());
    for (double& value : scaled) {
        value *= m_scale;
    }
    inBlocks([&](std::size_t first, std::size_t count) {
        kernels::slidingSums(kernels::SlidingSum::SquaredError, &m_scaled[first], scaled,
                             distances.subspan(first, count));
        for (std::size_t j = first; j < first + count; ++j) {
            const double squares = distances[j];
            if (std::isnan(squares)) {
                distances[j] = unreachable;
            } else if (squares < minTrustedSquares || std::isinf(squares)) {
                distances[j] = plainDistance(pattern, windowAt(static_cast<std::int64_t>(j)));
            } else {
                distances[j] = std::sqrt(squares) / m_scale;
            }
        }
    });
}

void DistanceProfile::scanShapes(std::span<const double> pattern, std::span<double> distances) {
    std::vector<double> shape;
    normaliseWindow(pattern, shape);
    const auto length = static_cast<double>(m_window);
    const double own = std::ranges::count(shape, 0.0) == m_window ? 0 : length;
    // Nearer than this, the subtraction below cancels too many digits.
    const double minSquares = 1e-12 * length * length;
    inBlocks([&](std::size_t first, std::size_t count) {
        kernels::slidingSums(kernels::SlidingSum::Products, &m_scaled[first], shape, distances.subspan(first, count));
        std::vector<double> other;
        for (std::size_t j = first; j < first + count; ++j) {
            const double inverse = m_inverseDeviation[j];
            const double squares = own + length - 2 * distances[j] * inverse;
            if (inverse > 0 && squares > minSquares) {
                distances[j] = std::sqrt(squares);
            } else if (std::isnan(inverse)) {
                distances[j] = unreachable;
            } else if (inverse == 0) {
                distances[j] = std::sqrt(own);
            } else {
                normaliseWindow(windowAt(static_cast<std::int64_t>(j)), other);
                distances[j] = plainDistance(shape, other);
            }
        }
    });
}

void DistanceProfile::correlate(std::span<const double> pattern, std::vector<double>& correlations) {
    prepare();
    correlations.resize(static_cast<std::size_t>(windows()));
    std::vector<double> shape(pattern.size());
    normaliseWindow(pattern, shape);
    inBlocks([&](std::size_t first, std::size_t count) {
        const std::span<double> part = std::span(correlations).subspan(first, count);
        kernels::slidingSums(kernels::SlidingSum::Products, &m_scaled[first], shape, part);
        std::transform(part.begin(), part.end(), &m_inverseDeviation[first], part.begin(),
                       [share = 1 / static_cast<double>(m_window)](double products, double inverse) {
                           return inverse > 0 ? products * inverse * share : 0;
                       });
    });
}

std::vector<Neighbour> DistanceProfile::nearestWithin(std::int64_t position, double radius, std::size_t count,
                                                      const std::vector<bool>& allowed,
                                                      std::span<const double> matrixProfile) {
    std::vector<double> shape;
    normaliseWindow(windowAt(position), shape);
    std::vector<Sketch> sketches;
    for (std::size_t points = 8; points * 2 <= shape.size(); points *= 4) {
        sketches.emplace_back(shape, points);
    }
    std::vector<Neighbour> found;
    std::vector<double> other;
    std::vector<double> scanned;
    // In points of a sketch. When the windows so far have cost more each than they do in a scan, one gives the rest.
    constexpr std::int64_t measuredPointCost = 4;
    constexpr std::int64_t scannedWindowCost = 24;
    std::int64_t cost = 0;
    for (std::int64_t at = 0; at < windows(); ++at) {
        throwIfStopped(m_stop);
        const auto dismisses = [&](const Sketch& sketch) {
            cost += sketch.points();
            return sketch.provesFurtherThan(windowAt(at), radius * radius);
        };
        if (scanned.empty() && cost > scannedWindowCost * (at + windows() / 4)) {
            scan(windowAt(position), scanned);
        }
        // A window is no nearer to this one than to its own nearest neighbour.
        if (matrixProfile[at] > radius + distanceTolerance || !allowed[at] ||
            (scanned.empty() && std::ranges::any_of(sketches, dismisses))) {
            continue;
        }
        cost += measuredPointCost * m_window;
        double distance = scanned.empty() ? unreachable : scanned[at];
        if (scanned.empty() && normaliseWindow(windowAt(at), other)) {
            distance = std::sqrt(std::inner_product(shape.begin(), shape.end(), other.begin(), 0.0, std::plus(),
                                                    [](double a, double b) { return (a - b) * (a - b); }));
        }
        if (distance <= radius) {
            found.push_back({distance, at});
        }
        if (found.size() == 2 * count) {
            std::ranges::nth_element(found, found.begin() + static_cast<std::ptrdiff_t>(count));
            radius = found[count].distance;
            found.resize(count);
        }
    }
    std::ranges::sort(found);
    return found;
}

} // namespace refrain
