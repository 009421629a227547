// The distance profile of a long pattern in n·log m steps, and still exact.
//
// An FFT gives the distances of one block of windows at a time, and each counts only if a bound on the rounding proves
// it. The bound grows with the block's largest values, so the windows beside a spike or a step get another FFT, of
// their own rows alone. What is left, such as the pattern's own repeats, is measured from the definition.
#pragma once

#include "engine/series/Rows.h"
#include "kernels/api/ProfileSpec.h"
#include "kernels/cpu/ThreadPool.h"

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

namespace refrain {

struct Spectrum;

class FftScan {
public:
    /// Whether this is faster than summing every window.
    static bool suits(std::int64_t window, kernels::Metric metric);

    /// `series` and `pool` must outlive the scan.
    FftScan(std::span<const double> series, std::int64_t window, kernels::Metric metric, kernels::cpu::ThreadPool& pool,
            std::stop_token stop);
    ~FftScan();

    /// `pattern` has no missing value. Returns how many windows were measured from the definition.
    std::int64_t scan(std::span<const double> pattern, std::span<double> distances);

private:
    class Worker;

    std::span<const double> m_series;
    std::int64_t m_window;
    kernels::Metric m_metric;
    kernels::cpu::ThreadPool& m_pool;
    std::stop_token m_stop;
    std::int64_t m_size; ///< Of an FFT.
    std::vector<std::unique_ptr<Worker>> m_workers;
    std::vector<Spectrum> m_blocks; ///< Kept from the second scan on, so that a single one needs little memory.
};

} // namespace refrain
