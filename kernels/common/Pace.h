// Sizes batches of work so that each takes a few hundredths of a second. That keeps Stop prompt on any device, and a
// display alive on the GPU that drives it.
#pragma once

#include <algorithm>
#include <chrono>

namespace refrain::kernels {

class Pace {
public:
    explicit Pace(double firstBatch) : Pace(firstBatch, firstBatch / 16) {}
    Pace(double firstBatch, double smallest) : m_smallest(smallest), m_batch(firstBatch) {}

    [[nodiscard]] double batch() const { return m_batch; }

    template <typename Work>
    void time(double amount, const Work& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        record(amount, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }

    void record(double amount, double seconds) {
        const double fitting = amount * targetSeconds / std::max(seconds, 1e-6);
        // A small batch that was quick says nothing against a larger one.
        const double next = seconds < targetSeconds ? std::max(m_batch, std::min(fitting, 8 * amount)) : fitting;
        m_batch = std::max(next, m_smallest);
    }

private:
    static constexpr double targetSeconds = 0.03;

    double m_smallest;
    double m_batch;
};

} // namespace refrain::kernels
