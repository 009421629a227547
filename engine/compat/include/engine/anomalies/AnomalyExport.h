// The merged list as CSV or JSON.
#pragma once

#include "engine/anomalies/Anomalies.h"
#include "engine/export/Export.h"
#include "engine/output/JsonWriter.h"

namespace refrain {

void writeAnomalyList(std::ostream& out, ExportFormat format, const Series& series, const AnomalyList& list);

/// The members `anomalies` and `anomaly_windows`, for a larger document.
void writeAnomalyListMembers(JsonWriter& json, const Series& series, const AnomalyList& list);

} // namespace refrain
