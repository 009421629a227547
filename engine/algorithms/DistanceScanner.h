// The distance from one pattern to every window of a series, under the conventions of the profile.
#pragma once

#include "engine/algorithms/Task.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace refrain {

namespace kernels::cpu {
class ThreadPool;
}

/// Between two windows of one length, from the definition. Infinite when either holds a missing value.
double windowDistance(std::span<const double> a, std::span<const double> b, Metric metric = Metric::Normalised);

/// Prepares a series once for many scans. A scan is exact, and takes n·m multiply-adds on all of the task's threads.
class DistanceScanner {
public:
    /// `series` must outlive the scanner.
    DistanceScanner(std::span<const double> series, std::int64_t window, Metric metric, const Task& task);
    ~DistanceScanner();

    DistanceScanner(const DistanceScanner&) = delete;
    DistanceScanner& operator=(const DistanceScanner&) = delete;

    [[nodiscard]] std::int64_t windows() const { return std::ssize(m_series) - m_window + 1; }
    [[nodiscard]] std::span<const double> windowAt(std::int64_t position) const {
        return m_series.subspan(static_cast<std::size_t>(position), static_cast<std::size_t>(m_window));
    }

    /// One distance a window, infinite where a value is missing. `pattern` is one window long.
    void scan(std::span<const double> pattern, std::vector<double>& distances);

private:
    void inBlocks(const std::function<void(std::size_t first, std::size_t count)>& work);
    void measureWindows();
    void scanPlain(std::span<const double> pattern, std::span<double> distances);
    void scanShapes(std::span<const double> pattern, std::span<double> distances);

    std::span<const double> m_series;
    std::int64_t m_window;
    Metric m_metric;
    std::stop_token m_stop;
    std::unique_ptr<kernels::cpu::ThreadPool> m_pool;
    double m_scale = 1;
    std::vector<double> m_scaled;
    std::vector<double> m_inverseDeviation; ///< 0 when constant, NaN when missing, negative when too small to trust.
};

} // namespace refrain
