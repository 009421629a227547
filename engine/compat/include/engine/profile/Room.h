// Renamed since 0.1.
#pragma once

#include "engine/profile/WorkerMemory.h"

namespace refrain {

using Room = WorkerMemory;

} // namespace refrain
