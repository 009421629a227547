// Walks stretches of single diagonals in FP64, a warp to each.
#pragma once

#include "kernels/common/FirstGuess.h"
#include "kernels/cuda/GpuVariant.h"

#include <variant>

namespace refrain::kernels::cuda {

/// Only says which stretches to take, so it measures no gaps.
using GuessedStretches = FirstGuess<std::monostate>;

void followGuesses(const GuessedStretches& guess, Range items, const Launch& launch);

} // namespace refrain::kernels::cuda
