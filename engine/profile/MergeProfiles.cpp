#include "engine/profile/MergeProfiles.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace refrain {
namespace {

void enterNeighbour(std::span<double> distances, std::span<std::int64_t> indices, double distance, std::int64_t index) {
    if (!(distance < distances.back()) || std::ranges::count(indices, index) > 0) {
        return;
    }
    std::size_t at = distances.size() - 1;
    for (; at > 0 && distance < distances[at - 1]; --at) {
        distances[at] = distances[at - 1];
        indices[at] = indices[at - 1];
    }
    distances[at] = distance;
    indices[at] = index;
}

} // namespace

void mergeProfiles(kernels::Profile& whole, const kernels::Profile& part, const kernels::Placements& placements) {
    const auto& [rows, columns] = placements;
    const std::int64_t each = part.neighbours;
    for (std::int64_t row = 0; row < std::ssize(part.index) / each; ++row) {
        const std::int64_t first = rows.inWhole(row) * each;
        for (std::int64_t at = row * each; at < (row + 1) * each && part.index[at] != kernels::noNeighbour; ++at) {
            enterNeighbour(std::span(whole.distance).subspan(first, each), std::span(whole.index).subspan(first, each),
                           part.distance[at], columns.inWhole(part.index[at]));
        }
    }
    for (std::int64_t row = 0; row < std::ssize(part.sum); ++row) {
        // A window across an excerpt's seam has no sum, and says nothing about the whole.
        whole.sum[rows.inWhole(row)] += std::isnan(part.sum[row]) ? 0 : part.sum[row];
    }
    for (std::size_t at = 0; at < part.summary.cells.size(); ++at) {
        const kernels::MatrixSummary::Cell& cell = part.summary.cells[at];
        if (cell.distance < whole.summary.cells[at].distance) {
            whole.summary.cells[at] = {cell.distance, rows.inWhole(cell.position), columns.inWhole(cell.index)};
        }
    }
}

} // namespace refrain
