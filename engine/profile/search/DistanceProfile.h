// The distance profile of Yeh et al., "Matrix Profile I: All Pairs Similarity Joins for Time Series" (2016): the
// distance from one pattern to every window of a series. A short pattern is summed directly, and a long one goes to
// FftScan.
#pragma once

#include "engine/profile/Task.h"

#include <cmath>
#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace refrain {

namespace kernels::cpu {
class ThreadPool;
}

class FftScan;

/// The accuracy of a matrix profile's distances.
inline constexpr double distanceTolerance = 1e-5;

/// Below this a sum of squares may have lost terms to underflow.
inline constexpr double minTrustedSquares = 1e-250;

/// Ordered by distance, and then by position.
struct Neighbour {
    double distance = HUGE_VAL;
    std::int64_t position = noNeighbour;

    auto operator<=>(const Neighbour&) const = default;
};

/// Between two windows of one length, from the definition. Infinite when either holds a missing value.
double windowDistance(std::span<const double> a, std::span<const double> b, Metric metric = Metric::Normalised);

/// The same with each window's mean removed, so that size counts and level does not. NaN when a value is missing.
double centredDistance(std::span<const double> a, std::span<const double> b);

/// Of a window about its mean.
double centredSquares(std::span<const double> values);

/// By that distance, for a series that grows: its owner keeps the centredSquares() of each window. The search goes
/// from the last window backwards, and ends once one is within `enough`.
Neighbour nearestCentred(std::span<const double> series, std::span<const double> squares,
                         std::span<const double> pattern, double enough);

/// Prepares a series once, at the first of many scans. A scan is exact, and runs on all of the task's threads.
class DistanceProfile {
public:
    /// `series` must outlive the profile.
    DistanceProfile(std::span<const double> series, std::int64_t window, Metric metric, const Task& task);
    ~DistanceProfile();

    DistanceProfile(const DistanceProfile&) = delete;
    DistanceProfile& operator=(const DistanceProfile&) = delete;

    [[nodiscard]] std::int64_t windows() const { return std::ssize(m_series) - m_window + 1; }
    [[nodiscard]] std::span<const double> windowAt(std::int64_t position) const {
        return m_series.subspan(static_cast<std::size_t>(position), static_cast<std::size_t>(m_window));
    }

    /// One distance a window, infinite where a value is missing. `pattern` is one window long.
    void scan(std::span<const double> pattern, std::vector<double>& distances);

    /// The same as correlations, for the normalised metric and short windows. A window with no shape has 0.
    void correlate(std::span<const double> pattern, std::vector<double>& correlations);

    /// By normalised distance, the `allowed` windows within `radius` of the one at `position`: nearest first, and at
    /// least the nearest `count`. Most windows are dismissed without a scan, by the series' `matrixProfile` or a few
    /// points.
    [[nodiscard]] std::vector<Neighbour> nearestWithin(std::int64_t position, double radius, std::size_t count,
                                                       const std::vector<bool>& allowed,
                                                       std::span<const double> matrixProfile);

private:
    kernels::cpu::ThreadPool& pool();
    void prepare();
    void inBlocks(const std::function<void(std::size_t first, std::size_t count)>& work);
    void measureWindows();
    void scanPlain(std::span<const double> pattern, std::span<double> distances);
    void scanShapes(std::span<const double> pattern, std::span<double> distances);

    std::span<const double> m_series;
    std::int64_t m_window;
    Metric m_metric;
    std::stop_token m_stop;
    int m_threads;
    std::unique_ptr<kernels::cpu::ThreadPool> m_pool;
    std::unique_ptr<FftScan> m_fft;
    double m_scale = 1;
    std::vector<double> m_scaled;
    std::vector<double> m_inverseDeviation; ///< 0 when constant, NaN when missing, negative when too small to trust.
};

} // namespace refrain
