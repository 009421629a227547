#include "engine/analyses/regimes/ShapeChanges.h"

#include "engine/analyses/regimes/Constants.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace refrain::regimes {
namespace {

constexpr std::int64_t minRowsInRegime = 100;
constexpr std::int64_t minCyclesInRegime = 8;

Eigen::MatrixXd summedProducts(std::span<const ShapeMix* const> mixes, Place cells) {
    Eigen::MatrixXf products = Eigen::MatrixXf::Zero(cells, cells);
    for (const ShapeMix* mix : mixes) {
        products.selfadjointView<Eigen::Upper>().rankUpdate(mix->cells().transpose());
    }
    products.triangularView<Eigen::StrictlyLower>() = products.transpose();
    Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(cells + 1, cells + 1);
    for (Place column = 0; column < cells; ++column) {
        double sum = 0;
        for (Place row = 0; row < cells; ++row) {
            sums(row + 1, column + 1) = sums(row + 1, column) + (sum += products(row, column));
        }
    }
    return sums;
}

Place shortestCells(std::int64_t rows, Place cells, std::int64_t cycle) {
    const std::vector<std::int64_t> lengths = shapeLengthsFor(rows);
    const std::int64_t least = std::max(
        {minRowsInRegime, lengths.empty() ? 0 : 2 * lengths.back(), std::min(minCyclesInRegime * cycle, rows / 16)});
    return std::max<Place>(4, (least * cells + rows - 1) / rows);
}

double worthOfShapeCuts(std::span<const double> clarities) {
    double worth = 0;
    for (const double clarity : clarities) {
        worth += clarity >= 1 ? 1 + clarityWorth * std::log(std::min(clarity, 10.0)) : -clearPerUnclear;
    }
    return worth / std::pow(clarities.size(), countDiscount);
}

Eigen::VectorXf meanOf(const ShapeMix& mix, kernels::Range cells) {
    return mix.cells().middleCols(cells.begin, cells.size()).rowwise().mean();
}

} // namespace

std::int64_t cellsFor(std::int64_t rows) {
    return std::clamp<std::int64_t>(rows / 8, 1,
                                    std::clamp<std::int64_t>(std::llround(4 * std::sqrt(rows)), 512, 1536));
}

ShapeChanges::ShapeChanges(std::vector<const ShapeMix*> mixes, std::int64_t rows, std::int64_t cycle)
    : m_mixes(std::move(mixes)), m_rows(rows), m_cells(cellsFor(rows)), m_shortest(shortestCells(rows, m_cells, cycle)),
      m_sums(summedProducts(m_mixes, m_cells)),
      m_partition(m_cells + 1,
                  [this](Place begin, Place end) {
                      return end - begin < m_shortest
                                 ? HUGE_VAL
                                 : (2 * m_sums(begin, end) - m_sums(begin, begin) - m_sums(end, end)) /
                                       static_cast<double>(end - begin);
                  }),
      m_noise(usualGain()) {}

ShapeChanges::Cells ShapeChanges::cellsOf(RowRange rows) const {
    const Place begin = std::min((rows.begin * m_cells + m_rows / 2) / m_rows, m_cells - 1);
    return {begin, std::max((rows.end * m_cells + m_rows / 2) / m_rows, begin + 1)};
}

/// Of the two mean mixes.
double ShapeChanges::dot(Cells a, Cells b) const {
    return (m_sums(a.end, b.end) - m_sums(a.begin, b.end) - m_sums(a.end, b.begin) + m_sums(a.begin, b.begin)) /
           static_cast<double>(a.size() * b.size());
}

double ShapeChanges::gainOf(Place begin, Place cut, Place end) const {
    const Cells a{begin, cut};
    const Cells b{cut, end};
    return (dot(a, a) + dot(b, b) - 2 * dot(a, b)) * static_cast<double>(a.size() * b.size()) /
           static_cast<double>(end - begin);
}

/// The mean gain of a cut between two parts of that width.
double ShapeChanges::noiseIn(Cells cells, Place width) const {
    double sum = 0;
    double count = 0;
    for (Place cut = cells.begin + width; cut + width <= cells.end; cut += (width + 1) / 2, ++count) {
        sum += gainOf(cut - width, cut, cut + width);
    }
    return sum / count;
}

double ShapeChanges::usualGain() const {
    const Place width = m_shortest / 2;
    std::vector<double> gains{0};
    for (Place cut = width; cut + width <= m_cells; ++cut) {
        gains.push_back(gainOf(cut - width, cut, cut + width));
    }
    return std::max(medianOf(std::move(gains)), 1e-3 * dot({0, m_cells}, {0, m_cells})) + 1e-12;
}

