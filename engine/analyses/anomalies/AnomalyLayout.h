// The fields of the anomaly list and of its kinds.
#pragma once

#include "engine/study/Layout.h"

namespace refrain::analyses {

Layout anomalyLayout();

} // namespace refrain::analyses
