// The strides that the sieve is built for. The variant table and the kernels' instantiations follow from these lists.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

namespace refrain::kernels {

using GpuStrides = std::integer_sequence<int, 8, 16>;
using CpuStrides = std::integer_sequence<int, 4, 8, 16>;

template <int... Strides>
constexpr std::array<int, sizeof...(Strides)> arrayOf(std::integer_sequence<int, Strides...> /*list*/) {
    return {Strides...};
}

/// Calls `function` with the listed stride that equals `stride`, as a std::integral_constant.
template <int... Strides, typename Function>
void withStride(std::integer_sequence<int, Strides...> /*list*/, int stride, const Function& function) {
    ((stride == Strides ? function(std::integral_constant<int, Strides>{}) : void()), ...);
}

} // namespace refrain::kernels
