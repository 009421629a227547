#include "kernels/cpu/ThreadPool.h"

#include <utility>

namespace refrain::kernels::cpu {

ThreadPool::ThreadPool(int threads) {
    for (int thread = 1; thread < threads; ++thread) {
        m_workers.emplace_back([this, thread](const std::stop_token& stop) { serve(stop, thread); });
    }
}

void ThreadPool::run(std::int64_t items, const Task& task) {
    if (items == 1) {
        task(0, 0);
        return;
    }
    std::unique_lock lock(m_mutex);
    m_task = &task;
    m_items = items;
    m_nextItem = 0;
    ++m_loopNumber;
    lock.unlock();
    m_started.notify_all();
    takeItems(0);
    lock.lock();
    m_finished.wait(lock, [this] { return m_busyWorkers == 0; });
    m_task = nullptr;
    if (m_failure) {
        std::rethrow_exception(std::exchange(m_failure, nullptr));
    }
}

void ThreadPool::serve(const std::stop_token& stop, int thread) {
    std::uint64_t lastLoop = 0;
    std::unique_lock lock(m_mutex);
    while (m_started.wait(lock, stop, [&] { return m_task != nullptr && m_loopNumber != lastLoop; })) {
        lastLoop = m_loopNumber;
        ++m_busyWorkers;
        lock.unlock();
        takeItems(thread);
        lock.lock();
        if (--m_busyWorkers == 0) {
            m_finished.notify_one();
        }
    }
}

void ThreadPool::takeItems(int thread) {
    try {
        for (std::int64_t item = m_nextItem++; item < m_items; item = m_nextItem++) {
            (*m_task)(item, thread);
        }
    } catch (...) {
        m_nextItem = m_items;
        const std::lock_guard lock(m_mutex);
        m_failure = m_failure ? m_failure : std::current_exception();
    }
}

} // namespace refrain::kernels::cpu
