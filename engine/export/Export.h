// Results as CSV or JSON, with timestamps.
//
//     writeFileAtomically("motifs.csv", [&](std::ostream& out) { writeMotifs(out, ExportFormat::Csv, series, found);
//     });
#pragma once

#include "engine/analysis/Findings.h"
#include "engine/analysis/Readout.h"
#include "engine/profile/ComputeProfile.h"
#include "engine/series/Series.h"

#include <iosfwd>
#include <stop_token>

namespace refrain {

struct AnomalyList;

enum class ExportFormat { Csv, Json };

/// `neighbours` is the series that the indices point into: `series` itself for a self-join. `readout` applies where
/// the kind offers the choice. Throws Stopped when asked to stop.
void writeProfile(std::ostream& out, ExportFormat format, const Series& series, const Series& neighbours,
                  const ProfileResult& result, const std::stop_token& stop = {}, Readout readout = Readout::Distance);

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
