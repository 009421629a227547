// `bench`: how long a profile takes.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"

#include <cstdint>
#include <stop_token>
#include <string>

namespace refrain::cli {

struct BenchOptions {
    ImportFlags input; ///< With no file, a series is generated.
    std::string kind = "walk";
    std::int64_t length = std::int64_t{1} << 17;
    std::int64_t window = 100;
    int repeats = 3;
    KindFlags profile;
    ComputeFlags compute;
    OutputFlags output;
};

void runBench(const BenchOptions& options, const std::stop_token& stop);

} // namespace refrain::cli
