// `analyze`: the top motifs and anomalies.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"
#include "engine/analysis/Findings.h"

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

namespace refrain::cli {

struct AnalyzeOptions {
    ImportFlags input;
    std::optional<std::int64_t> window; ///< Absent for a suggested one.
    FindingOptions findings;
    std::string only; ///< "motifs" or "anomalies"; empty for both.
    ComputeFlags compute;
    OutputFlags output;
};

void runAnalyze(const AnalyzeOptions& options, const std::stop_token& stop);

} // namespace refrain::cli
