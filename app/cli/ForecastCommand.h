// `forecast`: three forecasts of every row, and the surprise.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"

#include <cstdint>
#include <stop_token>
#include <string>

namespace refrain::cli {

/// Text that was not given is empty.
struct ForecastOptions {
    ImportFlags input;
    std::string trainRows; ///< "A:B"
    std::string horizons;  ///< "1,6,24"
    int steps = -1;        ///< Negative to suit the series.
    int validationPercent = 15;
    std::uint64_t seed = 1;
    std::string model;
    std::string saveModel;
    ComputeFlags compute;
    OutputFlags output;
};

void runForecast(const ForecastOptions& options, const std::stop_token& stop);

} // namespace refrain::cli
