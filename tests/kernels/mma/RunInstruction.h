// Runs one generated wrapper on one warp, with registers that the host fills and reads.
#pragma once

#include "kernels/api/Device.h"
#include "kernels/mma/Shapes.h"

#include <cstdint>

namespace refrain::test {

/// The bits of a fragment's registers, lane by lane. A 32-bit register is the low half of its word.
struct WarpFragment {
    std::uint64_t words[kernels::mma::lanes][4];
};

struct WarpRegisters {
    WarpFragment a;
    WarpFragment b;
    WarpFragment sum;
    std::uint32_t metadata[kernels::mma::lanes];
};

/// The architecture that the code on this GPU was compiled for, which may be older than the GPU.
int compiledArchitecture(const kernels::Device& device);

/// Returns the new sum. Throws DeviceError.
WarpFragment runInstruction(const kernels::Device& device, int shapeIndex, int selector,
                            const WarpRegisters& registers);

} // namespace refrain::test
