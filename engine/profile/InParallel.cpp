#include "engine/profile/InParallel.h"

#include "kernels/cpu/ThreadPool.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

namespace refrain {

void inParallel(const Task& task, std::int64_t items, std::int64_t rows,
                const std::function<void(std::int64_t item, const Task& each)>& work, std::span<const double> costs) {
    constexpr std::int64_t memoryPerRow = 256; // A few times what a row takes.
    const std::int64_t memory = task.job.memoryLimit > 0 ? task.job.memoryLimit : kernels::cpuDevice().memoryBytes;
    const std::int64_t maxRowsAtOnce = std::max<std::int64_t>(memory / memoryPerRow, 1 << 25);
    const int threads = task.threadCount();
    const auto atOnce = static_cast<int>(
        std::min({std::int64_t{threads}, std::max<std::int64_t>(items, 1), maxRowsAtOnce / (rows + 1) + 1}));
    std::mutex mutex;
    std::vector<std::string> notices;
    const auto onNotice = [&](const std::string& notice) {
        const std::lock_guard lock(mutex);
        if (std::ranges::count(notices, notice) == 0) {
            notices.push_back(notice);
        }
    };
    std::atomic<int> share = threads / atOnce;
    Task each{task.device, share, {}, task.stop, onNotice};
    each.threadShare = &share;
    each.job.memoryLimit = task.job.memoryLimit;

    const double whole = costs.empty() ? static_cast<double>(items) : std::reduce(costs.begin(), costs.end());
    std::atomic<double> done = 0;
    std::int64_t left = items;
    kernels::cpu::ThreadPool(atOnce).run(items, [&](std::int64_t item, int thread) {
        (thread == 0 ? task : each).advance(done / whole);
        work(item, each);
        done += costs.empty() ? 1 : costs[item];
        const std::lock_guard lock(mutex);
        if (--left; left > 0 && left < atOnce) {
            share = static_cast<int>(threads / left);
        }
    });
    if (task.onNotice) {
        std::ranges::for_each(notices, task.onNotice);
    }
}

} // namespace refrain
