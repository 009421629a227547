#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace refrain::kernels::cpu {

/// Threads that live as long as a join, so that its many short parallel loops do not each start their own.
class ThreadPool {
public:
    using Task = std::function<void(std::int64_t item, int thread)>;

    /// The calling thread counts as one.
    explicit ThreadPool(int threads);

    [[nodiscard]] int size() const { return static_cast<int>(m_workers.size()) + 1; }

    /// Runs `task` on 0 .. items - 1, and waits. The first exception ends the loop and is thrown here.
    void run(std::int64_t items, const Task& task);

private:
    void serve(const std::stop_token& stop, int thread);
    void takeItems(int thread);

    std::mutex m_mutex;
    std::condition_variable_any m_started;
    std::condition_variable m_finished;
    const Task* m_task = nullptr;
    std::int64_t m_items = 0;
    std::atomic<std::int64_t> m_nextItem = 0;
    std::uint64_t m_loopNumber = 0;
    int m_busyWorkers = 0;
    std::exception_ptr m_failure;
    std::vector<std::jthread> m_workers;
};

} // namespace refrain::kernels::cpu
