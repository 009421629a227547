#include "app/cli/Interrupt.h"

#include "app/cli/Console.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

namespace refrain::cli {
namespace {

using namespace std::chrono_literals;

// A handler may do little more than set a flag, so a thread passes it on.
std::atomic<bool> signalled = false;

void onSignal(int number) {
    signalled = true;
    std::signal(number, onSignal); // Windows resets the handler.
}

} // namespace

InterruptWatcher::InterruptWatcher() : m_thread([this](const std::stop_token& finished) { watch(finished); }) {
    std::signal(SIGINT, onSignal);
    std::signal(SIGTERM, onSignal);
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN); // A file size limit then fails the write, with a message and no litter.
#endif
}

void InterruptWatcher::watch(const std::stop_token& finished) {
    std::chrono::steady_clock::time_point firstSignal;
    while (!finished.stop_requested()) {
        if (signalled.exchange(false)) {
            const auto now = std::chrono::steady_clock::now();
            if (m_source.request_stop()) {
                firstSignal = now;
            } else if (now - firstSignal >= 1s) {
                std::_Exit(exitInterrupted);
            }
        }
        std::this_thread::sleep_for(10ms);
    }
}

} // namespace refrain::cli
