#include "kernels/cpu/CpuBackend.h"

#include <algorithm>
#include <fstream>
#include <thread>

#ifdef __linux__
#include <sched.h>
#include <unistd.h>
#endif

namespace refrain::kernels::cpu {
namespace {

int usableThreads() {
    int threads = static_cast<int>(std::thread::hardware_concurrency());
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        threads = CPU_COUNT(&allowed);
    }
    // A container may show every core of its host but grant the time of only a few.
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
        threads = static_cast<int>(std::min<std::int64_t>(threads, (quota + period - 1) / period));
    }
#endif
    return std::max(threads, 1);
}

std::string modelName() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos && line.substr(colon + 2) != "unknown") {
            return line.substr(colon + 2);
        }
    }
    return "CPU";
}

} // namespace

Device describeProcessor() {
    Device device;
    device.id = "cpu";
    device.name = modelName();
    device.cores = usableThreads();
#ifdef __linux__
    device.memoryBytes = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
#endif
    return device;
}

} // namespace refrain::kernels::cpu
