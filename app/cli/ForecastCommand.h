// `forecast`: three forecasts of every row, and the surprise.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/Output.h"
#include "app/cli/ParameterFlags.h"

#include <stop_token>
#include <string>

namespace refrain::cli {

struct ForecastOptions {
    ImportFlags input;
    ParameterFlags training;
    std::string model;
    std::string saveModel;
    ComputeFlags compute;
    OutputFlags output;
};

void runForecast(const ForecastOptions& options, const std::stop_token& stop);

} // namespace refrain::cli
