// Times the workloads in one warm process.
//
//     bench_workloads LENGTH REPEATS [NAME[:VARIANT[:BLOCK[:KIND[:plain]]]]...]
#include "engine/profile/ComputeProfile.h"
#include "engine/profile/GpuStart.h"
#include "tests/benchmarks/Workloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <iterator>
#include <sstream>
#include <string>

namespace {

using namespace refrain;

void timeWorkload(const test::Workload& workload, ProfileRequest request, int repeats) {
    const std::vector<double> series = workload.make();
    if (std::ssize(series) < workload.window) {
        fmt::print("{:<15} skipped: the series is absent or too short\n", workload.name);
        return;
    }
    request.series = series;
    request.window = workload.window;
    ProfileResult result = computeProfile(request);
    std::vector<double> seconds(repeats, result.seconds);
    for (double& taken : seconds) {
        result = {};
        result = computeProfile(request);
        taken = result.seconds;
    }
    std::ranges::sort(seconds);
    const double median = seconds.empty() ? result.seconds : seconds[seconds.size() / 2];
    const auto points = static_cast<double>(series.size());
    fmt::print("{:<15} {:>9} {:<26} {:>8.4f} {:>9.2e} {:>6.1f}% {:>7.1f} {:>7.1f} {:>7} {:>6.3f}  {} {}{}\n",
               workload.name, series.size(), result.plan.variant.id, median, points * points / 2 / median,
               100 * result.paths.sieveShare(), static_cast<double>(result.paths.screenHits) / points,
               static_cast<double>(result.paths.directSums) / points, result.paths.redoneTiles,
               result.paths.worstBoundUse, result.plan.blockSize, nameOf(request.spec.kind),
               request.spec.metric == Metric::Plain ? " plain" : "");
    std::fflush(stdout);
}

std::vector<std::string> fieldsOf(const std::string& choice) {
    std::vector<std::string> fields(5);
    std::istringstream text(choice);
    for (std::string& field : fields) {
        std::getline(text, field, ':');
    }
    return fields;
}

ProfileRequest requestOf(const std::vector<std::string>& fields) {
    ProfileRequest request;
    request.variant = fields[1];
    request.blockSize = fields[2].empty() ? 0 : std::stoi(fields[2]);
    request.spec.kind = fields[3].empty() ? ProfileKind::Nearest : kernels::profileKindNamed(fields[3]).value();
    request.spec.metric = fields[4] == "plain" ? Metric::Plain : Metric::Normalised;
    return request;
}

void run(const std::vector<std::string>& arguments) {
    ignoreGpuStart();
    const std::vector<test::Workload> all = test::workloads(std::stoll(arguments[0]));
    std::vector<std::string> chosen(arguments.begin() + 2, arguments.end());
    if (chosen.empty()) {
        std::ranges::transform(all, std::back_inserter(chosen), &test::Workload::name);
    }
    fmt::print("{:<15} {:>9} {:<26} {:>8} {:>9} {:>7} {:>7} {:>7} {:>7} {:>6}  block and kind\n", "workload", "points",
               "variant", "seconds", "pairs/s", "sieve", "hits/pt", "sums/pt", "redone", "bound");
    for (const std::string& choice : chosen) {
        const std::vector<std::string> fields = fieldsOf(choice);
        const auto workload = std::ranges::find(all, fields[0], &test::Workload::name);
        if (workload == all.end()) {
            throw std::invalid_argument("There is no workload " + choice + ".");
        }
        timeWorkload(*workload, requestOf(fields), std::stoi(arguments[1]));
    }
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 3) {
        std::fputs("Usage: bench_workloads LENGTH REPEATS [NAME[:VARIANT[:BLOCK[:KIND[:plain]]]]...]\n", stderr);
        return 2;
    }
    try {
        run({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
