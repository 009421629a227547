// The one table of kernel variants. Listing, dispatch and the tests all follow from it.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace refrain::kernels {

enum class DeviceKind { Cpu, Gpu };

enum class Family {
    Sieve,         ///< Screens `stride` pairs at a time in low precision and confirms the survivors in FP64.
    SlidingWindow, ///< FP64 diagonals on a GPU, with columns staged in shared memory.
    Diagonal,      ///< FP64 diagonals on the CPU.
};

struct Variant {
    std::string id;
    Family family = Family::Diagonal;
    DeviceKind device = DeviceKind::Cpu;
    bool exact = true;
    int stride = 0;             ///< Pairs that one screening test covers; 0 outside the sieve.
    std::string instructionSet; ///< "avx512", "avx2", "sse4" or "portable" on the CPU; empty on a GPU.

    bool operator==(const Variant&) const = default;
};

/// Every GPU variant in this build, and the CPU variants that this processor can run, widest vectors first.
std::span<const Variant> variantTable();

/// Null when no variant has that id.
const Variant* findVariant(std::string_view id);

std::string_view nameOf(Family family);
std::string_view nameOf(DeviceKind kind);

} // namespace refrain::kernels
