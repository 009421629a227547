#include "engine/analyses/regimes/Segmentation.h"

#include "engine/analyses/regimes/Naming.h"
#include "engine/analyses/regimes/Shifts.h"
#include "engine/profile/InParallel.h"
#include "engine/series/SuggestWindow.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace refrain {
namespace {

using namespace regimes;
using Boundaries = std::vector<RegimeBoundary>;

/// From this clarity, a change of shape is a better guess than the straightest pieces.
constexpr double nearlyClear = 0.8;

/// In order, with both ends.
std::vector<std::int64_t> edgesOf(const Boundaries& boundaries, std::int64_t rows) {
    std::vector<std::int64_t> edges{0, rows};
    for (const RegimeBoundary& boundary : boundaries) {
        edges.push_back(boundary.row);
    }
    std::ranges::sort(edges);
    return edges;
}

/// Of a boundary that is among the edges.
std::pair<RowRange, RowRange> sidesOf(std::span<const std::int64_t> edges, std::int64_t row) {
    const auto at = std::ranges::lower_bound(edges, row);
    return {{at[-1], row}, {row, at[1]}};
}

/// A boundary, and how near another must be to be the same change.
struct Found {
    RegimeBoundary boundary;
    std::int64_t reach = 0;
};

/// One for each change: the clearest, with the others' columns.
Boundaries merged(std::vector<Found> all) {
    std::ranges::stable_sort(all, std::greater(), [](const Found& each) { return each.boundary.clarity; });
    std::vector<Found> kept;
    for (Found& own : all) {
        const auto same = std::ranges::find_if(kept, [&](const Found& other) {
            return std::abs(own.boundary.row - other.boundary.row) <= std::max(own.reach, other.reach);
        });
        if (same == kept.end()) {
            kept.push_back(std::move(own));
            continue;
        }
        RegimeBoundary& first = same->boundary;
        // A change of level or spread changes the mix of shapes too, and says more.
        first.change = first.change == Change::Shape ? own.boundary.change : first.change;
        for (const std::size_t column : own.boundary.columns) {
            if (std::ranges::count(first.columns, column) == 0) {
                first.columns.push_back(column);
            }
        }
    }
    Boundaries boundaries(kept.size());
    std::ranges::transform(kept, boundaries.begin(), &Found::boundary);
    return boundaries;
}

class Segmenter {
public:
    Segmenter(const std::vector<std::span<const double>>& columns, const SegmentationOptions& options)
        : m_columns(columns), m_options(options), m_rows(std::ssize(columns.front())),
          m_cycle(suggestWindow(columns.front())), m_mixes(columns.size()) {}

    Segmentation run(const Task& task) {
        const ShapeChanges shapes = readColumns(task.part(0, 0.9));
        const Boundaries ofShape = shapes.clearBoundaries();
        Segmentation found{withShifts(shapes, ofShape), {}, {}};
        if (m_options.count) {
            meetTheCount(shapes, found.boundaries, task.part(0.9, 0.95));
        }
        task.advance(0.95);
        std::ranges::stable_sort(found.boundaries, {},
                                 [](const RegimeBoundary& each) { return std::pair(!each.isClear(), each.crossings); });
        const std::vector<std::int64_t> edges = edgesOf(found.boundaries, m_rows);
        found.stretches = nameStretches(edges, shapes, leastDistanceAcross(shapes, ofShape),
                                        changedColumns(found.boundaries), m_options.window.value_or(m_cycle.window));
        found.crossings = likenessCurve(shapes, edges);
        return found;
    }

private:
    [[nodiscard]] std::int64_t period() const { return m_cycle.isPeriod ? m_cycle.window : 0; }

    /// Pools the shapes of the columns that change by themselves, or of all if none does.
    ShapeChanges readColumns(const Task& task) {
        const std::int64_t columns = std::ssize(m_columns);
        std::vector<Shifts> shifts(columns);
        std::vector<char> changes(columns);
        inParallel(task, 2 * columns, m_rows, [&](std::int64_t item, const Task& each) {
            const std::int64_t column = item / 2;
            if (item % 2 == 1) {
                shifts[column] = clearShifts(m_columns[column], each.stop);
                return;
            }
            m_mixes[column].emplace(m_columns[column], cellsFor(m_rows), columns, each);
            changes[column] = static_cast<char>(
                columns > 1 && !ShapeChanges({&*m_mixes[column]}, m_rows, period()).clearBoundaries().empty());
        });
        const bool anyChanges = std::ranges::count(changes, 1) > 0;
        std::vector<const ShapeMix*> pooled;
        for (std::int64_t column = 0; column < columns; ++column) {
            addShifts(shifts[column].ofLevel, column);
            addShifts(shifts[column].ofSpread, column);
            if (changes[column] == 1 || !anyChanges) {
                pooled.push_back(&*m_mixes[column]);
                m_pooledColumns.push_back(column);
            }
        }
        return {std::move(pooled), m_rows, period()};
    }

