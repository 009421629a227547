// The strides that the CPU's sieve is built for. Its variants and instantiations follow from this list.
#pragma once

#include <array>

namespace refrain::kernels::cpu {

inline constexpr std::array screenStrides{1, 2, 4, 8, 16};

/// The one stride that is also offered in single precision.
inline constexpr int singlePrecisionStride = 8;

} // namespace refrain::kernels::cpu
