// Findings as CSV or JSON. writeResult() has taken the place of these.
#pragma once

#include "engine/algorithms/Findings.h"
#include "engine/export/ProfileExport.h"

namespace refrain {

struct AnomalyList;

void writeMotifs(std::ostream& out, ExportFormat format, const Series& series, const Findings& findings);

/// The motifs of a join of two series, whose second occurrences lie in `neighbours`.
void writeMatches(std::ostream& out, ExportFormat format, const Series& series, const Series& neighbours,
                  const Findings& findings);

void writeAnomalies(std::ostream& out, ExportFormat format, const Series& series, const Findings& findings);

/// One JSON document with the motifs, discords and anomalies, and how they were computed. Without `merged`, the
/// anomalies are the discords.
void writeAnalysisJson(std::ostream& out, const Series& series, const ProfileResult& result, const Findings& findings,
                       const AnomalyList* merged = nullptr, std::span<const std::int64_t> regimes = {});

} // namespace refrain
