// The reference: every pair of windows compared from the definition. It shares no code with the kernels.
#pragma once

#include "kernels/api/Profile.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace refrain::test {

inline constexpr double exactTolerance = 1e-5;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Every window of a series, z-normalised in extended precision.
class ReferenceWindows {
public:
    enum class Kind { Ordinary, Constant, Missing };

    ReferenceWindows(std::span<const double> series, std::int64_t window);

    [[nodiscard]] std::int64_t count() const { return std::ssize(m_kinds); }
    [[nodiscard]] Kind kind(std::int64_t i) const { return m_kinds[i]; }
    [[nodiscard]] std::span<const double> samples(std::int64_t i) const {
        return std::span(m_samples).subspan(i * m_window, m_window);
    }

private:
    std::int64_t m_window;
    std::vector<Kind> m_kinds;
    std::vector<double> m_samples;
};

class BruteForce {
public:
    BruteForce(std::span<const double> series, std::optional<std::span<const double>> against, std::int64_t window);

    /// Infinite for a pair that is not allowed. May give up, with some larger value, once it is above `limit`.
    [[nodiscard]] double distance(std::int64_t i, std::int64_t j, double limit = 1e100) const;

    /// Computed on first use.
    [[nodiscard]] double nearest(std::int64_t i);

    /// Empty when each distance is within tolerance of the truth and its index attains it; otherwise the first fault.
    /// With `step` above 1, the search for a nearer neighbour is made for every `step`-th window only.
    [[nodiscard]] std::string faultIn(const kernels::Profile& profile, std::int64_t step = 1);

    /// The same, for a profile that may not have found the nearest neighbours yet.
    [[nodiscard]] std::string faultInPartial(const kernels::Profile& profile) const;

private:
    [[nodiscard]] const ReferenceWindows& columns() const { return m_other ? *m_other : m_rows; }

    std::int64_t m_window;
    ReferenceWindows m_rows;
    std::optional<ReferenceWindows> m_other;
    std::vector<double> m_nearest;
};

} // namespace refrain::test
