#include "kernels/api/Variant.h"

#include "kernels/common/Strides.h"
#include "kernels/cpu/CpuBackend.h"
#include "kernels/cuda/CudaBackend.h"

#include <algorithm>
#include <vector>

namespace refrain::kernels {
namespace {

std::vector<Variant> buildTable() {
    std::vector<Variant> table;
    if (cuda::isBuilt()) {
        for (const int stride : arrayOf(GpuStrides{})) {
            table.push_back({"gpu-sieve" + std::to_string(stride), Family::Sieve, DeviceKind::Gpu, true, stride, {}});
        }
        table.push_back({"gpu-sliding-window", Family::SlidingWindow, DeviceKind::Gpu, true, 0, {}});
    }
    for (const std::string& instructionSet : cpu::instructionSets()) {
        for (const int stride : arrayOf(CpuStrides{})) {
            table.push_back({"cpu-sieve" + std::to_string(stride) + "-" + instructionSet, Family::Sieve,
                             DeviceKind::Cpu, true, stride, instructionSet});
        }
        table.push_back({"cpu-diagonal-" + instructionSet, Family::Diagonal, DeviceKind::Cpu, true, 0, instructionSet});
    }
    for (Variant& variant : table) {
        variant.blockSizes = {variant.device == DeviceKind::Gpu ? 32 : (variant.stride > 0 ? 256 : 1024)};
    }
    return table;
}

} // namespace

bool Variant::supports(ProfileKind kind, Metric metric) const {
    return kind == ProfileKind::Nearest && metric == Metric::Normalised;
}

std::string_view kernelVersion() {
    return "1";
}

std::span<const Variant> variantTable() {
    static const std::vector<Variant> table = buildTable();
    return table;
}

const Variant* findVariant(std::string_view id) {
    const auto table = variantTable();
    const auto found = std::ranges::find(table, id, &Variant::id);
    return found == table.end() ? nullptr : &*found;
}

std::string_view nameOf(Family family) {
    switch (family) {
    case Family::Sieve:
        return "sieve";
    case Family::SlidingWindow:
        return "sliding-window";
    case Family::Diagonal:
        return "diagonal";
    case Family::Shuffle:
        return "shuffle";
    }
    return {};
}

std::string_view nameOf(DeviceKind kind) {
    return kind == DeviceKind::Gpu ? "gpu" : "cpu";
}

} // namespace refrain::kernels
