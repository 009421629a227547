// Constant windows have no shape to normalise, so the kernels leave them out and their pairs are settled here:
// 0 to another constant window, and sqrt(window) to any other.
#pragma once

#include "kernels/api/Profile.h"
#include "kernels/common/JoinShape.h"

#include <span>

namespace refrain::kernels {

/// Merges those pairs into a profile of all the others.
void addConstantPairs(Profile& profile, const JoinShape& shape, std::span<const WindowKind> rows,
                      std::span<const WindowKind> columns, int threads);

} // namespace refrain::kernels
