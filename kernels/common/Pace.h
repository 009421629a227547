// Sizes batches of work so that each takes a few hundredths of a second, which keeps Stop prompt on any device.
#pragma once

#include <algorithm>
#include <chrono>

namespace refrain::kernels {

class Pace {
public:
    explicit Pace(double firstBatch) : m_smallest(firstBatch / 16), m_batch(firstBatch) {}

    [[nodiscard]] double batch() const { return m_batch; }

    template <typename Work>
    void time(double amount, const Work& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        const double fitting = amount * targetSeconds / std::max(taken.count(), 1e-6);
        // A small batch that was quick says nothing against a larger one.
        const double next = taken.count() < targetSeconds ? std::max(m_batch, std::min(fitting, 8 * amount)) : fitting;
        m_batch = std::max(next, m_smallest);
    }

private:
    static constexpr double targetSeconds = 0.03;

    double m_smallest;
    double m_batch;
};

} // namespace refrain::kernels
