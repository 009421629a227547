#include "engine/profile/search/FftScan.h"

#include "engine/core/Errors.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/Spectrum.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Shape.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cfloat>
#include <cmath>
#include <utility>

namespace refrain {
namespace {

/// A tenth of what an exact distance may be off by: absolutely, and as a share of a plain one.
constexpr double shapeSlack = distanceTolerance / 10;
constexpr double plainSlack = 1e-7;

/// An FFT costs about as much for each of its points as this many points measured from the definition.
constexpr std::int64_t pointsPerFftPoint = 32;

std::int64_t fftSizeFor(std::int64_t window, std::int64_t rows) {
    // A larger one wastes less on the overlap, until it outgrows the cache.
    const std::int64_t wanted = std::max(2 * window, std::clamp<std::int64_t>(4 * window, 2048, 65536));
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::min(wanted, rows))));
}

struct Pattern {
    std::span<const double> values;
    std::vector<double> shape = {}; ///< For the normalised metric.
    Spectrum spectrum = {};
};

/// Follows the repeats of a measured window, at equal steps. One that differs too little from it has its distance.
class Repeats {
public:
    Repeats(std::span<const double> series, std::int64_t window, bool ignoresLevel)
        : m_series(series), m_window(window), m_ignoresLevel(ignoresLevel) {}

    /// No value of a repeat may be further than `slack` from this window's.
    void startAt(std::int64_t position, double slack) {
        m_last = position;
        m_slack = slack;
        m_steps = 0;
    }

    /// The positions must rise. After a false answer, start again.
    bool goOnAt(std::int64_t position) {
        if (m_last < 0 || (m_steps > 0 && position - m_last != m_step)) {
            return false;
        }
        if (m_steps++ == 0) {
            m_step = position - m_last;
            m_rise = m_ignoresLevel ? m_series[position] - m_series[m_last] : 0;
            m_worst = 0;
            m_checked = position;
        }
        // Each step adds at most the worst difference. The second term is the rounding of that difference.
        const double most = m_slack / static_cast<double>(m_steps) - 0x1p-52 * std::abs(m_rise);
        for (m_checked = std::max(m_checked, position); m_checked < position + m_window && m_worst <= most;
             ++m_checked) {
            m_worst = std::max(m_worst, std::abs(m_series[m_checked] - m_series[m_checked - m_step] - m_rise));
        }
        m_last = position;
        return m_worst <= most;
    }

private:
    std::span<const double> m_series;
    std::int64_t m_window;
    bool m_ignoresLevel;
    std::int64_t m_last = -1;
    std::int64_t m_step = 0;
    std::int64_t m_steps = 0;
    std::int64_t m_checked = 0;
    double m_slack = 0;
    double m_rise = 0;
    double m_worst = 0;
};

} // namespace

/// One thread's part of a scan. A distance is NaN until it is known.
class FftScan::Worker {
public:
    explicit Worker(const FftScan& scan)
        : m_scan(scan), m_window(scan.m_window), m_length(static_cast<double>(scan.m_window)),
          m_isPlain(scan.m_metric == Metric::Plain), m_transformer(scan.m_size) {}

    Pattern patternOf(std::span<const double> values) {
        Pattern pattern{values};
        m_transformer.transform(values, m_window, pattern.spectrum);
        if (!m_isPlain) {
            normaliseWindow(values, pattern.shape);
        }
        return pattern;
    }

