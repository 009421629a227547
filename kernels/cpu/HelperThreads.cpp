#include "kernels/cpu/HelperThreads.h"

#include "kernels/api/Device.h"

#include <algorithm>

namespace refrain::kernels::cpu {

void runOnHelpers(int threads, std::int64_t items, const ThreadPool::Task& task) {
    struct Helpers {
        std::mutex mutex;
        ThreadPool pool{std::min(cpuDevice().cores, mostHelperThreads)};
    };
    threads = threads > 0 ? threads : cpuDevice().cores;
    if (items > 1 && threads >= std::min(cpuDevice().cores, mostHelperThreads)) {
        // Never destroyed: a forked child would wait at its exit for threads that it does not have.
        static auto* const helpers = new Helpers;
        if (const std::unique_lock lock(helpers->mutex, std::try_to_lock); lock) {
            helpers->pool.run(items, task);
            return;
        }
    }
    ThreadPool(static_cast<int>(std::min<std::int64_t>({threads, items, mostHelperThreads}))).run(items, task);
}

} // namespace refrain::kernels::cpu
