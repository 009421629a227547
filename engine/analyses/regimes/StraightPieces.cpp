#include "engine/analyses/regimes/StraightPieces.h"

#include "engine/analyses/regimes/Constants.h"
#include "engine/analyses/regimes/Wandering.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace refrain::regimes {
namespace {

constexpr std::int64_t minRowsInPiece = 5;
constexpr std::int64_t minCyclesInPiece = 3;

double squaresOf(std::span<const double> values) {
    const LineFit line(values, {0, std::ssize(values)}, std::ssize(values) / 8191 + 1);
    return line.squares() / std::max(line.count(), 1.0) * static_cast<double>(values.size());
}

/// A step far larger than the others, which is not taken back within two rows.
bool hasALeap(std::span<const double> values, double drift) {
    constexpr double leapsPerStep = 5;
    std::vector<double> steps;
    double largest = 0;
    for (std::size_t row = 2; row + 2 < values.size(); ++row) {
        steps.push_back(std::abs(values[row] - values[row - 1] - drift));
        largest = std::fmax(largest, std::min({steps.back(), std::abs(values[row + 1] - values[row - 2]),
                                               std::abs(values[row + 1] - values[row - 1]),
                                               std::abs(values[row + 2] - values[row - 1])}));
    }
    return largest > leapsPerStep * quantileOf(std::move(steps), 0.75);
}

/// Noise and random walks take steps of one size, which do not follow on from one another.
bool mayBeChance(std::span<const double> values) {
    constexpr double chanceDeviations = 3;
    std::vector<double> steps(values.size(), absent);
    for (std::size_t row = 1; row < values.size(); ++row) {
        steps[row] = values[row] - values[row - 1];
    }
    const double drift = LineFit(steps, {0, std::ssize(steps)}).mean();
    LineFit signs;
    LineFit sizes;
    for (std::size_t row = 3; row < steps.size(); ++row) {
        if (std::isfinite(steps[row - 1] + steps[row - 2])) {
            signs.add(steps[row - 1], steps[row]);
            sizes.add(std::abs(steps[row - 2] - drift), std::abs(steps[row] - drift));
        }
    }
    return std::max(signs.slope(), sizes.slope()) * std::sqrt(signs.count()) < chanceDeviations &&
           !hasALeap(values, drift);
}

double worthOfShifts(std::span<const double> clarities) {
    const auto clear = static_cast<double>(std::ranges::count_if(clarities, [](double each) { return each >= 1; }));
    return clear - clearPerUnclear * (static_cast<double>(clarities.size()) - clear);
}

std::vector<LineFit> linesBetween(std::span<const double> values, std::span<const std::int64_t> places) {
    std::vector<LineFit> lines;
    for (std::size_t at = 1; at < places.size(); ++at) {
        lines.emplace_back(values, RowRange{places[at - 1], places[at]});
    }
    return lines;
}

} // namespace

double noiseOf(std::span<const double> values) {
    std::vector<double> bends;
    for (std::size_t row = 2; row < values.size(); row += values.size() / 8000 + 1) {
        bends.push_back(2 * bendAt(values[row - 2], values[row - 1], values[row]));
    }
    constexpr double gaussianDecile = 1.645;
    return std::fmax(std::pow(quantileOf(std::move(bends), 0.9) / gaussianDecile, 2) / 6, 0.0);
}

struct StraightPieces::Sides {
    RowRange before;
    RowRange after;
    LineFit first;
    LineFit second;
    double gain = 0; ///< The squares that two lines explain beyond one.
    double jump = 0;
    double turn = 0; ///< How far the change of slope leads over half of the shorter side.
};

