// A random network and signal, and the network's equations in plain double precision.
#pragma once

#include "kernels/forecast/Network.h"

namespace refrain::test {

namespace net = kernels::forecast;

/// Irregular and repeated times, missing targets, features beyond their limit, and two time constants at the clamp.
struct NetworkCase {
    static constexpr int clampedChannel = 5; ///< And the next.

    explicit NetworkCase(std::int64_t rows = 600, std::array<int, net::branches> branchSizes = {43, 43, 42});

    [[nodiscard]] std::unique_ptr<net::Network> open(const kernels::Device& device,
                                                     const net::NetworkOptions& options = {}) const;

    /// With starts from before the first row to past the last.
    [[nodiscard]] std::vector<net::TrainingStep> steps(int count, std::uint64_t seed) const;

    [[nodiscard]] std::vector<double> referenceOutputs(std::span<const double> weights, std::int64_t start) const;
    [[nodiscard]] double referenceLoss(std::span<const double> weights, const net::TrainingStep& step) const;

    net::Wiring wiring;
    std::vector<float> parameters;
    std::vector<float> values;
    std::vector<float> elapsed;
    std::vector<float> targets;
};

} // namespace refrain::test
