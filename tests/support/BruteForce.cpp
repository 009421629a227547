#include "tests/support/BruteForce.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace refrain::test {
namespace {

bool agree(double a, double b) {
    return a == b || std::abs(a - b) <= exactTolerance;
}

void normalise(std::span<const double> values, std::span<double> out) {
    const auto length = static_cast<long double>(values.size());
    const long double origin = values[0];
    long double mean = 0;
    for (const double value : values) {
        mean += value - origin;
    }
    mean /= length;
    long double squares = 0;
    for (const double value : values) {
        squares += (value - origin - mean) * (value - origin - mean);
    }
    const long double inverseDeviation = 1 / std::sqrt(squares / length);
    for (std::size_t t = 0; t < values.size(); ++t) {
        out[t] = static_cast<double>((values[t] - origin - mean) * inverseDeviation);
    }
}

} // namespace

ReferenceWindows::ReferenceWindows(std::span<const double> series, std::int64_t window)
    : m_window(window), m_kinds(series.size() - window + 1, Kind::Ordinary), m_samples(m_kinds.size() * window) {
    for (std::int64_t i = 0; i < count(); ++i) {
        const auto values = series.subspan(i, window);
        if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
            m_kinds[i] = Kind::Missing;
        } else if (std::ranges::max(values) == std::ranges::min(values)) {
            m_kinds[i] = Kind::Constant; // Left as zeros, which is sqrt(window) from any Ordinary window.
        } else {
            normalise(values, std::span(m_samples).subspan(i * window, window));
        }
    }
}

BruteForce::BruteForce(std::span<const double> series, std::optional<std::span<const double>> against,
                       std::int64_t window)
    : m_window(window), m_rows(series, window), m_nearest(m_rows.count(), -1) {
    if (against) {
        m_other.emplace(*against, window);
    }
}

double BruteForce::distance(std::int64_t i, std::int64_t j, double limit) const {
    using Kind = ReferenceWindows::Kind;
    const bool excluded = !m_other && std::abs(i - j) <= (m_window + 3) / 4;
    if (j < 0 || j >= columns().count() || excluded || m_rows.kind(i) == Kind::Missing ||
        columns().kind(j) == Kind::Missing) {
        return infinity;
    }
    const auto a = m_rows.samples(i);
    const auto b = columns().samples(j);
    constexpr std::int64_t lanes = 8;
    double sum = 0;
    std::int64_t t = 0;
    for (; t + lanes <= m_window && sum <= limit * limit; t += lanes) {
        double part = 0;
        for (std::int64_t lane = t; lane < t + lanes; ++lane) {
            part += (a[lane] - b[lane]) * (a[lane] - b[lane]);
        }
        sum += part;
    }
    for (; t < m_window && sum <= limit * limit; ++t) {
        sum += (a[t] - b[t]) * (a[t] - b[t]);
    }
    return std::sqrt(sum);
}

double BruteForce::nearest(std::int64_t i) {
    if (m_nearest[i] < 0) {
        m_nearest[i] = infinity;
        for (std::int64_t j = 0; j < columns().count(); ++j) {
            m_nearest[i] = std::min(m_nearest[i], distance(i, j, m_nearest[i]));
        }
    }
    return m_nearest[i];
}

std::string BruteForce::faultInPartial(const kernels::Profile& profile) const {
    if (std::ssize(profile.distance) != m_rows.count() || std::ssize(profile.index) != m_rows.count()) {
        return fmt::format("{} distances and {} indices for {} windows", profile.distance.size(), profile.index.size(),
                           m_rows.count());
    }
    for (std::int64_t i = 0; i < m_rows.count(); ++i) {
        const double attained = distance(i, profile.index[i]);
        if (!agree(attained, profile.distance[i]) || std::isinf(attained) != (profile.index[i] == -1)) {
            return fmt::format("window {} reports {} to window {}, which is {} away", i, profile.distance[i],
                               profile.index[i], attained);
        }
    }
    return {};
}

std::string BruteForce::faultIn(const kernels::Profile& profile, std::int64_t step) {
    if (std::string fault = faultInPartial(profile); !fault.empty()) {
        return fault;
    }
    for (std::int64_t i = 0; i < m_rows.count(); i += step) {
        if (!agree(nearest(i), profile.distance[i])) {
            return fmt::format("window {} reports {} to window {}, but its nearest is {} away", i, profile.distance[i],
                               profile.index[i], nearest(i));
        }
    }
    return {};
}

} // namespace refrain::test
