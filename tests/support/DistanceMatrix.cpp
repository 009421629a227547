#include "tests/support/DistanceMatrix.h"

#include "tests/support/BruteForce.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace refrain::test {
namespace {

using kernels::ProfileKind;

constexpr double notAPair = std::numeric_limits<double>::quiet_NaN();

std::vector<bool> missingWindows(std::span<const double> series, std::int64_t window) {
    std::vector<bool> missing;
    for (std::int64_t i = 0; i + window <= std::ssize(series); ++i) {
        missing.push_back(
            !std::ranges::all_of(series.subspan(i, window), [](double value) { return std::isfinite(value); }));
    }
    return missing;
}

double plainDistance(const double* a, const double* b, std::int64_t window) {
    long double sum = 0;
    for (std::int64_t t = 0; t < window; ++t) {
        const long double difference = static_cast<long double>(a[t]) - b[t];
        sum += difference * difference;
    }
    const long double distance = std::sqrt(sum);
    return distance > std::numeric_limits<double>::max() ? infinity : static_cast<double>(distance);
}

} // namespace

struct DistanceMatrix::Check {
    const DistanceMatrix& matrix;
    const kernels::Profile& profile;
    const kernels::ProfileSpec& spec;
    bool exact;
    bool isDraft; ///< Its neighbours may be farther than the nearest.

    [[nodiscard]] double correlation(double distance) const {
        return kernels::correlationAt(distance, static_cast<double>(matrix.m_window));
    }

    [[nodiscard]] bool agree(double a, double b) const {
        if (spec.metric == kernels::Metric::Plain && !std::isnan(a) && !std::isnan(b)) {
            // A distance within tolerance of the largest double may overflow, and one near the smallest has few bits.
            constexpr double largest = std::numeric_limits<double>::max();
            return std::abs(std::min(a, largest) - std::min(b, largest)) <=
                   (exact ? 1e-6 : 1e-2) * std::min(b, largest) + 1e-313;
        }
        if (std::isinf(a) || std::isinf(b)) {
            return a == b;
        }
        return exact ? std::abs(a - b) <= exactTolerance : std::abs(correlation(a) - correlation(b)) <= 1e-3;
    }

    [[nodiscard]] double allowed(std::int64_t i, std::int64_t j) const {
        const bool wrongSide =
            (spec.kind == ProfileKind::Left && j >= i) || (spec.kind == ProfileKind::Right && j <= i);
        return wrongSide ? notAPair : matrix.at(i, j);
    }

    [[nodiscard]] double limit() const {
        if (!spec.threshold || spec.metric == kernels::Metric::Plain) {
            return spec.threshold.value_or(infinity);
        }
        return std::sqrt(2 * static_cast<double>(matrix.m_window) * (1 - *spec.threshold));
    }

    [[nodiscard]] std::string neighbours() const {
        const std::int64_t k = spec.kind == ProfileKind::KNearest ? spec.neighbours : 1;
        const bool indexed = spec.kind != ProfileKind::NearestDistance;
        if (profile.neighbours != k || std::ssize(profile.distance) != k * matrix.m_rows ||
            std::ssize(profile.index) != (indexed ? k * matrix.m_rows : 0)) {
            return "the profile has the wrong size";
        }
        std::vector<double> nearest;
        for (std::int64_t i = 0; i < matrix.m_rows; ++i) {
            nearest.assign(k, infinity);
            for (std::int64_t j = 0; j < matrix.m_columns; ++j) {
                if (const double distance = allowed(i, j); distance < nearest.back()) {
                    nearest.pop_back();
                    nearest.insert(std::ranges::upper_bound(nearest, distance), distance);
                }
            }
            for (std::int64_t rank = 0; rank < k; ++rank) {
                const double reported = profile.distance[i * k + rank];
                const double truth = nearest[rank];
                // A neighbour at the threshold itself may fall on either side.
                const bool mayBeIn = truth <= limit() || agree(truth, limit());
                const bool mayBeOut = truth > limit() || agree(truth, limit());
                if (!((isDraft && reported > truth) || (mayBeIn && agree(reported, truth)) ||
                      (mayBeOut && std::isinf(reported)))) {
                    return fmt::format("neighbour {} of window {} is reported at {} but is at {}", rank, i, reported,
                                       truth);
                }
                if (indexed && !attains(i, std::span(profile.index).subspan(i * k, rank + 1), reported)) {
                    return fmt::format("index {} of window {} is repeated, or not {} away", profile.index[i * k + rank],
                                       i, reported);
                }
            }
        }
        return {};
    }

