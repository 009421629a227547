// The command that each analysis in the table has.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/Output.h"
#include "app/cli/ParameterFlags.h"

namespace refrain::cli {

struct AnalysisOptions {
    const Analysis* analysis = nullptr;
    ImportFlags input;
    ParameterFlags settings;
    bool curves = false;
    ComputeFlags compute;
    OutputFlags output;
};

void runAnalysisCommand(const AnalysisOptions& options, const std::stop_token& stop);

} // namespace refrain::cli
