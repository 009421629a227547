// A project as one HTML page, with its plots inside it and nothing to fetch.
#pragma once

#include "engine/project/Project.h"

namespace refrain {

/// Throws Stopped when asked to stop.
void writeReport(std::ostream& out, const Project& project, const Series& series, const std::stop_token& stop = {});

} // namespace refrain