double ShapeChanges::clarityOf(Place begin, Place cut, Place end) const {
    const auto noiseAt = [&](Place width) {
        return std::max((noiseIn({begin, cut}, width) + noiseIn({cut, end}, width)) / 2, 0.75 * m_noise);
    };
    const Place quarter = std::min(cut - begin, end - cut) / 4;
    const Place half = 2 * quarter;
    // Short parts have more places at which to differ by chance.
    const double places = std::sqrt(std::log(static_cast<double>(m_cells) / static_cast<double>(half)) / 2.5);
    // A few hundred rows hold few windows that do not overlap.
    const double chances = std::max({places * places, 0.9, 600 / static_cast<double>(m_rows)});
    const double length = std::pow(std::min(static_cast<double>(m_rows) / abruptnessRows, 10.0), 0.4);
    return std::min(gainOf(begin, cut, end) / noiseAt(quarter) / (1 + clearShapeGain * chances),
                    gainOf(cut - half, cut, cut + half) / noiseAt(half) / (1 + clearAbruptness * length * places));
}

std::vector<RegimeBoundary> ShapeChanges::boundariesAt(std::span<const Place> edges) const {
    std::vector<RegimeBoundary> boundaries;
    for (std::size_t at = 1; at + 1 < edges.size(); ++at) {
        const RowRange before{rowAt(edges[at - 1]), rowAt(edges[at])};
        RegimeBoundary boundary{before.end, Change::Shape, likenessOf(before, {before.end, rowAt(edges[at + 1])}),
                                clarityOf(edges[at - 1], edges[at], edges[at + 1])};
        std::vector<std::pair<float, std::size_t>> ranked;
        ranked.reserve(m_mixes.size());
        for (const ShapeMix* mix : m_mixes) {
            ranked.emplace_back(
                (meanOf(*mix, {edges[at - 1], edges[at]}) - meanOf(*mix, {edges[at], edges[at + 1]})).squaredNorm(),
                ranked.size());
        }
        std::ranges::sort(ranked, std::greater());
        for (const auto& [distance, column] : ranked) {
            if (2 * distance >= ranked.front().first) {
                boundary.columns.push_back(column);
            }
        }
        boundaries.push_back(std::move(boundary));
    }
    return boundaries;
}

std::vector<RegimeBoundary> ShapeChanges::clearBoundaries() const {
    return boundariesAt(m_partition.clearest(
        m_noise, [this](Place begin, Place cut, Place end) { return clarityOf(begin, cut, end); }, worthOfShapeCuts));
}

std::vector<RegimeBoundary> ShapeChanges::bestBoundaries(std::int64_t count) const {
    return boundariesAt(m_partition.withCuts(count));
}

std::int64_t ShapeChanges::sharpened(RowRange before, RowRange after) const {
    const std::int64_t reach = std::min({rowAt(2) + 1, before.size() / 3, after.size() / 3});
    const RowRange near = widened({before.end, before.end}, reach);
    const std::int64_t parts = std::min<std::int64_t>(near.size(), 512);
    Eigen::ArrayXd towardsAfter = Eigen::ArrayXd::Zero(parts);
    for (const ShapeMix* mix : m_mixes) {
        const Eigen::VectorXf from = meanOf(*mix, cellsOf(before));
        const Eigen::VectorXf to = meanOf(*mix, cellsOf(after));
        const Eigen::ArrayXd own = mix->along(to - from, near, parts) - (to - from).dot(to + from) / 2;
        towardsAfter += own.isNaN().select(0.0, own);
    }
    std::partial_sum(towardsAfter.begin(), towardsAfter.end(), towardsAfter.begin());
    return parts == 0
               ? before.end
               : near.begin + (std::ranges::min_element(towardsAfter) - towardsAfter.begin()) * near.size() / parts;
}

double ShapeChanges::likenessOf(RowRange a, RowRange b) const {
    const Cells first = cellsOf(a);
    const Cells second = cellsOf(b);
    const double norms = dot(first, first) * dot(second, second);
    return norms > 0 ? std::clamp(dot(first, second) / std::sqrt(norms), 0.0, 1.0) : 1;
}

double ShapeChanges::likenessAcross(RowRange rows, std::int64_t cut) const {
    const Cells cells = cellsOf(rows);
    const Place at = cellsOf({cut, cut}).begin;
    if (at <= cells.begin || at >= cells.end) {
        return 1;
    }
    const double gain = std::max(gainOf(cells.begin, at, cells.end) - m_noise, 0.0);
    return 1 - gain / (gain + dot(cells, cells) * static_cast<double>(cells.size()) + 1e-12);
}

double ShapeChanges::distanceOf(RowRange a, RowRange b) const {
    const Cells first = cellsOf(a);
    const Cells second = cellsOf(b);
    return dot(first, first) + dot(second, second) - 2 * dot(first, second) -
           m_noise / static_cast<double>(first.size()) - m_noise / static_cast<double>(second.size());
}

std::int64_t ShapeChanges::typicalRow(RowRange rows, std::int64_t window) const {
    const Cells cells = cellsOf(rows);
    std::pair best(-1.0, rows.begin + rows.size() / 2);
    for (Place cell = cells.begin; cell < cells.end; ++cell) {
        if (const RowRange own{rowAt(cell), rowAt(cell) + window}; own.within(rows) == own) {
            best = std::max(best, {likenessOf(own, rows), own.begin + window / 2});
        }
    }
    return best.second;
}

} // namespace refrain::regimes
