// What the generated wrappers are made of. Include "kernels/mma/Instructions.cuh", which the build writes.
//
//     using Mma = mma::F16M16N8K16F32;
//     Mma::Sum sum{};
//     Mma::multiplyAdd(sum, a, b);
//
// Every lane of a warp must make the call. On an architecture that lacks the instruction, the call traps.
#pragma once

#include "kernels/mma/Shapes.h"

#include <cuda_runtime.h>

#include <type_traits>

namespace refrain::kernels::mma {

/// One lane's share of a matrix. Narrow elements are packed into registers, lowest bits first.
template <Element element, int count>
struct Fragment {
    using Register = std::conditional_t<
        element == Element::F64, double,
        std::conditional_t<element == Element::F32, float, std::conditional_t<element == Element::S32, int, unsigned>>>;

    Register registers[count];
};

/// For each group of four columns, the positions of its two stored elements: two bits each, the lower position first.
struct SparseMetadata {
    unsigned bits;
};

template <typename... Instructions>
struct InstructionList {
    /// Calls `visit` with a value of each instruction's type, in the order of `shapes`.
    template <typename Visitor>
    static void forEach(const Visitor& visit) {
        (visit(Instructions{}), ...);
    }
};

} // namespace refrain::kernels::mma
