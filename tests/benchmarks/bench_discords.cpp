// Times the top ten discords of the workloads, with the search and from the profile, and compares the two lists.
//
//     bench_discords LENGTH REPEATS [plain] [cpu] [search-only] NAME...
#include "engine/profile/GpuStart.h"
#include "engine/profile/search/TopDiscords.h"
#include "engine/stats/Quantile.h"
#include "tests/benchmarks/Workloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>

namespace {

using namespace refrain;

struct Choices {
    int repeats = 1;
    ProfileSpec spec = {};
    Task task = {};
    bool withProfile = true;
};

double secondsFor(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void compare(const test::Workload& workload, const Choices& choices) {
    const std::vector<double> series = workload.make();
    if (std::ssize(series) < workload.window) {
        fmt::print("{:<15} skipped: the series is absent or too short\n", workload.name);
        return;
    }
    const DiscordJoin join{series, std::nullopt, workload.window, choices.spec};
    const FindingOptions picking{.top = 10};
    std::optional<std::vector<Discord>> searched;
    std::vector<Discord> picked;
    const auto search = [&] { searched = searchTopDiscords(join, picking, choices.task); };
    const auto pick = [&] {
        picked = pickDiscords(series, *profileOf(series, std::nullopt, join.window, join.spec, choices.task), picking);
    };
    std::vector<double> searchSeconds;
    std::vector<double> profileSeconds;
    for (int run = 0; run < choices.repeats; ++run) {
        searchSeconds.push_back(secondsFor(search));
        profileSeconds.push_back(choices.withProfile ? secondsFor(pick) : NAN);
    }
    const char* outcome = searched ? "found" : "handed over";
    if (searched && choices.withProfile) {
        outcome = std::ranges::equal(*searched, picked, {}, &Discord::position, &Discord::position) ? "the same"
                                                                                                    : "DIFFERENT";
    }
    fmt::print("{:<15} {:>10} {:>9.3f} {:>9.3f}  {}\n", workload.name, series.size(), medianOf(searchSeconds),
               choices.withProfile ? medianOf(profileSeconds) : NAN, outcome);
    std::fflush(stdout);
}

void run(std::vector<std::string> arguments) {
    const std::vector<test::Workload> all = test::workloads(std::stoll(arguments[0]));
    ignoreGpuStart();
    Choices choices{.repeats = std::max(std::stoi(arguments[1]), 1)};
    choices.spec.metric = std::erase(arguments, "plain") > 0 ? Metric::Plain : Metric::Normalised;
    choices.task.device = std::erase(arguments, "cpu") > 0 ? DeviceChoice::Cpu : DeviceChoice::Auto;
    choices.withProfile = std::erase(arguments, "search-only") == 0;
    fmt::print("{:<15} {:>10} {:>9} {:>9}\n", "workload", "points", "search", "profile");
    for (const std::string& name : std::span(arguments).subspan(2)) {
        const auto workload = std::ranges::find(all, name, &test::Workload::name);
        if (workload == all.end()) {
            throw std::invalid_argument("There is no workload " + name + ".");
        }
        compare(*workload, choices);
    }
}

} // namespace

int main(int argc, char** argv) try {
    if (argc < 4) {
        std::fputs("Usage: bench_discords LENGTH REPEATS [plain] [cpu] [search-only] NAME...\n", stderr);
        return 2;
    }
    run({argv + 1, argv + argc});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
