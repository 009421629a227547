#include "engine/analyses/regimes/ChangePoints.h"

#include "engine/stats/LineFit.h"
#include "engine/stats/Moving.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>

namespace refrain::regimes {
namespace {

constexpr std::int64_t maxShiftBins = 384;
constexpr std::int64_t minBinsInRegime = 8;
constexpr std::int64_t minCyclesInRegime = 3;
constexpr std::int64_t firstCuts = 16;

/// A change must also be large enough to see: in the rows' own deviation, and as a logarithm of spreads.
constexpr double minLevelChange = 0.7;
constexpr double minSpreadChange = 0.6;
constexpr double minExplained = 0.22;

/// Spreads do not wander as levels do, so chance reaches less.
constexpr double spreadCredit = 1.3;

/// A long range is sampled.
LineFit lineThrough(std::span<const double> values, RowRange range) {
    return {values, range, range.size() / 8191 + 1};
}

/// The cut within `allowed` after which two lines fit best.
std::int64_t bestCutOf(std::span<const double> values, RowRange range, RowRange allowed) {
    std::vector<double> rest(range.size() + 1);
    LineFit before;
    LineFit after;
    for (std::int64_t count = 1; count <= range.size(); ++count) {
        before.add(static_cast<double>(count), values[range.begin + count - 1]);
        after.add(static_cast<double>(count), values[range.end - count]);
        rest[count] += before.residualSquares();
        rest[range.size() - count] += after.residualSquares();
    }
    const auto choices = std::span(rest).subspan(allowed.begin - range.begin, allowed.size());
    return allowed.begin + (std::ranges::min_element(choices) - choices.begin());
}

/// Compares one line with two, each plus a share of the value before, so that wandering explains what it can.
double statisticOf(std::span<const double> bins, RowRange range, std::int64_t cut, double negligible) {
    Eigen::Matrix<double, 7, 7> products = Eigen::Matrix<double, 7, 7>::Zero();
    const double mean = lineThrough(bins, range).mean();
    for (std::int64_t at = range.begin + 1; at < range.end; ++at) {
        const double time = static_cast<double>(at - cut) / static_cast<double>(range.size());
        const double isAfter = at >= cut ? 1 : 0;
        const Eigen::Vector<double, 7> row{bins[at] - mean,      1, time, bins[at - 1] - mean, isAfter, isAfter * time,
                                           at == cut ? 1.0 : 0.0};
        if (row.allFinite()) {
            products += row * row.transpose();
        }
    }
    const double count = products(1, 1);
    const auto restAfter = [&](Eigen::Index terms) {
        Eigen::MatrixXd among = products.block(1, 1, terms, terms);
        among.diagonal().array() += 1e-9;
        const Eigen::VectorXd with = products.col(0).segment(1, terms);
        return std::max(products(0, 0) - with.dot(among.llt().solve(with)), 0.0) + count * negligible * negligible;
    };
    return count > 10 ? (count - 10) * std::log(restAfter(3) / restAfter(6)) : 0;
}

/// Cuts one measure of the rows into straight pieces.
class ShiftFinder {
public:
    ShiftFinder(std::vector<double> rows, bool isSpread, std::int64_t cycle)
        : m_rows(std::move(rows)), m_isSpread(isSpread),
          m_width(std::max<std::int64_t>(std::ssize(m_rows) / maxShiftBins + 1, isSpread ? 4 : 2)),
          m_bins(binMeans(m_rows, m_width)),
          m_shortest(std::max(minBinsInRegime, minCyclesInRegime * cycle / m_width)) {
        const double least = RunningMean(m_bins).over({0, std::ssize(m_bins)}) / 10 + 1e-9;
        for (double& bin : m_bins) {
            bin = isSpread ? std::log(bin + least) : bin;
        }
    }