StraightPieces::StraightPieces(std::vector<double> values, std::int64_t cycle, bool isSpread)
    : m_values(std::move(values)), m_cycle(cycle), m_isSpread(isSpread), m_means(m_values), m_noise(noiseOf(m_values)),
      m_visibleSquares((isSpread ? visibleSpreadShare : visibleLevelShare) * squaresOf(m_values) + 1e-18),
      m_visibleStatistic(isSpread || std::ssize(m_values) > shortSeriesRows || (cycle == 0 && mayBeChance(m_values))
                             ? walkStatistic
                             : shortStatistic),
      m_shortest(std::max(isSpread ? 4 * minRowsInPiece : minRowsInPiece, minCyclesInPiece * cycle)),
      m_places(placesToCut()), m_lines(linesBetween(m_values, m_places)),
      m_partition(std::ssize(m_places), [this, line = LineFit()](Place begin, Place end) mutable {
          line = begin + 1 == end ? LineFit() : line;
          line.add(m_lines[begin]);
          const double cost = m_isSpread ? line.squares() : line.residualSquares();
          return m_places[end] - m_places[begin] < m_shortest ? HUGE_VAL : cost;
      }) {}

/// An even grid, and the rows at which the mean steps most, over any width.
std::vector<std::int64_t> StraightPieces::placesToCut() const {
    const std::int64_t rows = std::ssize(m_values);
    const std::int64_t grid = std::min<std::int64_t>(rows, 128);
    const std::int64_t most = std::clamp<std::int64_t>(grid + 2 * rows / m_shortest, grid + 128,
                                                       grid + std::clamp<std::int64_t>(rows / 40, 256, 1024));
    std::vector<Peak> steps;
    for (std::int64_t width = m_cycle > 0 ? m_cycle : m_shortest; 4 * width <= rows; width *= 3) {
        const auto stepAt = [&](std::int64_t row) {
            return std::abs(m_means.over({row, row + width}) - m_means.over({row - width, row})) *
                   std::sqrt(static_cast<double>(width) / 2);
        };
        const std::int64_t stride = (width + 1) / 2;
        std::vector<double> sizes(rows / stride);
        for (std::int64_t at = 0; at < std::ssize(sizes); ++at) {
            const double size = stepAt(at * stride);
            sizes[at] = size * size > 9 * m_noise ? size : absent;
        }
        for (Peak peak : findPeaks(sizes, 2, most)) {
            peak.position *= stride;
            for (std::int64_t step = (stride + 1) / 2; step > 0; step = step == 1 ? 0 : (step + 1) / 2) {
                for (const std::int64_t row : {peak.position - step, peak.position + step}) {
                    if (const double size = stepAt(row); size > peak.value && row > 0 && row < rows) {
                        peak = {row, size};
                    }
                }
            }
            steps.push_back(peak);
        }
    }
    std::ranges::stable_sort(steps, std::greater(), &Peak::value);
    std::set<std::int64_t> places{0};
    for (std::int64_t part = 1; part <= grid; ++part) {
        places.insert(part * rows / grid);
    }
    for (auto step = steps.begin(); step != steps.end() && std::ssize(places) < most; ++step) {
        places.insert(step->position);
    }
    return {places.begin(), places.end()};
}

LineFit StraightPieces::lineBetween(Place begin, Place end) const {
    LineFit line;
    for (const LineFit& part : std::span(m_lines).subspan(begin, end - begin)) {
        line.add(part);
    }
    return line;
}

StraightPieces::Sides StraightPieces::sidesOf(Place begin, Place cut, Place end) const {
    Sides sides{{m_places[begin], m_places[cut]},
                {m_places[cut], m_places[end]},
                lineBetween(begin, cut),
                lineBetween(cut, end)};
    LineFit both = sides.first;
    both.add(sides.second);
    const auto time = static_cast<double>(m_places[cut]) - 0.5;
    sides.gain = both.residualSquares() - sides.first.residualSquares() - sides.second.residualSquares();
    sides.jump = std::abs(sides.second.at(time) - sides.first.at(time));
    sides.turn = std::abs(sides.second.slope() - sides.first.slope()) *
                 static_cast<double>(std::min(sides.before.size(), sides.after.size())) / 2;
    if (m_isSpread) {
        sides.gain = both.squares() - sides.first.squares() - sides.second.squares();
        sides.jump = std::min(sides.jump, std::abs(sides.second.mean() - sides.first.mean()));
        sides.turn = 0;
    }
    return sides;
}

