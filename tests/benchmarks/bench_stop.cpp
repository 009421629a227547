// Times how long a profile takes to return its best so far after Stop.
//
//     bench_stop LENGTH WINDOW [NEIGHBOURS]
#include "engine/profile/ComputeProfile.h"
#include "engine/profile/GpuStart.h"
#include "engine/series/samples/BenchSeries.h"

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <exception>
#include <future>
#include <string>
#include <thread>

namespace {

using namespace refrain;
using Clock = std::chrono::steady_clock;

void timeStop(const ProfileRequest& request, std::chrono::milliseconds after) {
    std::stop_source stop;
    std::future<ProfileResult> running =
        std::async(std::launch::async, [&] { return computeProfile(request, {}, stop.get_token()); });
    std::this_thread::sleep_for(after);
    const Clock::time_point asked = Clock::now();
    stop.request_stop();
    const ProfileResult result = running.get();
    const std::chrono::duration<double, std::milli> waited = Clock::now() - asked;
    fmt::print("{}, stopped after {} ms: {}\n", result.plan.variant.id, after.count(),
               result.complete ? "already complete" : fmt::format("{:.0f} ms", waited.count()));
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 3 && argc != 4) {
        std::fputs("Usage: bench_stop LENGTH WINDOW [NEIGHBOURS]\n", stderr);
        return 2;
    }
    const std::vector<double> series = generateBenchSeries(BenchKind::Walk, std::stoll(argv[1]));
    ProfileRequest request;
    request.window = std::stoll(argv[2]);
    if (argc == 4) {
        request.spec = {ProfileKind::KNearest, Metric::Normalised, std::stoi(argv[3])};
    }
    request.series = std::span(series).first(std::min<std::size_t>(series.size(), 4 * request.window));
    ignoreGpuStart();
    computeProfile(request); // Starts the driver, which nothing can interrupt.
    request.series = series;
    for (const int milliseconds : {1, 30, 100, 300, 1000, 3000}) {
        timeStop(request, std::chrono::milliseconds(milliseconds));
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
