// Renamed since 0.1.
#pragma once

#include "engine/profile/PendingPairs.h"

namespace refrain {

using Backlog = PendingPairs;

} // namespace refrain
