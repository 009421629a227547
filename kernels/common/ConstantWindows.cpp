#include "kernels/common/ConstantWindows.h"

#include <algorithm>
#include <array>
#include <vector>

namespace refrain::kernels {
namespace {

using Kinds = std::span<const WindowKind>;

/// The three ways in which a pair can hold a constant window.
struct Pairing {
    WindowKind row;
    WindowKind column;
    double correlation;

    [[nodiscard]] double distance(int window) const { return std::sqrt(2.0 * window * (1 - correlation)); }
};

constexpr std::array pairings{Pairing{WindowKind::Constant, WindowKind::Constant, 1},
                              Pairing{WindowKind::Constant, WindowKind::Ordinary, 0.5},
                              Pairing{WindowKind::Ordinary, WindowKind::Constant, 0.5}};

/// The first and last `count` windows of a kind in `range`. The excluded windows are always one run, so if `count` of
/// the kind are allowed, that many of these are.
std::vector<std::int64_t> outermost(Kinds kinds, Range range, WindowKind kind, int count) {
    std::vector<std::int64_t> found;
    for (; range.begin < range.end && std::ssize(found) < count; ++range.begin) {
        if (kinds[range.begin] == kind) {
            found.push_back(range.begin);
        }
    }
    for (; range.begin < range.end && std::ssize(found) < 2 * count; --range.end) {
        if (kinds[range.end - 1] == kind) {
            found.push_back(range.end - 1);
        }
    }
    return found;
}

void addNeighbours(Profile& profile, const JoinView& join, Kinds rows, Kinds columns, const Pairing& pairing) {
    const double distance = pairing.distance(join.window);
    const auto candidates = outermost(columns, {0, std::ssize(columns)}, pairing.column, join.neighbours);
    if (candidates.empty() || distance > join.threshold) {
        return;
    }
    const std::span<const double> distances = profile.distance;
    const std::int64_t neighbours = join.neighbours;
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
        const std::int64_t first = i * neighbours;
        const std::int64_t last = first + neighbours - 1;
        if (distance >= distances[last] || rows[i] != pairing.row) {
            continue;
        }
        for (auto j = candidates.begin(); j != candidates.end() && distance < distances[last]; ++j) {
            if (!join.exclusion.allows(i, *j)) {
                continue;
            }
            std::int64_t at = last;
            for (; at > first && distance < profile.distance[at - 1]; --at) {
                profile.distance[at] = profile.distance[at - 1];
                profile.index[at] = profile.index[at - 1];
            }
            profile.distance[at] = distance;
            if (!profile.index.empty()) {
                profile.index[at] = *j;
            }
        }
    }
}

void addSums(Profile& profile, const JoinView& join, Kinds rows, Kinds columns, const Pairing& pairing) {
    if (pairing.correlation <= join.threshold) {
        return;
    }
    std::vector<Position> before(columns.size() + 1, 0);
    for (std::size_t j = 0; j < columns.size(); ++j) {
        before[j + 1] = before[j] + (columns[j] == pairing.column ? 1 : 0);
    }
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
        const Range excluded =
            Range{i + join.exclusion.low, i + join.exclusion.high + 1}.within({0, std::ssize(columns)});
        const Position allowed = before.back() - (excluded.empty() ? 0 : before[excluded.end] - before[excluded.begin]);
        profile.sum[i] += rows[i] == pairing.row ? pairing.correlation * allowed : 0;
    }
}

std::vector<std::vector<std::int64_t>> outermostOfEachCell(Kinds kinds, int cells, WindowKind kind) {
    const auto startOf = [&](std::int64_t cell) { return (cell * std::ssize(kinds) + cells - 1) / cells; };
    std::vector<std::vector<std::int64_t>> found(cells);
    for (int cell = 0; cell < cells; ++cell) {
        found[cell] = outermost(kinds, {startOf(cell), startOf(cell + 1)}, kind, 1);
    }
    return found;
}

void addCells(MatrixSummary& summary, const JoinView& join, Kinds rows, Kinds columns, const Pairing& pairing) {
    const double distance = pairing.distance(join.window);
    const auto rowEnds = outermostOfEachCell(rows, summary.rows, pairing.row);
    const auto columnEnds = outermostOfEachCell(columns, summary.columns, pairing.column);
    for (std::size_t at = 0; at < summary.cells.size(); ++at) {
        for (const std::int64_t i : rowEnds[at / summary.columns]) {
            for (const std::int64_t j : columnEnds[at % summary.columns]) {
                if (distance < summary.cells[at].distance && join.exclusion.allows(i, j)) {
                    summary.cells[at] = {distance, i, j};
                }
            }
        }
    }
}

} // namespace

void addConstantPairs(Profile& profile, const JoinShape& shape, Kinds rows, Kinds columns) {
    for (const Pairing& pairing : pairings) {
        if (shape.view.kind == ProfileKind::Sum) {
            addSums(profile, shape.view, rows, columns, pairing);
        } else if (shape.view.kind == ProfileKind::Summary) {
            addCells(profile.summary, shape.view, rows, columns, pairing);
        } else {
            addNeighbours(profile, shape.view, rows, columns, pairing);
        }
    }
}

} // namespace refrain::kernels