double StraightPieces::clarityOf(const Sides& sides) const {
    const Wandering wandering = wanderingAround(m_means, sides.before, sides.after, m_cycle);
    const auto deviationOf = [this](RowRange rows) {
        return LineFit(m_values, rows, rows.size() / 251 + 1).deviation();
    };
    // A cycle counts in the deviations, and hides less than noise does.
    const double least =
        m_isSpread ? minSpreadChange
                   : (m_cycle > 0 ? minLevelChange : 1) * std::max(deviationOf(sides.before), deviationOf(sides.after));
    const double size = std::pow(std::max(sides.jump, sides.turn / 2) / (least + 1e-9), 2);
    // A level that wanders seems to have less memory than it does once it is cut in pieces. Spreads wander little.
    const double chance = m_isSpread ? wandering.ofSpread : wandering.ofLevel;
    double sharp = sides.gain / (chance + 1e-18) / (sharpGain * std::log(m_values.size() + 100));
    // A few rows lie on some line by chance.
    const double needed =
        sharpStatistic * (1 + 3 / static_cast<double>(std::min(sides.before.size(), sides.after.size())));
    if (!m_isSpread && wandering.statistic < needed) {
        sharp = std::min(sharp, wandering.statistic / needed);
    }
    const double visible = std::min(wandering.statistic / m_visibleStatistic, sides.gain / m_visibleSquares);
    return std::fmax(std::min(std::max(sharp, visible), size), 0.0);
}

/// The row in `near` that best parts the values between the two lines.
std::int64_t StraightPieces::sharpened(const Sides& sides, RowRange near) const {
    const std::span<const double> values = m_values;
    std::pair best(0.0, near.begin);
    double misfit = 0;
    for (std::int64_t row = near.begin; row < near.end; ++row) {
        const auto time = static_cast<double>(row);
        const double more =
            m_isSpread
                ? std::pow(values[row] - sides.first.mean(), 2) - std::pow(values[row] - sides.second.mean(), 2)
                : std::pow(values[row] - sides.first.at(time), 2) - std::pow(values[row] - sides.second.at(time), 2);
        misfit += std::isnan(more) ? 0 : more;
        best = std::min(best, {misfit, row + 1});
    }
    return best.second;
}

std::vector<RegimeBoundary> StraightPieces::boundariesAt(std::span<const Place> edges) const {
    std::vector<RegimeBoundary> boundaries;
    for (std::size_t at = 1; at + 1 < edges.size(); ++at) {
        const Sides sides = sidesOf(edges[at - 1], edges[at], edges[at + 1]);
        const RowRange near = RowRange{m_places[edges[at] - 1], m_places[edges[at] + 1]}.within(
            {sides.before.end - sides.before.size() / 3, sides.after.begin + sides.after.size() / 3});
        const double rest = sides.first.residualSquares() + sides.second.residualSquares();
        boundaries.push_back(
            {sharpened(sides, near),
             m_isSpread ? Change::Spread : (sides.jump >= sides.turn / 2 ? Change::Level : Change::Trend),
             sides.gain > 0 ? rest / (rest + sides.gain) : 1, clarityOf(sides)});
    }
    return boundaries;
}

std::vector<RegimeBoundary> StraightPieces::clearBoundaries() const {
    const double least = std::max(std::min(20 * m_noise, m_visibleSquares), 1e-7 * m_visibleSquares);
    return boundariesAt(m_partition.clearest(
        least, [this](Place begin, Place cut, Place end) { return clarityOf(sidesOf(begin, cut, end)); },
        worthOfShifts));
}

std::vector<RegimeBoundary> StraightPieces::bestBoundaries(std::int64_t count) const {
    return boundariesAt(m_partition.withCuts(count));
}

std::vector<double> StraightPieces::withoutOutline() const {
    std::vector<double> rest = m_values;
    const std::vector<Place> edges = m_partition.withPenalty(m_visibleSquares);
    for (std::size_t at = 1; at < edges.size(); ++at) {
        const LineFit line = lineBetween(edges[at - 1], edges[at]);
        for (std::int64_t row = m_places[edges[at - 1]]; row < m_places[edges[at]]; ++row) {
            rest[row] -= line.at(static_cast<double>(row));
        }
    }
    return rest;
}

} // namespace refrain::regimes
