// A study as one HTML page, with its plots inside it and nothing to fetch.
#pragma once

#include "engine/study/Study.h"

#include <iosfwd>

namespace refrain {

/// What the study's ReportPlan asks for, or else every note and the results that the study holds. Throws Stopped when
/// asked to stop.
void writeStudyReport(std::ostream& out, const Study& study, const std::stop_token& stop = {});

} // namespace refrain
