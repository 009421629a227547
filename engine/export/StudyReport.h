// A study as one HTML page, with its plots inside it and nothing to fetch.
#pragma once

#include "engine/study/Study.h"

#include <iosfwd>
#include <optional>

namespace refrain {

/// Ranks the anomalies again for each series whose list is missing or out of date, if they are open in the study,
/// its report shows them and the series has its profile. `leftOut` is not ranked.
void updateAnomalyLists(Study& study, Task task, const std::optional<SeriesDef>& leftOut = std::nullopt);

/// Series by series: the notes, the events, the anomalies, the motifs and the open analyses, each with its events'
/// labels. A recipe names the series and the analysis, and no more need be in it. Throws Stopped.
std::vector<Result> reportSections(const Study& study, const std::stop_token& stop = {});

/// What the study's ReportPlan asks for, or else every note and the results that the study holds. Throws Stopped when
/// asked to stop.
void writeStudyReport(std::ostream& out, const Study& study, const std::stop_token& stop = {});

} // namespace refrain
