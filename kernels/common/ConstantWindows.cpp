#include "kernels/common/ConstantWindows.h"

#include "kernels/cpu/HelperThreads.h"

#include <algorithm>
#include <array>
#include <iterator>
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
    const auto takeFrom = [&](auto next, const auto& end, std::int64_t most) {
        while (std::ssize(found) < most && (next = std::find(next, end, kind)) != end) {
            found.push_back(&*next++ - kinds.data());
        }
        return next;
    };
    const auto end = kinds.begin() + range.end;
    const auto rest = takeFrom(kinds.begin() + range.begin, end, count);
    takeFrom(std::reverse_iterator(end), std::reverse_iterator(rest), 2 * count);
    return found;
}

void addNeighbours(Profile& profile, const JoinView& join, Kinds rows, Range part, const Pairing& pairing,
                   const std::vector<std::int64_t>& candidates) {
    const double distance = pairing.distance(join.window);
    if (candidates.empty() || distance > join.threshold) {
        return;
    }
    const std::span<const double> distances = profile.distance;
    const std::int64_t neighbours = join.neighbours;
    for (std::int64_t i = part.begin; i < part.end; ++i) {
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

void addNeighbours(Profile& profile, const JoinView& join, Kinds rows, Kinds columns, int threads) {
    constexpr std::int64_t rowsInPart = 1 << 16;
    const Range all{0, std::ssize(columns)};
    const auto constant = outermost(columns, all, WindowKind::Constant, join.neighbours);
    const auto ordinary = outermost(columns, all, WindowKind::Ordinary, join.neighbours);
    cpu::runOnHelpers(threads, (std::ssize(rows) + rowsInPart - 1) / rowsInPart, [&](std::int64_t at, int /*thread*/) {
        const Range part{at * rowsInPart, std::min((at + 1) * rowsInPart, std::ssize(rows))};
        for (const Pairing& pairing : pairings) {
            addNeighbours(profile, join, rows, part, pairing,
                          pairing.column == WindowKind::Constant ? constant : ordinary);
        }
    });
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

void addConstantPairs(Profile& profile, const JoinShape& shape, Kinds rows, Kinds columns, int threads) {
    const ProfileKind kind = shape.view.kind;
    if (kind != ProfileKind::Sum && kind != ProfileKind::Summary) {
        addNeighbours(profile, shape.view, rows, columns, threads);
        return;
    }
    for (const Pairing& pairing : pairings) {
        if (kind == ProfileKind::Sum) {
            addSums(profile, shape.view, rows, columns, pairing);
        } else {
            addCells(profile.summary, shape.view, rows, columns, pairing);
        }
    }
}

} // namespace refrain::kernels