    /// Uses `kept`, or fills it, when there is one. Returns how many windows were measured from the definition.
    std::int64_t measure(const Pattern& pattern, RowRange windows, std::span<double> distances, Spectrum* kept,
                         double magnitudeBefore = HUGE_VAL) {
        throwIfStopped(m_scan.m_stop);
        Spectrum& block = kept ? *kept : m_block;
        if (!kept || kept->bins.empty()) {
            m_transformer.transform(m_scan.m_series.subspan(windows.begin, windows.size() + m_window - 1), m_window,
                                    block);
        }
        const std::span<double> own = distances.subspan(windows.begin, windows.size());
        m_isPlain ? provePlain(block, pattern.spectrum, own) : proveShapes(block, pattern.spectrum, own);
        for (const RowRange range : block.missing) {
            std::ranges::fill(own.subspan(range.begin, range.size()), HUGE_VAL);
        }

        // Leaving out rows helps only for as long as it tightens the bound.
        const double magnitude = std::log2(block.energy) / 2 - std::log2(block.scale);
        const bool mayRetry = magnitude < magnitudeBefore - 1;
        std::int64_t measured = 0;
        for (std::int64_t at = windows.begin; at < windows.end; ++at) {
            if (!std::isnan(distances[at])) {
                continue;
            }
            // The windows that hold a spike are known, and part the open ones on its two sides.
            RowRange open{at, at + 1};
            std::int64_t count = 0;
            for (; at < std::min(windows.end, open.end + m_window / 2); ++at) {
                if (std::isnan(distances[at])) {
                    open.end = at + 1;
                    ++count;
                }
            }
            at = open.end;
            measured += mayRetry && count * m_window > pointsPerFftPoint * m_scan.m_size
                            ? measure(pattern, open, distances, nullptr, magnitude)
                            : measureDirectly(pattern, open, distances);
        }
        return measured;
    }

private:
    /// d² = 2m(1 − correlation), and an error e in d² is at most e/d in d.
    void proveShapes(const Spectrum& block, const Spectrum& pattern, std::span<double> distances) {
        const double root = std::sqrt(m_length);
        if (!pattern.constant.empty()) {
            std::ranges::fill(distances, root);
        } else {
            const double* products = m_transformer.products(block, pattern);
            const double* means = block.means.data();
            const double* spreads = block.spreads.data();
            const double twice = 2 * m_length;
            const double sum = m_length * pattern.means[0];
            const double weight = twice / std::sqrt(pattern.spreads[0]);
            const double ofProducts =
                m_transformer.productRounding() * std::sqrt(block.energy * pattern.energy) * weight;
            const double ofSpread = m_transformer.spreadRounding() * twice * block.energy;
            const double ofPattern = m_transformer.spreadRounding() * twice * pattern.energy / pattern.spreads[0];
            for (std::size_t j = 0; j < distances.size(); ++j) {
                const double inverse = 1 / std::sqrt(spreads[j]);
                const double distance = std::sqrt(twice - (products[j] - means[j] * sum) * inverse * weight);
                const double error = (ofSpread * inverse + ofProducts) * inverse + ofPattern;
                distances[j] = error < shapeSlack * distance ? distance : distances[j];
            }
        }
        for (const RowRange range : block.constant) {
            std::ranges::fill(distances.subspan(range.begin, range.size()), pattern.constant.empty() ? root : 0);
        }
    }

    /// d² = both spreads − twice the centred products + m·(the gap of the means)², in the block's unit.
    void provePlain(const Spectrum& block, const Spectrum& pattern, std::span<double> distances) {
        const double* products = m_transformer.products(block, pattern);
        const double* means = block.means.data();
        const double* spreads = block.spreads.data();
        const double length = m_length;
        const double unit = 1 / block.scale;
        const double ratio = block.scale / pattern.scale;
        const double mean = pattern.means[0] * ratio;
        const double spread = pattern.spreads[0] * ratio * ratio;
        const double offset = block.centre - pattern.centre * ratio - mean;
        const double error = (m_transformer.productRounding() + 2 * m_transformer.spreadRounding()) *
                             (block.energy + pattern.energy * ratio * ratio);
        const double least = std::max(error / plainSlack, minTrustedSquares);
        for (std::size_t j = 0; j < distances.size(); ++j) {
            const double gap = offset + means[j];
            const double squares =
                spreads[j] + spread - 2 * (products[j] * ratio - length * means[j] * mean) + length * gap * gap;
            // Rounding alone must not make the largest finite distance infinite.
            const double root = std::sqrt(squares);
            const double distance = std::min(root * unit, std::max(root * (1 - plainSlack) * unit, DBL_MAX));
            distances[j] = std::min(squares - least, 1e300 - squares) > 0 ? distance : distances[j];
        }
    }

