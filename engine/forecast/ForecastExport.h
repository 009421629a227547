// Forecasts and surprise as CSV or JSON. docs/forecast.md lists the columns and keys.
#pragma once

#include "engine/export/Export.h"
#include "engine/forecast/Forecast.h"
#include "engine/forecast/Training.h"

namespace refrain {

/// The rows that show how good a model is: those after all that it saw or, failing those, the validation rows. With no
/// `training`, as for a model that was loaded, every row.
kernels::Range unseenRows(const Series& series, const TrainingResult* training);

/// `training` may be null. Throws Stopped when asked to stop.
void writeForecast(std::ostream& out, ExportFormat format, const Series& series, const ForecastModel& model,
                   const Forecast& forecast, const TrainingResult* training, const std::stop_token& stop = {});

} // namespace refrain
