// An answer as CSV or JSON.
#pragma once

#include "engine/export/Export.h"
#include "engine/questions/Answer.h"

namespace refrain {

/// Only JSON has room for the curves, which hold a value for every row.
void writeAnswer(std::ostream& out, ExportFormat format, const Series& series, const Answer& answer,
                 bool withCurves = false, const std::stop_token& stop = {});

} // namespace refrain
