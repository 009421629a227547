// The series that the benchmarks run: the headline ones, and those chosen to be hard for the sieve.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace refrain::test {

struct Workload {
    std::string name;
    std::int64_t window = 0;
    std::function<std::vector<double>()> make; ///< Gives nothing when a recording is absent.
};

/// `length` is that of the ordinary rows; the longer ones are multiples of it.
std::vector<Workload> workloads(std::int64_t length);

} // namespace refrain::test
