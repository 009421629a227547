// A random table, written in a random dialect.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace refrain::test {

struct RandomFile {
    std::string bytes;
    std::vector<std::int64_t> nanoseconds;   ///< In time order.
    std::vector<std::vector<double>> values; ///< One for each numeric column, in time order.
    std::vector<std::int64_t> sourceRows;
};

/// The same for a seed on every platform.
RandomFile randomFile(std::uint64_t seed);

} // namespace refrain::test
