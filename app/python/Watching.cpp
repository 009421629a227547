#include "app/python/Watching.h"

#include "engine/core/Errors.h"
#include "engine/profile/ProfileCache.h"

#include <atomic>
#include <future>
#include <mutex>

namespace refrain::python {

std::vector<std::string> Watching::run(const nb::callable& onProgress,
                                       const std::function<void(const Task&)>& work) const {
    constexpr std::chrono::milliseconds timeBetweenLooks{50};
    std::stop_source stop;
    std::atomic<double> fraction = 0;
    std::mutex mutex;
    std::vector<std::string> notices;
    const Task task{.device = device,
                    .threads = threads,
                    .onProgress = [&](const Progress& progress) { fraction = progress.fraction; },
                    .stop = stop.get_token(),
                    .onNotice =
                        [&](const std::string& notice) {
                            const std::lock_guard lock(mutex);
                            notices.push_back(notice);
                        },
                    .job = {.workers = workers},
                    .profiles = std::make_shared<ProfileCache>()};
    std::future<void> done = std::async(std::launch::async, [&] { work(task); });
    const auto isDone = [&] {
        const nb::gil_scoped_release released;
        return done.wait_for(timeBetweenLooks) == std::future_status::ready;
    };
    try {
        while (!isDone()) {
            if (PyErr_CheckSignals() != 0) {
                throw nb::python_error();
            }
            onProgress(fraction.load());
        }
    } catch (...) {
        stop.request_stop();
        const nb::gil_scoped_release released;
        done.wait();
        throw;
    }
    done.get();
    onProgress(1.0);
    return notices;
}

void bindWatching(nb::module_& module) {
    nb::class_<Watching>(module, "Where")
        .def(nb::new_([](std::string_view device, int threads, std::vector<std::string> workers) {
            if (device != "auto" && device != "cpu" && device != "gpu") {
                throw InputError(R"(The device must be "auto", "cpu" or "gpu".)");
            }
            if (threads < 0 || threads > 4096) {
                throw InputError("The threads must be from 1 to 4096, or 0 for every core.");
            }
            return Watching{device == "auto" ? DeviceChoice::Auto
                                             : (device == "cpu" ? DeviceChoice::Cpu : DeviceChoice::Gpu),
                            threads, std::move(workers)};
        }));
}

} // namespace refrain::python
