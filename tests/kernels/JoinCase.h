// One input for the backend checks.
#pragma once

#include "engine/profile/ComputeProfile.h"
#include "kernels/api/Join.h"
#include "tests/support/BruteForce.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

/// Fails with the variant's id and the fault, when there is one.
#define VERIFY_NO_FAULT(variant, fault)                                                                                \
    do {                                                                                                               \
        const std::string found = (fault);                                                                             \
        QVERIFY2(found.empty(), ((variant).id + ": " + found).c_str());                                                \
    } while (false)

namespace refrain::test {

inline bool haveSameDistances(const Profile& some, const Profile& other, Metric metric = Metric::Normalised) {
    const auto agree = [metric](double a, double b) {
        // As in DistanceMatrix: a plain distance near the smallest double has few bits.
        return a == b || std::abs(a - b) <= (metric == Metric::Plain ? 1e-6 * std::min(a, b) + 1e-313 : exactTolerance);
    };
    constexpr auto distance = &kernels::MatrixSummary::Cell::distance;
    return std::ranges::equal(some.distance, other.distance, agree) &&
           std::ranges::equal(some.summary.cells, other.summary.cells, agree, distance, distance);
}

struct Case {
    std::vector<double> series;
    std::optional<std::vector<double>> other;
    std::int64_t window = 0;

    [[nodiscard]] std::optional<std::span<const double>> against() const {
        return other ? std::optional<std::span<const double>>(*other) : std::nullopt;
    }
    [[nodiscard]] kernels::JoinProblem problem() const { return {series, against(), window}; }
    [[nodiscard]] BruteForce reference() const { return {series, against(), window}; }

    [[nodiscard]] ProfileResult solve(const kernels::Variant& variant, const ProfileSpec& spec = {},
                                      int blockSize = 0) const {
        return computeProfile(
            {series, against(), window, DeviceChoice::Auto, variant.id, 0, spec, std::nullopt, blockSize});
    }

    [[nodiscard]] std::int64_t allowedPairs() const {
        const std::int64_t windows = std::ssize(series) - window + 1;
        const std::int64_t diagonals = std::max<std::int64_t>(windows - (window + 3) / 4 - 1, 0);
        return other ? windows * (std::ssize(*other) - window + 1) : diagonals * (diagonals + 1) / 2;
    }

    /// Beyond the answer: every pair is counted once, and no screening error passed its bound.
    [[nodiscard]] std::string faultIn(const ProfileResult& result, BruteForce& truth, std::int64_t step = 1) const {
        if (result.paths.totalPairs() != allowedPairs()) {
            return "counted " + std::to_string(result.paths.totalPairs()) + " of " + std::to_string(allowedPairs()) +
                   " pairs";
        }
        if (!(result.paths.worstBoundUse < 1)) {
            return "a screening error was " + std::to_string(result.paths.worstBoundUse) + " times its bound";
        }
        return truth.faultIn(result.profile, step);
    }
};

} // namespace refrain::test
