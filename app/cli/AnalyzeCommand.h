// `analyze`: the top motifs and anomalies.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"
#include "app/cli/PickingFlags.h"

#include <stop_token>
#include <string>

namespace refrain::cli {

struct AnalyzeOptions {
    ImportFlags input;
    std::string window;
    PickingFlags picking;
    int regimes = 0;     ///< 0 for as many as are clear.
    std::string project; ///< Where to save one; empty for nowhere.
    std::string only;    ///< "motifs" or "anomalies"; empty for both.
    ComputeFlags compute;
    OutputFlags output;
};

void runAnalyze(const AnalyzeOptions& options, const std::stop_token& stop);

} // namespace refrain::cli
