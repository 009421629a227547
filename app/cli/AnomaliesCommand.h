// `anomalies`: one ranked list from every detector. `analyze` gives the same list.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"
#include "app/cli/PickingFlags.h"
#include "engine/anomalies/Anomalies.h"

#include <iosfwd>
#include <stop_token>

namespace refrain::cli {

struct AnomaliesOptions {
    ImportFlags input;
    std::string window;
    PickingFlags picking = {{.top = AnomalyOptions().top}, {}, {}};
    std::vector<std::string> detectors;
    ComputeFlags compute;
    OutputFlags output;
};

void runAnomalies(const AnomaliesOptions& options, const std::stop_token& stop);

/// With progress and notices on standard error.
AnomalyList findAnomaliesWithProgress(const Series& series, const AnomalyOptions& options, const ComputeFlags& compute,
                                      const std::stop_token& stop);

/// Under the heading "Anomalies".
void writeAnomalyTable(std::ostream& out, const Series& series, const AnomalyList& list);

} // namespace refrain::cli