    /// A shift is placed to within a share of its shorter side.
    void addShifts(const Boundaries& shifts, std::size_t column) {
        const std::vector<std::int64_t> edges = edgesOf(shifts, m_rows);
        for (RegimeBoundary shift : shifts) {
            const auto [before, after] = sidesOf(edges, shift.row);
            const auto shorter = static_cast<double>(std::min(before.size(), after.size()));
            shift.columns = {column};
            m_shifts.push_back({shift, 2 + static_cast<std::int64_t>(shorter * 0.3 / std::max(shift.clarity, 1.0))});
        }
    }

    [[nodiscard]] Boundaries withShifts(const ShapeChanges& shapes, const Boundaries& ofShape) const {
        const std::vector<std::int64_t> edges = edgesOf(ofShape, m_rows);
        std::vector<Found> all = m_shifts;
        for (RegimeBoundary boundary : ofShape) {
            const auto [before, after] = sidesOf(edges, boundary.row);
            boundary.row = shapes.sharpened(before, after);
            std::ranges::transform(boundary.columns, boundary.columns.begin(),
                                   [this](std::size_t place) { return m_pooledColumns[place]; });
            all.push_back({boundary, 2 * shapes.shortestRows() / 3});
        }
        return merged(std::move(all));
    }

    /// Whichever cuts are the clearest: of shape, with the clear shifts, or the straightest pieces.
    void meetTheCount(const ShapeChanges& shapes, Boundaries& boundaries, const Task& task) {
        const std::int64_t wanted = std::max(*m_options.count - 1, 0);
        const auto worthOf = [](const Boundaries& some) {
            double clarity = 0;
            for (const RegimeBoundary& each : some) {
                clarity += std::log(each.clarity + 1e-3);
            }
            return std::tuple(some.size(), std::ranges::count_if(some, &RegimeBoundary::isClear), clarity);
        };
        const auto consider = [&](Boundaries some) {
            some.resize(std::min(std::ssize(some), wanted));
            if (worthOf(some) > worthOf(boundaries)) {
                boundaries = std::move(some);
            }
        };
        boundaries.resize(std::min(std::ssize(boundaries), wanted));
        consider(withShifts(shapes, shapes.bestBoundaries(wanted)));
        if (std::ssize(boundaries) < wanted || std::ranges::none_of(boundaries, [](const RegimeBoundary& each) {
                return each.change == Change::Shape && each.clarity > nearlyClear;
            })) {
            std::vector<Boundaries> straight(m_columns.size());
            inParallel(task, std::ssize(m_columns), m_rows, [&](std::int64_t column, const Task&) {
                straight[column] = bestShifts(m_columns[column], wanted);
                for (RegimeBoundary& each : straight[column]) {
                    each.columns = {static_cast<std::size_t>(column)};
                }
            });
            std::ranges::for_each(straight, consider);
        }
    }

    [[nodiscard]] double leastDistanceAcross(const ShapeChanges& shapes, const Boundaries& ofShape) const {
        const std::vector<std::int64_t> edges = edgesOf(ofShape, m_rows);
        double least = HUGE_VAL;
        for (const RegimeBoundary& boundary : ofShape) {
            const auto [before, after] = sidesOf(edges, boundary.row);
            least = std::min(least, shapes.distanceOf(before, after));
        }
        return least;
    }

    [[nodiscard]] std::vector<std::span<const double>> changedColumns(const Boundaries& boundaries) const {
        std::vector<std::span<const double>> changed;
        for (std::size_t column = 0; column < m_columns.size(); ++column) {
            if (std::ranges::any_of(boundaries,
                                    [&](const RegimeBoundary& each) { return each.columns.front() == column; })) {
                changed.push_back(m_columns[column]);
            }
        }
        return changed;
    }

    /// Each row takes the two stretches around its nearest boundary, and cuts them there instead.
    [[nodiscard]] std::vector<double> likenessCurve(const ShapeChanges& shapes,
                                                    std::span<const std::int64_t> edges) const {
        std::vector<double> curve(m_rows);
        const std::int64_t step = m_rows / cellsFor(m_rows);
        std::size_t at = 1;
        for (std::int64_t row = 0; row < m_rows; row += step) {
            while (at + 2 < edges.size() && 2 * row > edges[at] + edges[at + 1]) {
                ++at;
            }
            const RowRange rows{edges[at - 1], edges[std::min(at + 1, edges.size() - 1)]};
            std::fill_n(curve.begin() + row, std::min(step, m_rows - row), shapes.likenessAcross(rows, row + step / 2));
        }
        return curve;
    }

    const std::vector<std::span<const double>>& m_columns;
    const SegmentationOptions& m_options;
    std::int64_t m_rows;
    WindowSuggestion m_cycle;
    std::vector<std::optional<ShapeMix>> m_mixes;
    std::vector<std::size_t> m_pooledColumns;
    std::vector<Found> m_shifts;
};

} // namespace

Segmentation segmentSeries(const std::vector<std::span<const double>>& columns, const SegmentationOptions& options,
                           const Task& task) {
    if (columns.empty() || columns.front().empty()) {
        return {};
    }
    if (options.window) {
        checkWindow(*options.window, std::ssize(columns.front()));
    }
    return Segmenter(columns, options).run(task);
}

} // namespace refrain
