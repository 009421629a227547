// The one table of kernel variants. Listing, dispatch and the tests all follow from it.
#pragma once

#include "kernels/api/ProfileSpec.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace refrain::kernels {

enum class DeviceKind { Cpu, Gpu };

enum class Family {
    Sieve,         ///< Screens `stride` pairs at a time in low precision and confirms the survivors in FP64.
    SlidingWindow, ///< Diagonals on a GPU, with columns staged in shared memory.
    Diagonal,      ///< Diagonals on the CPU, one to a vector lane.
    Shuffle,       ///< Diagonals on a GPU that move from lane to lane, past columns held in registers.
    Index,         ///< Searches a tree of the windows, which skips most pairs. A draft is its first stage alone.
};

/// How the sieve or the index feeds its values to FP16 tensor cores.
enum class OperandFormat {
    Float,     ///< No tensor cores.
    SplitHalf, ///< A high and a low half: three products, and a tight error bound.
    Half,      ///< One product, and a looser bound.
};

/// A knob that its family lacks is 0.
struct Variant {
    std::string id = {};
    Family family = Family::Diagonal;
    DeviceKind device = DeviceKind::Cpu;
    bool exact = true;               ///< False for the single-precision variants and the drafts.
    int stride = 0;                  ///< Sieve: the pairs that one screening test covers.
    std::string instructionSet = {}; ///< "avx512", "avx2", "sse4" or "portable" on the CPU; empty on a GPU.
    int rowSlots = 0;                ///< GPU sieve: a warp holds rowSlots x 4 tensor-core tiles.
    int runLength = 0;               ///< Sieve: the most rows between direct products, for windows up to 512.
    OperandFormat operands = OperandFormat::Float;
    int perLane = 0;      ///< Sliding window: a lane's diagonals. Shuffle: its columns.
    int unrolledRows = 0; ///< Sliding window: rows between checks for hits.
    int tileHeight = 0;   ///< Sliding window: rows staged in shared memory at a time.
    /// Threads in a GPU block, diagonals in a CPU tile, or the most windows that search a CPU's index together. The
    /// first is the default.
    std::vector<int> blockSizes = {};
    int groupWarps = 0;          ///< Sieve and scan: the warps that share a tile. Above 1 it uses Hopper's `wgmma`.
    int sharedBytesPerWarp = 0;  ///< Of the shared memory that grows with a GPU block. See blockSizesOn().
    int leafSize = 0;            ///< Index: the windows in a leaf of the tree.
    int groupSize = 0;           ///< GPU index: the windows that search it together.
    int sharedBytesPerBlock = 0; ///< The shared memory that a GPU block needs whatever its size.

    [[nodiscard]] Precision precision() const {
        return exact ? Precision::Double : (family == Family::Index ? Precision::Draft : Precision::Single);
    }
    /// An index that searches no tree after its draft, but screens every pair.
    [[nodiscard]] bool scans() const { return family == Family::Index && groupWarps > 1; }
    [[nodiscard]] bool supports(ProfileKind kind, Metric metric) const;

    bool operator==(const Variant&) const = default;
};

/// Changes whenever the kernels' source does, so that timings of other kernels are not trusted.
std::string_view kernelVersion();

/// Every GPU variant in this build, and the CPU variants that this processor can run, widest vectors first.
std::span<const Variant> variantTable();

/// Null when no variant has that id.
const Variant* findVariant(std::string_view id);

std::string_view nameOf(Family family);
std::string_view nameOf(DeviceKind kind);

} // namespace refrain::kernels
