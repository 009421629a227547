// Renamed since 0.1.
#pragma once

#include "kernels/common/LedgerReader.h"

namespace refrain::kernels {

template <typename GapFunction>
using Answer = LedgerReader<GapFunction>;

} // namespace refrain::kernels