    /// Starts with too many cuts, and drops the least clear in turn.
    std::vector<PlainShift> run(double minStatistic, std::size_t fewest) {
        std::vector<std::int64_t> edges = bestEdges(firstCuts + static_cast<std::int64_t>(fewest));
        std::vector<PlainShift> shifts;
        std::map<std::array<std::int64_t, 3>, PlainShift> known; // Dropping a cut leaves most others as they were.
        while (edges.size() > 2) {
            shifts.clear();
            for (std::size_t at = 1; at + 1 < edges.size(); ++at) {
                edges[at] = bestCutOf(m_bins, {edges[at - 1], edges[at + 1]},
                                      {edges[at - 1] + m_shortest, edges[at + 1] - m_shortest + 1});
            }
            for (std::size_t at = 1; at + 1 < edges.size(); ++at) {
                const auto [shift, isNew] = known.try_emplace({edges[at - 1], edges[at], edges[at + 1]});
                if (isNew) {
                    shift->second = judged({edges[at - 1], edges[at + 1]}, edges[at]);
                }
                shifts.push_back(shift->second);
            }
            const auto weakest = std::ranges::min_element(shifts, {}, &PlainShift::statistic);
            if (weakest->statistic >= minStatistic || shifts.size() <= fewest) {
                for (std::size_t at = 0; at < shifts.size(); ++at) {
                    shifts[at].row = rowOf({edges[at], edges[at + 2]}, edges[at + 1]);
                }
                return shifts;
            }
            edges.erase(edges.begin() + (weakest - shifts.begin()) + 1);
        }
        return {};
    }

private:
    /// With both ends. Each cut in turn is the one that helps most.
    [[nodiscard]] std::vector<std::int64_t> bestEdges(std::int64_t cuts) const {
        std::vector<std::int64_t> edges{0, std::ssize(m_bins)};
        for (std::int64_t best = 0; best >= 0 && std::ssize(edges) < cuts + 2;) {
            best = -1;
            double bestGain = 0;
            for (std::size_t at = 0; at + 1 < edges.size(); ++at) {
                const RowRange range{edges[at], edges[at + 1]};
                if (range.size() >= 2 * m_shortest) {
                    const std::int64_t cut =
                        bestCutOf(m_bins, range, {range.begin + m_shortest, range.end - m_shortest + 1});
                    const double gain = lineThrough(m_bins, range).residualSquares() -
                                        lineThrough(m_bins, {range.begin, cut}).residualSquares() -
                                        lineThrough(m_bins, {cut, range.end}).residualSquares();
                    best = gain > bestGain ? cut : best;
                    bestGain = std::max(gain, bestGain);
                }
            }
            if (best >= 0) {
                edges.insert(std::ranges::lower_bound(edges, best), best);
            }
        }
        return edges;
    }

    [[nodiscard]] PlainShift judged(RowRange range, std::int64_t cut) const {
        const LineFit before = lineThrough(m_bins, {range.begin, cut});
        const LineFit after = lineThrough(m_bins, {cut, range.end});
        const double jump = std::abs(after.at(static_cast<double>(cut)) - before.at(static_cast<double>(cut)));
        const double turn = std::abs(after.slope() - before.slope()) *
                            static_cast<double>(std::min(cut - range.begin, range.end - cut)) / 2;
        const auto deviationOf = [this](std::int64_t begin, std::int64_t end) {
            return lineThrough(m_rows, {begin * m_width, end * m_width}).deviation();
        };
        const double least =
            m_isSpread ? minSpreadChange
                       : minLevelChange * std::max(deviationOf(range.begin, cut), deviationOf(cut, range.end)) + 1e-6;
        const double change =
            m_isSpread ? std::min(jump, std::abs(after.mean() - before.mean())) : std::max(jump, turn / 2);
        const double statistic = statisticOf(m_bins, range, cut, least / 20) * (m_isSpread ? spreadCredit : 1);
        const double explained = 1 - (before.residualSquares() + after.residualSquares()) /
                                         (lineThrough(m_bins, range).residualSquares() + 1e-300);
        const double size = std::min(change / least, explained / minExplained);
        return {0, m_isSpread ? Change::Spread : (jump >= turn / 2 ? Change::Level : Change::Trend),
                size >= 1 ? statistic : std::min(statistic, chanceShiftStatistic) * size / 2, explained};
    }

    [[nodiscard]] std::int64_t rowOf(RowRange range, std::int64_t cut) const {
        return bestCutOf(m_rows, {range.begin * m_width, range.end * m_width},
                         {(cut - 1) * m_width, (cut + 1) * m_width + 1});
    }

    std::vector<double> m_rows;
    bool m_isSpread;
    std::int64_t m_width;
    std::vector<double> m_bins;
    std::int64_t m_shortest;
};

} // namespace

std::vector<PlainShift> changePointsOf(std::span<const double> column, std::int64_t cycle, double minStatistic,
                                       std::size_t fewest) {
    std::vector<double> values = standardise(column);
    std::vector<double> steps(values.size(), absent);
    for (std::size_t row = 1; row < values.size(); ++row) {
        steps[row] = std::abs(values[row] - values[row - 1]);
    }
    std::vector<PlainShift> shifts = ShiftFinder(std::move(values), false, cycle).run(minStatistic, fewest);
    std::ranges::copy(ShiftFinder(std::move(steps), true, cycle).run(minStatistic, 0), std::back_inserter(shifts));
    return shifts;
}

bool arePlainlyAlike(std::span<const double> column, RowRange a, RowRange b) {
    const LineFit first = lineThrough(column, a);
    const LineFit second = lineThrough(column, b);
    const double length = static_cast<double>(std::min(a.size(), b.size()));
    const auto [calm, rough] = std::minmax({first.deviation(), second.deviation()});
    const double steepest = std::max(std::abs(first.slope()), std::abs(second.slope())) * length;
    const bool climbs = steepest > 3 * rough;
    return rough <= std::exp(minSpreadChange) * calm &&
           (climbs ? std::abs(first.slope() - second.slope()) * length <= steepest / 2
                   : std::abs(first.mean() - second.mean()) <= minLevelChange * rough);
}

} // namespace refrain::regimes
