// The reference for every profile kind: the distance of each pair, from the definition.
#pragma once

#include "kernels/api/Profile.h"
#include "kernels/api/ProfileSpec.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace refrain::test {

class DistanceMatrix {
public:
    DistanceMatrix(std::span<const double> series, std::optional<std::span<const double>> against, std::int64_t window,
                   kernels::Metric metric);

    /// Empty when the profile keeps the contract of its kind and precision; otherwise the first fault.
    [[nodiscard]] std::string faultIn(const kernels::Profile& profile, const kernels::ProfileSpec& spec,
                                      kernels::Precision precision) const;

    /// NaN for a pair that does not count.
    [[nodiscard]] double at(std::int64_t i, std::int64_t j) const;

private:
    struct Check;

    std::int64_t m_window;
    std::int64_t m_rows;
    std::int64_t m_columns;
    std::vector<double> m_distances;
    std::vector<bool> m_rowIsMissing;
};

} // namespace refrain::test