    [[nodiscard]] std::int64_t measureDirectly(const Pattern& pattern, RowRange windows,
                                               std::span<double> distances) const {
        Repeats repeats(m_scan.m_series, m_window, !m_isPlain);
        std::int64_t measured = 0;
        double distance = 0;
        for (std::int64_t at = windows.begin; at < windows.end; ++at) {
            if (!std::isnan(distances[at])) {
                continue;
            }
            if (!repeats.goOnAt(at)) {
                throwIfStopped(m_scan.m_stop);
                double slack = 0;
                distance = distanceTo(pattern, m_scan.m_series.subspan(at, m_window), slack);
                repeats.startAt(at, slack);
                ++measured;
            }
            distances[at] = distance;
        }
        return measured;
    }

    /// Sets `slack` to how far each value could move without spoiling the distance, unless the squares are out of
    /// range.
    double distanceTo(const Pattern& pattern, std::span<const double> window, double& slack) const {
        using Values = Eigen::Map<const Eigen::ArrayXd>;
        const Values values(window.data(), m_window);
        const double mean = m_isPlain ? 0 : (values - window[0]).mean();
        const double squares = m_isPlain ? (values - Values(pattern.values.data(), m_window)).square().sum()
                                         : (values - window[0] - mean).square().sum();
        if (!(squares > minTrustedSquares && std::isfinite(squares))) {
            return windowDistance(pattern.values, window, m_scan.m_metric);
        }
        const double deviation = std::sqrt(squares / m_length);
        if (m_isPlain) {
            slack = plainSlack * deviation;
            return std::sqrt(squares);
        }
        slack = shapeSlack * deviation / (2 * std::sqrt(m_length));
        return ((values - window[0] - mean) * (1 / deviation) - Values(pattern.shape.data(), m_window)).matrix().norm();
    }

    const FftScan& m_scan;
    std::int64_t m_window;
    double m_length;
    bool m_isPlain;
    Transformer m_transformer;
    Spectrum m_block;
};

bool FftScan::suits(std::int64_t window, Metric metric) {
    return window >= (metric == Metric::Plain ? 384 : 160) && window <= 1 << 28; // Eigen counts in an int.
}

FftScan::FftScan(std::span<const double> series, std::int64_t window, Metric metric, kernels::cpu::ThreadPool& pool,
                 std::stop_token stop)
    : m_series(series), m_window(window), m_metric(metric), m_pool(pool), m_stop(std::move(stop)),
      m_size(fftSizeFor(window, std::ssize(series))), m_workers(pool.size()) {}

FftScan::~FftScan() = default;

std::int64_t FftScan::scan(std::span<const double> pattern, std::span<double> distances) {
    const std::int64_t perBlock = m_size - m_window + 1;
    const std::int64_t blocks = (std::ssize(distances) + perBlock - 1) / perBlock;
    m_blocks.resize(m_workers[0] ? blocks : 0);
    const auto workerOf = [this](int thread) -> Worker& {
        if (!m_workers[thread]) {
            m_workers[thread] = std::make_unique<Worker>(*this);
        }
        return *m_workers[thread];
    };
    const Pattern prepared = workerOf(0).patternOf(pattern);
    std::atomic<std::int64_t> measured = 0;
    m_pool.run(blocks, [&](std::int64_t block, int thread) {
        const RowRange windows{block * perBlock, std::min((block + 1) * perBlock, std::ssize(distances))};
        std::ranges::fill(distances.subspan(windows.begin, windows.size()), absent);
        measured +=
            workerOf(thread).measure(prepared, windows, distances, m_blocks.empty() ? nullptr : &m_blocks[block]);
    });
    return measured;
}

} // namespace refrain
