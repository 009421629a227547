#include "kernels/api/Variant.h"

#include "kernels/cpu/CpuBackend.h"
#include "kernels/cuda/CudaBackend.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

namespace refrain::kernels {

bool Variant::supports(ProfileKind kind, Metric metric) const {
    const bool keepsNeighbours = kind != ProfileKind::Sum && kind != ProfileKind::Summary;
    if (family == Family::Index) {
        return keepsNeighbours && (metric == Metric::Normalised || !scans());
    }
    if (family == Family::Sieve) {
        // A Summary has one threshold for a tile, and a wide tile spans too many cells.
        return keepsNeighbours || (kind == ProfileKind::Summary && metric == Metric::Normalised && groupWarps <= 1);
    }
    return keepsNeighbours || (metric == Metric::Normalised && (family != Family::Shuffle || kind != ProfileKind::Sum));
}

std::span<const Variant> variantTable() {
    static const std::vector<Variant> table = [] {
        std::vector<Variant> all = cuda::variants();
        std::ranges::move(cpu::variants(), std::back_inserter(all));
        return all;
    }();
    return table;
}

const Variant* findVariant(std::string_view id) {
    const auto table = variantTable();
    const auto found = std::ranges::find(table, id, &Variant::id);
    return found == table.end() ? nullptr : &*found;
}

std::string_view nameOf(Family family) {
    constexpr std::array<std::string_view, 5> names{"sieve", "sliding-window", "diagonal", "shuffle", "index"};
    return names.at(static_cast<std::size_t>(family));
}

std::string_view nameOf(DeviceKind kind) {
    return kind == DeviceKind::Gpu ? "gpu" : "cpu";
}

} // namespace refrain::kernels
