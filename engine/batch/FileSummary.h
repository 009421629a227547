// One row of a batch's table: the best of what `analyze` finds in a file.
#pragma once

#include "engine/algorithms/Findings.h"
#include "engine/anomalies/Anomalies.h"

namespace refrain {

struct FileSummary {
    std::string file;
    std::string error = {}; ///< Why the file has no findings; empty when it was analysed.
    std::string column = {};
    std::int64_t rows = 0;
    std::int64_t window = 0;
    std::optional<Motif> motif = std::nullopt;
    std::string motifTime = {};
    std::optional<Anomaly> anomaly = std::nullopt;
    std::string anomalyTime = {};
    std::vector<std::int64_t> regimes = {}; ///< The clear boundaries.
    std::vector<std::string> notices = {};
    std::int64_t motifLength = 0;
};

/// The motif is the closest pair at that window.
FileSummary summarise(const std::string& file, const Series& series, std::int64_t window, const Task& task = {});

/// With the suggested window, and the best set of any length as the motif.
FileSummary summariseUnaided(const std::string& file, const Series& series, const Task& task = {});

} // namespace refrain
