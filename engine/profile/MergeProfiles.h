#pragma once

#include "kernels/api/Placement.h"
#include "kernels/api/Profile.h"

namespace refrain {

/// Keeps the nearer neighbours and cells, and adds the sums. `part` is the profile of an excerpt, or of the whole.
void mergeProfiles(kernels::Profile& whole, const kernels::Profile& part, const kernels::Placements& placements = {});

} // namespace refrain
