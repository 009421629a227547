#include "engine/analyses/motifs/IdleEnds.h"

#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>

namespace refrain::motifs {
namespace {

/// A row is idle when the occurrences move together by less than this share of what they do in the motif,
constexpr double maxIdleMovement = 0.1;
/// unless their steps have less than this share of the power of those beside the motif.
constexpr double maxStillPower = 0.2;
/// Their own steps count as movement from this many times that power.
constexpr double beyondBackground = 6;

Eigen::ArrayXd smoothedArray(const Eigen::ArrayXd& values, std::int64_t width) {
    const std::vector<double> means = smoothed({values.data(), static_cast<std::size_t>(values.size())}, width);
    return Eigen::Map<const Eigen::ArrayXd>(means.data(), values.size());
}

/// At each row, the mean of the next `reach` less that of the last.
Eigen::ArrayXXd stepsOf(const Eigen::ArrayXXd& values, std::int64_t reach) {
    Eigen::ArrayXXd steps(values.rows(), values.cols());
    for (Eigen::Index occurrence = 0; occurrence < values.cols(); ++occurrence) {
        const RunningMean means({values.col(occurrence).data(), static_cast<std::size_t>(values.rows())});
        for (std::int64_t at = 0; at < values.rows(); ++at) {
            steps(at, occurrence) = means.over({at, at + reach}) - means.over({at - reach, at});
        }
    }
    return steps;
}

/// The lower quartile, since the next event may lie beside some occurrences.
double powerBeside(const Eigen::ArrayXXd& steps, RowRange extent, std::int64_t width) {
    std::vector<double> powers;
    for (const std::int64_t at : {extent.begin - 2 * width, extent.begin - width, extent.end, extent.end + width}) {
        for (Eigen::Index occurrence = 0; at >= 0 && at + width <= steps.rows() && occurrence < steps.cols();
             ++occurrence) {
            powers.push_back(steps.col(occurrence).segment(at, width).square().mean());
        }
    }
    return std::fmax(quantileOf(std::move(powers), 0.25), 0.0);
}

/// At each row, the median of the occurrences' own power within `width`, on whichever side that is less. So it
/// bridges a pause, and ends where they do.
Eigen::ArrayXd usualPower(const Eigen::ArrayXXd& steps, std::int64_t width) {
    Eigen::ArrayXXd powers(steps.cols(), steps.rows());
    for (Eigen::Index occurrence = 0; occurrence < steps.cols(); ++occurrence) {
        const Eigen::ArrayXd means = smoothedArray(steps.col(occurrence).square(), width);
        for (Eigen::Index at = 0; at < means.size(); ++at) {
            powers(occurrence, at) = std::min(means[std::max<Eigen::Index>(at - width / 2, 0)],
                                              means[std::min(at + width / 2, means.size() - 1)]);
        }
    }
    return Eigen::ArrayXd::NullaryExpr(steps.rows(), [&](Eigen::Index at) {
        return nthSmallest({powers.col(at).data(), static_cast<std::size_t>(powers.rows())}, (powers.rows() - 1) / 2);
    });
}

/// Whether the occurrences end far from the level at which they start.
bool isAStep(const Eigen::ArrayXXd& values, RowRange rows) {
    const auto inside = values.middleRows(rows.begin, rows.size());
    const Eigen::ArrayXd mean = inside.isNaN().select(0.0, inside).rowwise().mean();
    return 2 * std::abs(mean[mean.size() - 1] - mean[0]) > mean.maxCoeff() - mean.minCoeff();
}

/// For each row of the extent, how far the occurrences move beyond chance: together, or each in its own time. About 1
/// in a motif.
Eigen::ArrayXd commonMovement(std::span<const Eigen::ArrayXXd> columns, RowRange extent) {
    const std::int64_t reach = extent.size() / 48 + 1;
    Eigen::ArrayXd power = Eigen::ArrayXd::Zero(extent.size());
    Eigen::ArrayXd restlessness = power;
    for (const Eigen::ArrayXXd& values : columns) {
        const Eigen::ArrayXXd all = stepsOf(values, reach);
        const auto inside = all.middleRows(extent.begin, extent.size());
        const Eigen::ArrayXXd steps = inside.isNaN().select(0.0, inside);
        const auto count = static_cast<double>(values.cols());
        const Eigen::ArrayXd common = steps.rowwise().mean().square();
        const Eigen::ArrayXd scatter = (steps.square().rowwise().mean() - common) * count / (count - 1);
        const double whole = steps.square().mean() + 1e-200;
        const double beside = powerBeside(all, extent, 4 * reach);
        const Eigen::ArrayXd together = smoothedArray(common - 2 * scatter / count, 2 * reach);
        power += together.max(usualPower(steps, 8 * reach) - beyondBackground * beside) / whole;
        restlessness +=
            ((scatter + 1e-5 * whole) / (beside + 1e-5 * whole)).min(2) / static_cast<double>(columns.size());
    }
    const Eigen::ArrayXd movement = power.max(0).sqrt();
    return (smoothedArray(restlessness, 4 * reach) < maxStillPower).select(movement.max(0.5), movement);
}

} // namespace

RowRange withoutIdleEnds(std::span<const Eigen::ArrayXXd> columns, RowRange extent, std::int64_t shortest) {
    // What was far too long was looked at too coarsely.
    for (std::int64_t last = 2 * extent.size(); 5 * extent.size() < 4 * last;) {
        const Eigen::ArrayXd movement = commonMovement(columns, extent);
        RowRange best{0, extent.size()};
        for (int round = 0; round < 3; ++round) {
            const Eigen::ArrayXd above = movement - maxIdleMovement * movement.segment(best.begin, best.size()).mean();
            const RowRange richest = richestRange({above.data(), static_cast<std::size_t>(above.size())});
            best = richest.empty() ? best : richest;
        }
        // A step at either end needs some rows before it to be one.
        const std::int64_t margin = std::max(best.size() / 20, (shortest - best.size() + 1) / 2);
        last = extent.size();
        const RowRange trimmed = widened({extent.begin + best.begin, extent.begin + best.end}, margin).within(extent);
        // The rows at another level are no more idle than the step to it.
        extent = isAStep(columns.front(), trimmed) ? extent : trimmed;
    }
    return extent;
}

} // namespace refrain::motifs