    /// For the last of `indices`.
    [[nodiscard]] bool attains(std::int64_t i, std::span<const std::int64_t> indices, double distance) const {
        const std::int64_t j = indices.back();
        return j == kernels::noNeighbour ? std::isinf(distance)
                                         : std::ranges::count(indices, j) == 1 && agree(distance, allowed(i, j));
    }

    [[nodiscard]] std::string sums() const {
        if (std::ssize(profile.sum) != matrix.m_rows || !profile.distance.empty()) {
            return "the profile has the wrong size";
        }
        const double threshold = spec.threshold.value_or(0);
        const double each = exact ? 1e-7 : 1e-3;
        for (std::int64_t i = 0; i < matrix.m_rows; ++i) {
            double sum = 0;
            double slack = 0;
            for (std::int64_t j = 0; j < matrix.m_columns; ++j) {
                const double value = correlation(matrix.at(i, j));
                sum += value > threshold ? value : 0;
                slack +=
                    (value > threshold - each ? each : 0) + (std::abs(value - threshold) <= each ? std::abs(value) : 0);
            }
            if (matrix.m_rowIsMissing[i] ? !std::isnan(profile.sum[i]) : !(std::abs(profile.sum[i] - sum) <= slack)) {
                return fmt::format("the sum of window {} is reported as {} but is {}", i, profile.sum[i], sum);
            }
        }
        return {};
    }

    [[nodiscard]] std::string summary() const {
        const kernels::MatrixSummary& grid = profile.summary;
        if (grid.rows != std::min<std::int64_t>(spec.summaryRows, matrix.m_rows) ||
            grid.columns != std::min<std::int64_t>(spec.summaryColumns, matrix.m_columns) ||
            std::ssize(grid.cells) != grid.rows * grid.columns) {
            return "the grid has the wrong size";
        }
        const auto cellOf = [&](std::int64_t i, std::int64_t j) {
            return i * grid.rows / matrix.m_rows * grid.columns + j * grid.columns / matrix.m_columns;
        };
        std::vector<double> nearest(grid.cells.size(), infinity);
        for (std::int64_t i = 0; i < matrix.m_rows; ++i) {
            for (std::int64_t j = 0; j < matrix.m_columns; ++j) {
                double& best = nearest[cellOf(i, j)];
                best = matrix.at(i, j) < best ? matrix.at(i, j) : best;
            }
        }
        for (std::int64_t at = 0; at < std::ssize(nearest); ++at) {
            const auto& cell = grid.cells[at];
            const bool attained = std::isinf(cell.distance)
                                      ? cell.position == -1 && cell.index == -1
                                      : cellOf(cell.position, cell.index) == at &&
                                            agree(cell.distance, matrix.at(cell.position, cell.index));
            if (!attained || !agree(cell.distance, nearest[at])) {
                return fmt::format("cell {} reports {} at ({}, {}), but its nearest pair is {} apart", at,
                                   cell.distance, cell.position, cell.index, nearest[at]);
            }
        }
        return {};
    }
};

DistanceMatrix::DistanceMatrix(std::span<const double> series, std::optional<std::span<const double>> against,
                               std::int64_t window, kernels::Metric metric)
    : m_window(window), m_rows(std::ssize(series) - window + 1),
      m_columns(std::ssize(against.value_or(series)) - window + 1), m_distances(m_rows * m_columns, notAPair),
      m_rowIsMissing(missingWindows(series, window)) {
    const std::span<const double> other = against.value_or(series);
    const std::vector<bool> columnIsMissing = missingWindows(other, window);
    const BruteForce normalised(series, against, window);
    for (std::int64_t i = 0; i < m_rows; ++i) {
        for (std::int64_t j = against ? 0 : i + (window + 3) / 4 + 1; j < m_columns; ++j) {
            if (m_rowIsMissing[i] || columnIsMissing[j]) {
                continue;
            }
            const double distance = metric == kernels::Metric::Plain ? plainDistance(&series[i], &other[j], window)
                                                                     : normalised.distance(i, j);
            m_distances[i * m_columns + j] = distance;
            if (!against) {
                m_distances[j * m_columns + i] = distance;
            }
        }
    }
}

double DistanceMatrix::at(std::int64_t i, std::int64_t j) const {
    return i < 0 || i >= m_rows || j < 0 || j >= m_columns ? notAPair : m_distances[i * m_columns + j];
}

std::string DistanceMatrix::faultIn(const kernels::Profile& profile, const kernels::ProfileSpec& spec,
                                    kernels::Precision precision) const {
    const Check check{*this, profile, spec, precision != kernels::Precision::Single,
                      precision == kernels::Precision::Draft};
    if (spec.kind == ProfileKind::Sum) {
        return check.sums();
    }
    return spec.kind == ProfileKind::Summary ? check.summary() : check.neighbours();
}

} // namespace refrain::test
