#pragma once

#include <stop_token>
#include <thread>

namespace refrain::cli {

/// Turns Ctrl-C and SIGTERM into a stop request, so that the work can clean up after itself. If the work is stuck,
/// on a pipe for instance, another Ctrl-C a second or more later ends the program at once.
class InterruptWatcher {
public:
    InterruptWatcher();

    [[nodiscard]] std::stop_token token() const { return m_source.get_token(); }

private:
    void watch(const std::stop_token& finished);

    std::stop_source m_source;
    std::jthread m_thread;
};

} // namespace refrain::cli
